# Flask and Werkzeug. Quart, Bottle, aiohttp and Tornado use similar names.
language: python
sources:
  - match: request.args|form|values|json|get_json|get_data|data|cookies|headers|files|query_string|view_args|url|full_path|referrer|stream
  - match: request.query|forms|params|match_info|rel_url|post|text
  - match: self.get_argument|get_arguments|get_query_argument|get_body_argument
sinks:
  - {match: [flask|quart.render_template_string], cwe: 1336, keyword: source}
  - {match: [redirect, flask|quart|self|web.redirect|HTTPFound], cwe: 601, keyword: location|to}
  - {match: [flask|quart|utils.send_file], cwe: 22, keyword: path_or_file}
  - {match: flask|quart.send_from_directory, cwe: 22, argument: 0, keyword: directory}
  - {match: "*file*|upload*|image|files|f.save", cwe: 22}
  - {match: [flask|quart.make_response|Response], cwe: 79, unless_argument: "*json*|*text/plain*|*text/csv*|*octet-stream*", probability: 0.7}
sanitizers:
  - {match: [jsonify|render_template|send_file|send_from_directory|redirect, flask.jsonify|render_template], cwe: 79}
  - {match: [url_for, "*.url_for"], cwe: [79, 601, 918]}
  - {match: [secure_filename|safe_join], cwe: [22, 98]}
  - {match: "args|form|values.get", if_argument: type=int|type=float|type=bool}
