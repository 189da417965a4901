language: ruby
sources:
  - {match: ARGV, probability: 0.2}
  - {match: "entry.name|full_name", cwe: 22, if_nearby: "*Zip*|*Tar*", probability: 0.8}
sinks:
  - {match: [system|exec|spawn|backtick, Kernel|Process.system|exec|spawn, IO.popen, Open3.capture*|popen*|pipeline*, PTY.spawn], cwe: 78}
  - {match: [system|exec|spawn, Open3.capture*|popen*], cwe: 78, argument: any, if_argument: -c}
  - {match: [open, Kernel.open], cwe: 78, probability: 0.6}
  - {match: [eval|instance_eval|class_eval|module_eval, "*.eval|instance_eval|class_eval|module_eval"], cwe: 94}
  - {match: [send|public_send, "*.send|public_send|__send__|const_get"], cwe: 470, probability: 0.7}
  - {match: ["File|IO.read|binread|readlines|foreach|write|binwrite|open|new|delete|unlink", Dir.glob|entries|children|mkdir, "FileUtils.rm*|remove*|mkdir*|touch"], cwe: 22}
  - {match: ["FileUtils.cp*|mv|copy*|move|ln*", File.rename|symlink], cwe: 22, argument: [0, 1]}
  - {match: [HTTP.get|get_response|post|post_form|start|new, URI.open, HTTParty|Faraday|RestClient|Excon|Typhoeus.get|post|put|delete|head], cwe: 918}
  - {match: [Marshal.load|restore, YAML|Psych.unsafe_load|load_stream, Oj.load|object_load], cwe: 502}
  - {match: YAML|Psych.load, cwe: 502, probability: 0.7}
  - {match: [ERB|Erubi.new, Template.parse], cwe: 1336}
  - {match: Regexp.new|compile, cwe: 1333, probability: 0.7}
  - {match: Nokogiri.XML, cwe: 611, if_nearby: noent|dtdload}
  - {match: "*.xpath|at_xpath", cwe: 643}
  - {match: Filter.construct, cwe: 90}
  - {match: ["db|database|*conn*|client|pg.execute|exec|query|exec_params|run|fetch|get_first_row|get_first_value|prepare", Sequel.lit], cwe: 89}
sanitizers:
  - match: [Integer|Float|BigDecimal, "*.to_i|to_f|to_d|to_date|size|length|count|parameterize|present?|blank?|nil?", Date|Time.parse|iso8601]
  - {match: [Shellwords.escape|join, "*.shellescape|shelljoin"], cwe: 78}
  - {match: [h|html_escape|escape_html, Util|CGI|Utils.h|html_escape|escapeHTML|escape_html, "*.to_json"], cwe: 79}
  - {match: [CGI|Utils.escape, "URI.encode_www_form*", Util.url_encode, "*.to_query"], cwe: [22, 79, 601, 918]}
  - {match: File.basename|extname, cwe: [22, 98]}
  - {match: Regexp.escape|quote, cwe: 1333}
validators:
  - {match: "*.match?|match", argument: [receiver, 0], probability: 0.9}
  - {match: "*.in?", argument: receiver}
