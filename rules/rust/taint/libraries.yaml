# Axum, Actix, Rocket, SQLx, Diesel and reqwest. Extractors are sources through entry_points.yaml.
language: rust
sources:
  - match: HttpRequest|Request|req|request.match_info|query_string|headers|uri|cookie|path
sinks:
  - {match: [sqlx.query|query_as|query_scalar|raw_sql, sql_query, diesel.sql_query, QueryBuilder.new|push, "*conn*|client|db|tx|pool.execute|execute_batch|batch_execute|prepare|query|query_one|query_opt|query_row|simple_query"], cwe: 89}
  - {match: [reqwest|blocking|ureq.get|post, "*Client|http|Client.get|post|put|delete|head", Client.new.get|post], cwe: 918}
  - {match: Redirect.to|temporary|permanent|found|moved, cwe: 601}
  - {match: "*.append_header|insert_header|header", cwe: 601, argument: any, nested: true, if_nearby: LOCATION}
  - {match: [Html|RawHtml|PreEscaped, response|content.Html|RawHtml, Html.new], cwe: 79}
  - {match: "*.body", cwe: 79, if_nearby: "text/html*|html"}
  - {match: [NamedFile.open|open_async, ServeFile.new], cwe: 22}
  - {match: [Tera.one_off, "*.render_str|render_template|add_raw_template"], cwe: 1336}
  - {match: Regex.new, cwe: 1333, probability: 0.2}
sanitizers:
  - {match: [html_escape.encode_*, htmlescape.encode_*, ammonia.clean*, encode_text|encode_safe], cwe: 79}
  - {match: [urlencoding.encode, utf8_percent_encode], cwe: [22, 79, 601, 918]}
  - {match: [shell_escape.escape, shlex|shell_words.quote|try_quote], cwe: 78}
  - {match: regex.escape, cwe: 1333}
propagators:
  - {match: "*.bind|push_bind|fetch_*", from: receiver}
