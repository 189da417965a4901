# Spring, JPA and Hibernate.
language: java
sinks:
  - {match: ["*Jdbc*.query*|update|batchUpdate|execute|sql", "*.createQuery|createNativeQuery|createSQLQuery|queryForList|queryForObject|queryForMap"], cwe: 89}
  - {match: ["RestTemplate|RestOperations.getFor*|postFor*|patchFor*|exchange|execute|put|delete", "get|post|put|delete|method.uri", WebClient|RestClient.create], cwe: 918}
  - {match: RedirectView, cwe: 601}
  - {match: ["*.setLocation|location"], cwe: 601, if_nearby: "ResponseEntity|HttpHeaders|Response", probability: 0.7}
  - {match: "*.parseExpression|parseRaw", cwe: 94}
  - {match: [FileSystemResource|UrlResource|ClassPathResource, "*.createRelative", MultipartFile.transferTo], cwe: 22}
  - {match: [ResponseEntity.ok, "ok|status|contentType|badRequest.body"], cwe: 79, if_nearby: "TEXT_HTML*|text/html*"}
sanitizers:
  - {match: [LdapEncoder.filterEncode|nameEncode], cwe: 90}
  - {match: [UriUtils.encode*], cwe: [79, 601, 918]}
