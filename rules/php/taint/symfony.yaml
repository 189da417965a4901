# Symfony, Doctrine, Twig and PSR-7.
language: php
sources:
  - match: ["request.query|request|cookies|headers|attributes|getPayload.get|all|getString", "request.toArray|getQueryParams|getParsedBody|getCookieParams|getHeaderLine|getRequestUri|getParam"]
sinks:
  - {match: "*.executeQuery|executeStatement|executeUpdate|createQuery|createNativeQuery|fetchAllAssociative|fetchAssociative|fetchOne|fetchFirstColumn", cwe: 89}
  - {match: ["*.andWhere|orWhere|andHaving|addOrderBy", "qb|*QueryBuilder.where|orderBy|having"], cwe: 89, probability: 0.7}
  - {match: Process.fromShellCommandline, cwe: 78}
  - {match: [RedirectResponse, "*Controller|this.redirect"], cwe: 601}
  - {match: [BinaryFileResponse, "*Controller.file", Filesystem.remove|dumpFile|readFile|copy], cwe: 22}
  - {match: "*Client*.request", cwe: 918, argument: 1}
  - {match: "*.createTemplate", cwe: 1336}
  - {match: ExpressionLanguage.evaluate, cwe: 94}
sanitizers:
  - {match: ["*.getInt|getBoolean|getAlnum|getAlpha|getDigits"]}
  - {match: ["*.generateUrl"], cwe: [79, 601, 918]}
  - {match: ["*.render|renderView|json"], cwe: 79}
