# Rails and Sinatra.
language: ruby
sources:
  - match: [params|cookies, self.params|cookies, request.params|body|raw_post|headers|referer|referrer|query_string|query_parameters|fullpath|url|path_info|user_agent|cookies]
  # Stored records, which users wrote.
  - {match: "*.find_by|find_by!|find_each", cwe: [78, 79, 94, 502, 918, 1336], probability: 0.12}
sinks:
  - {match: ["where|order|reorder|having|group|joins|pluck|find_by_sql|count_by_sql|update_all|delete_by|exists?", "*.where|not|rewhere|order|reorder|having|group|joins|pluck|from|find_by|find_by_sql|count_by_sql|update_all|delete_by|destroy_by|exists?|select_all|select_rows|select_value|select_values|exec_query", Arel.sql], cwe: 89}
  - {match: [redirect_to|redirect], cwe: 601, unless_argument: allow_other_host=false|only_path=true}
  - {match: send_file, cwe: 22}
  - {match: raw, cwe: 79}
  - {match: "*.html_safe", cwe: 79, argument: receiver}
  - {match: "*.constantize|safe_constantize", cwe: 470, argument: receiver}
  - {match: render, cwe: 1336, argument: [], keyword: inline}
  - {match: render, cwe: 22, argument: [], keyword: file|template|partial}
  - {match: erb|haml|slim, cwe: 1336}
sanitizers:
  - {match: [sanitize_sql*, "*.sanitize_sql*|quote|quote_column_name|quote_table_name|permit"], cwe: 89}
  - {match: [sanitize|strip_tags|erb|haml|slim|json|content_tag|link_to], cwe: 79}
  - {match: ["*_path|*_url|url_for|url_from"], cwe: 601}
  - {match: ["*.presence_in"]}
propagators:
  - {match: "*.find|find_by*|find_or_*|where|create|create!", from: receiver}
