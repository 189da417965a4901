language: javascript
sinks:
  - {match: "*.query|$queryRawUnsafe|$executeRawUnsafe|whereRaw|orWhereRaw|orderByRaw|havingRaw|joinRaw|groupByRaw|queryRaw", cwe: 89, keyword: sql|text}
  - {match: ["db|database|*conn*|pool|client|sqlite*|Database|knex|trx|sql.execute|exec|prepare|run|all|get|each|raw|unsafe|any|one|oneOrNone|many|none", sequelize|Sequelize.literal], cwe: 89, keyword: sql, probability: 0.8}
  - {match: "createQueryBuilder|qb|*builder|where|andWhere|leftJoinAndSelect.where|andWhere|orWhere|orderBy|having", cwe: 89, probability: 0.8}
  - {match: "collection|*Collection|*Model.find|findOne|findOneAndUpdate|updateOne|updateMany|deleteOne|deleteMany", cwe: 943, nested: true, probability: 0.4}
  - {match: $where, cwe: 943, assignment: true}
  - {match: [ejs|pug|jade|handlebars|nunjucks|mustache|dot|eta.render|compile|renderString, "_|lodash.template"], cwe: 1336}
  - {match: [node-serialize|serialize|serializer.unserialize, unserialize, v8|funcster|cryo.deserialize], cwe: 502}
  - {match: "*.parseXml|parseXmlString", cwe: 611, if_argument: noent=true}
  - {match: "*ldap*.search", cwe: 90, argument: 1, keyword: filter}
  - {match: xpath.select|select1|evaluate, cwe: 643}
  - {match: "_|lodash.merge|mergeWith|defaultsDeep|set|setWith", cwe: 1321, argument: 1, probability: 0.6}
  - {match: "ssh*|conn.exec|execCommand", cwe: 78, probability: 0.7}
sanitizers:
  - {match: [escape|xss|filterXSS, "_|lodash|he|validator|entities.escape|encode", DOMPurify.sanitize, sanitize-html|sanitizeHtml], cwe: 79}
  - {match: "mysql*|sqlstring|*conn*|pool|db|client|sequelize.escape|escapeId|escapeLiteral|escapeIdentifier|format", cwe: 89}
  - {match: [shell-quote|shellQuote.quote, shellescape], cwe: 78}
propagators:
  - {match: "*.findOne*|findById*|findByPk|findUnique*|findFirst*|findMany|findAll|findAndCount*", from: receiver}
sources:
  # Stored records, which users wrote.
  - {match: "*.findOne|findById|findByPk|findUnique|findFirst|findMany|findAll", cwe: [78, 79, 94, 502, 918, 1336], probability: 0.12}
