language: php
sources:
  - match: ["request|Request|*Request|Input.input|get|query|post|all|only|except|json|string|str|cookie|header|route|validated|validate|getContent|fullUrl", "*.getClientOriginalName|getClientOriginalExtension|getClientFilename"]
  - {match: request, if_argument: "*"}
  # CodeIgniter, ThinkPHP, Yii, CakePHP and Joomla.
  - {match: ["input.get_post|post_get|getString|getVar", "request.getPost|getGet|getVar|getQuery|getData|getBodyParam|getQueryParam|getRequiredParam|getRequiredBodyParam|param", I|input]}
  # Input is also read as a property of the request.
  - {match: request.*, probability: 0.5}
  # Stored records, which users wrote.
  - {match: "*.findOrFail|firstOrFail|findOneBy|findBy|findAll", cwe: [78, 79, 94, 502, 918, 1336], probability: 0.12}
sinks:
  - {match: ["DB|connection.select|selectOne|statement|unprepared|raw|insert|update|delete", "*.whereRaw|orWhereRaw|selectRaw|orderByRaw|havingRaw|groupByRaw|fromRaw"], cwe: 89}
  - {match: [redirect, redirect|Redirect.to|away], cwe: 601}
  - {match: [response.download|file, File.get|put|delete|append|copy|move|deleteDirectory], cwe: 22}
  - {match: "Storage|disk.get|put|delete|download|readStream|response", cwe: 22, probability: 0.7}
  - {match: [Http|timeout|withHeaders|withToken|withOptions|acceptJson|retry|Client|httpClient.get|post|put|patch|delete|head], cwe: 918}
  - {match: Blade.render|compileString, cwe: 1336}
  - {match: [response|HtmlString], cwe: 79, unless_nearby: "*text/plain*|*text/csv*|*octet-stream*|*application/json*", probability: 0.7}
  - {match: Process.run|start, cwe: 78}
sanitizers:
  - {match: [e|view, response.json], cwe: 79}
  - {match: [route|action], cwe: [79, 601, 918]}
  - {match: [Str.slug|uuid, Hash.make, request.integer|boolean|float|date|enum]}
  - {match: "request.user|session|getSession|has*|is*|filled|wants*|expects*|ajax|method|getMethod|getLocale|ip|getClientIp|attributes|server|getScheme*|getBase*|getPort|merge|set*"}
propagators:
  - {match: "*.find|findOrFail|findOneBy|findBy|firstOrFail|where|whereIn|firstOrCreate|setParameter", from: receiver}
