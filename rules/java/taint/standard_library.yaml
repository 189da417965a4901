language: java
sources:
  - {match: ["ZipEntry|JarEntry|TarEntry|*ArchiveEntry|getNextEntry|getNextJarEntry|getNextTarEntry.getName", "*FileHeader.getFileName"], cwe: 22, probability: 0.9}
  - {match: Socket.getInputStream, probability: 0.7}
sinks:
  - {match: ["*.executeQuery|executeUpdate|executeLargeUpdate|prepareStatement|prepareCall|addBatch", "*Statement|stmt.execute"], cwe: 89}
  - {match: "Runtime|getRuntime.exec", cwe: 78, nested: true}
  - {match: [ProcessBuilder, ProcessBuilder.command], cwe: 78, argument: any, nested: true, if_nearby: -c|/c|-Command}
  - {match: [ProcessBuilder, ProcessBuilder.command], cwe: 78, nested: true, probability: 0.6}
  - {match: "*engine*|ScriptEngine.eval", cwe: 94}
  - {match: [Class.forName, "*.loadClass"], cwe: 470, probability: 0.6}
  - {match: "*Context|ctx.lookup", cwe: 470, probability: 0.6}
  - {match: FileInputStream|FileOutputStream|FileReader|FileWriter|RandomAccessFile|ZipFile, cwe: 22}
  - {match: "Files.read*|write*|new*|lines|list|walk|delete*|createFile|createDirector*", cwe: 22}
  - {match: Files.copy|move|createSymbolicLink, cwe: 22, argument: [0, 1]}
  - {match: "File.delete|mkdir|mkdirs|createNewFile|listFiles|renameTo", cwe: 22, argument: receiver, probability: 0.8}
  - {match: "*.getResource|getResourceAsStream", cwe: 22, probability: 0.6}
  - {match: "*.openConnection|openStream", cwe: 918, argument: receiver}
  - {match: [HttpRequest.newBuilder, newBuilder.uri], cwe: 918}
  - {match: "*.readObject|readUnshared", cwe: 502, argument: receiver, unless_nearby: setObjectInputFilter}
  - {match: ["*builder*|*parser*|XMLReader|newDocumentBuilder.parse", "*.createXMLStreamReader|createXMLEventReader", Unmarshaller|createUnmarshaller.unmarshal, SAXReader.read, SAXBuilder.build, Transformer.transform], cwe: 611, if_nearby: "*xml*|*sax*|*Document*|*Unmarshal*|*Transformer*", unless_nearby: "*disallow-doctype-decl*|*external-general-entities*|ACCESS_EXTERNAL_DTD|SUPPORT_DTD|IS_SUPPORTING_EXTERNAL_ENTITIES|FEATURE_SECURE_PROCESSING"}
  - {match: "*DirContext|*LdapContext|*ldap*.search", cwe: 90, argument: [0, 1]}
  - {match: "XPath|newXPath.evaluate|compile", cwe: 643}
  - {match: [Pattern.compile|matches], cwe: 1333, probability: 0.6}
  - {match: "File.exists|isFile|isDirectory|list|lastModified", cwe: 22, argument: receiver, probability: 0.3}
  - {match: "Files.exists|isDirectory|isRegularFile|size", cwe: 22, probability: 0.3}
  - {match: "*engine*|Compilable.compile", cwe: 94}
  - {match: "*.getMethod|getDeclaredMethod|getDeclaredField", cwe: 470, probability: 0.3}
  # A JDBC URL selects the driver, and the classes that its options name.
  - {match: [DriverManager.getConnection, "*DataSource|*Config.setUrl|setJdbcUrl"], cwe: 470, probability: 0.6}
  - {match: "Writer|Appendable.write|append", cwe: 79, if_nearby: "*html*|&lt;|<*", probability: 0.3}
sanitizers:
  - match: [int|long|short|float|double|boolean|Integer|Long|Short|Float|Double|Boolean|BigDecimal|BigInteger|UUID|LocalDate|LocalDateTime|Instant|Date, Integer|Long|Short|Float|Double|Boolean|UUID|LocalDate|LocalDateTime|Instant|Math.*, "*.size|length|hashCode|indexOf|equals|equalsIgnoreCase|isEmpty|ordinal|digest|getClass"]
  - {match: URLEncoder.encode, cwe: [22, 79, 601, 918]}
  - {match: [File.getName, "Path|get|of|normalize.getFileName"], cwe: 22}
  - {match: Pattern.quote, cwe: 1333}
validators:
  - {match: "*.matches", argument: receiver, probability: 0.9}
  - {match: Pattern.matches, argument: 1, probability: 0.9}
propagators:
  - {match: ["*.findBy*|findOne*|findAll*|getOne|getById|getReferenceById|setParameter|setString|setObject"], from: receiver}
  - {match: "*Stream|*Reader.read|readFully", from: receiver, to: 0}
  - {match: [System.arraycopy], from: 0, to: 2}
  - {match: [IOUtils|StreamUtils|ByteStreams.copy], from: 0, to: 1}
