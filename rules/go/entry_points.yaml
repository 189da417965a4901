language: go
entry_points:
  # Echo takes the handler before its middleware; Gin, chi and Fiber take it last.
  - {registration: "*.GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any", imports: "*labstack/echo*", handler: first, parameter: Context}
  - {registration: "*.GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any|All|Handle|HandleFunc|HandlerFunc|Handler|Method|MethodFunc", unless: http.HandlerFunc, methods: ServeHTTP, parameter: ResponseWriter|Context|Ctx|*Context}
  # gRPC.
  - {function: "*", extends: "Unimplemented*Server", public: true, parameter: "Context|*Server", route: "rpc {name}", input_parameters: true}
  - {registration: "*.Register*Server", methods: "*", parameter: "Context|*Server", route: "rpc {name}", input_parameters: true}
  # Handlers whose registration is not visible, such as those in a route table.
  - {function: "*", parameter: ResponseWriter, uses: "Request|r|req.*", unless_uses: [next, "*.ServeHTTP"], uncalled: true, probability: 0.5}
  - {function: "Fuzz*", parameter: data, probability: 0.5, input_parameters: true}
routing:
  - {match: "*.Group|Route|With|PathPrefix|Path", role: group, relative_path: true}
  - {match: "*.Mount", role: mount}
  - {match: "*.Use|Pre", role: middleware, scope: later}
  - {match: "*.Methods", role: middleware}
trusted_parameters: ["Context|ResponseWriter|*Server|ctx"]
guards:
  exclude: "HandlerFunc"
