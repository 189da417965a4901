language: java
sinks:
  - {match: ["FileUtils.read*|write*|delete*|forceDelete|forceMkdir|openInputStream|openOutputStream"], cwe: 22}
  - {match: "FileUtils.copy*|move*", cwe: 22, argument: [0, 1]}
  - {match: [HttpGet|HttpPost|HttpPut|HttpDelete, Builder.url, Jsoup.connect], cwe: 918}
  - {match: [XStream.fromXML, SerializationUtils.deserialize, "Kryo.readClassAndObject"], cwe: 502}
  - {match: Yaml.load|loadAll|loadAs, cwe: 502, unless_nearby: SafeConstructor, probability: 0.7}
  - {match: ["GroovyShell.evaluate|parse|run", GroovyClassLoader.parseClass, Ognl.getValue|setValue, MVEL.eval|compileExpression, "Jexl*.createExpression|createScript", ELProcessor.eval, "*.buildConstraintViolationWithTemplate"], cwe: 94}
  - {match: "*.createValueExpression|createMethodExpression", cwe: 94, argument: 1}
  - {match: "Velocity*.evaluate", cwe: 1336, argument: 3}
  - {match: [Template], cwe: 1336, argument: 1}
  - {match: ["*TemplateEngine.process", Jinjava.render, Handlebars.compileInline], cwe: 1336, probability: 0.6}
  - {match: [CommandLine.parse], cwe: 78}
  - {match: ["*.cmds|cmdAsSingleString", "ArgumentListBuilder.add|addTokenized", "CommandLine.addArgument*|setExecutable", "createArg*.setValue|setLine"], cwe: 78, argument: any, nested: true, probability: 0.5}
  - {match: FilePath.child, cwe: 22, probability: 0.4}
sanitizers:
  - {match: [Encode.forHtml*|forJavaScript*|forXml*, Jsoup.clean, "*.escapeEcmaScript|escapeJavaScript"], cwe: 79}
  - {match: FilenameUtils.getName|getBaseName|getExtension, cwe: 22}
  - {match: [DigestUtils.*]}
