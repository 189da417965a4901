language: python
sinks:
  - {match: [sqlalchemy|sa|db|sql|sqlmodel.text|literal_column], cwe: 89, probability: 0.8}
  - {match: "requests|httpx|aiohttp|AsyncClient|ClientSession|http_client.get|post|put|patch|delete|head", cwe: 918, keyword: url}
  # Databases and caches have sessions and clients too.
  - {match: "Session|Client.get|post|put|patch|delete|head", cwe: 918, keyword: url, if_nearby: "*url*|uri|http*|requests", unless_nearby: "*commit|flash", probability: 0.8}
  - {match: "requests|httpx|Session|Client|AsyncClient|ClientSession|PoolManager.request|stream", cwe: 918, argument: 1, keyword: url}
  - {match: [yaml.unsafe_load|full_load|unsafe_load_all], cwe: 502}
  - {match: yaml.load|load_all, cwe: 502, unless_argument: "*SafeLoader|*BaseLoader"}
  - {match: torch.load, cwe: 502, unless_argument: weights_only=true, probability: 0.7}
  - {match: [jinja2|mako|template.Template, "*.from_string"], cwe: 1336}
  - {match: [markupsafe|flask|jinja2.Markup], cwe: 79}
  - {match: etree.parse|fromstring|XML, cwe: 611, if_nearby: resolve_entities=true|load_dtd=true|no_network=false}
  - {match: [etree.parse|fromstring|XML, sax|pulldom.parse|parseString], cwe: 611, unless_nearby: resolve_entities=false, probability: 0.4}
  - {match: "*.xpath", cwe: 643}
  - {match: "*.search_s|search_ext_s", cwe: 90, argument: 2, keyword: filterstr}
  - {match: "Connection|*ldap*|conn.search", cwe: 90, argument: 1, keyword: search_filter}
  - {match: db.sql, cwe: 89, keyword: query}
sanitizers:
  - {match: [markupsafe|flask|jinja2.escape, bleach|nh3.clean], cwe: 79}
  - {match: [sql.Identifier|Literal, "*.quote_name|escape_string|bindparams"], cwe: 89}
  - {match: [sqlalchemy|sqlmodel|sa|db.select|insert|update|delete, "*.where|filter|filter_by|values|order_by"], cwe: 89}
  - {match: [ObjectId]}
propagators:
  - {match: ["query|objects.get|get_or_404|filter|filter_by|exclude|create|get_or_create", "*.find_one|fetchone|fetchall"], from: receiver}
sources:
  - {match: frappe|local.form_dict}
