language: java
entry_points:
  # Spring.
  - {annotation: RequestMapping|GetMapping|PostMapping|PutMapping|PatchMapping|DeleteMapping, prefix: RequestMapping, input_parameters: true, returns_html: true}
  - {annotation: MessageMapping|KafkaListener|RabbitListener|JmsListener|OnMessage, route: "on {name}", probability: 0.5, input_parameters: true}
  # JAX-RS and Micronaut.
  - {annotation: GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS, prefix: Path|Controller, input_parameters: true}
  # Servlets.
  - {function: doGet|doPost|doPut|doDelete|doPatch|doHead, parameter: "*ServletRequest", prefix: WebServlet, route: "{method} {path} ({class})"}
  - {function: service, parameter: "*ServletRequest", extends: "*Servlet", route: "{class}.{name}"}
  - {function: handle, parameter: HttpExchange, route: "{class}.{name}"}
  # Jenkins (Stapler), gRPC and Netty.
  - {function: "do*", public: true, parameter: "StaplerRequest*|QueryParameter", route: "{class}.{name}", input_parameters: true}
  - {function: "*", extends: "*ImplBase", public: true, parameter: StreamObserver, route: "rpc {name}", input_parameters: true}
  - {function: channelRead|channelRead0, route: "{class}.{name}", probability: 0.5, input_parameters: true}
  - {function: main, parameter: args, probability: 0.2, input_parameters: true}
  - {function: fuzzerTestOneInput, probability: 0.5, input_parameters: true}
trusted_parameters:
  - "*ServletRequest|*ServletResponse|*WebRequest|Stapler*|HttpSession|Model|ModelMap|Principal|Authentication|BindingResult|Errors|Locale|RedirectAttributes|Pageable|StreamObserver|AsyncResponse"
  - Context|*SecurityContext|ChannelHandlerContext|AuthenticationPrincipal|SessionAttribute|RequestAttribute|Value|Suspended|AncestorInPath
guards:
  calls: isUserInRole
  declarations: DenyAll|ServletSecurity
  exclude: "SecurityRequirement*|Api*"
