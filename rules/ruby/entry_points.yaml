language: ruby
entry_points:
  # Sinatra and Grape.
  - {registration: [get|post|put|patch|delete|options|head, app.get|post|put|patch|delete], unless_file: "*/config/routes*", input_parameters: true, returns_html: true}
  # Rails: the public methods of a controller are its actions.
  - {function: "*", class: "*Controller", unless_class: ApplicationController|BaseController, unless_name: "*?|*!|*=|*_params|current_*", public: true, route: "{class}#{name}"}
routing:
  - {match: namespace|resource|resources, role: group, relative_path: true}
  - {match: before, role: middleware}
  - {match: before_action|before_filter|prepend_before_action|around_action, role: filter}
  - {match: skip_before_action|skip_before_filter, role: skip_filter}
guards:
  calls: "doorkeeper_authorize!|policy_scope"
  exclude: "verify_authenticity_token"
