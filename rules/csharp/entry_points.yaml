language: csharp
entry_points:
  - {annotation: HttpGet|HttpPost|HttpPut|HttpPatch|HttpDelete|HttpHead|HttpOptions, prefix: Route|RoutePrefix, default_path: "[controller]/[action]", input_parameters: true}
  - {registration: "*.MapGet|MapPost|MapPut|MapPatch|MapDelete|MapMethods", input_parameters: true}
  - {function: "*", class: "*Controller", extends: "*Controller|ControllerBase", public: true, unless_annotation: NonAction, unless_name: "OnAction*|Dispose", route: "{class}.{name}", input_parameters: true}
  - {function: "OnGet*|OnPost*|OnPut*|OnDelete*", extends: PageModel, route: "{class}.{name}", input_parameters: true}
  - {function: "*", extends: Hub, public: true, unless_name: "On*ConnectedAsync", route: "on {name}", input_parameters: true}
  - {function: Page_Load|ProcessRequest, route: "{class}.{name}"}
  - {function: Main, parameter: args, probability: 0.2, input_parameters: true}
routing:
  - {match: "*.MapGroup", role: group, relative_path: true}
  - {match: "*.RequireAuthorization|AllowAnonymous|AddEndpointFilter", role: middleware}
trusted_parameters:
  - "FromServices|FromKeyedServices|HttpContext|HttpRequest|HttpResponse|CancellationToken|ClaimsPrincipal|*Context|*Service|*Repository|*Factory|*Store|ILogger|IConfiguration|IMediator|HttpClient|*Connection"
guards:
  exclude: "Produces*|Swagger*"
