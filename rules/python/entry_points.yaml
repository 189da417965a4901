language: python
entry_points:
  # FastAPI serializes a returned string as JSON; Flask sends it as HTML.
  - {annotation: "*.route|get|post|put|patch|delete", imports: "flask*|quart*|bottle", path: "/*|", unless: mock.patch, input_parameters: true, returns_html: true}
  - {annotation: "*.route|api_route|get|post|put|patch|delete|head|options|websocket", path: "/*|", unless: mock.patch, input_parameters: true}
  - {annotation: "*.route", input_parameters: true}
  - {annotation: "socketio|sio.on|event", route: "on {path}", input_parameters: true}
  - {registration: "*.add_url_rule", handler_key: view_func, methods: get|post|put|patch|delete, input_parameters: true, returns_html: true}
  - {registration: ["*.add_api_route|add_route|add_get|add_post|add_put|add_delete", Route, web.get|post|put|delete], handler_key: endpoint|handler, input_parameters: true}
  # Frappe, and Model Context Protocol servers.
  - {annotation: frappe.whitelist, route: "rpc {name}", input_parameters: true}
  - {annotation: ["*mcp*|server|app.tool|call_tool|resource", tool], route: "tool {name}", probability: 0.55, input_parameters: true}
  # Django and Django REST framework.
  - {registration: [path|re_path|url, urls.path|re_path], handler: first, handler_key: view, methods: get|post|put|patch|delete|form_valid, input_parameters: true}
  - {registration: "*router.register", handler: first, methods: list|create|retrieve|update|partial_update|destroy, input_parameters: true}
  - {annotation: api_view|action|require_http_methods|require_GET|require_POST, imports: "django*|rest_framework*", file: "*view*|*api*", unless_annotation: admin.action, route: "{name}", uncalled: true, input_parameters: true}
  - {function: get|post|put|patch|delete, extends: "*View|Resource|RequestHandler", route: "{class}.{name}", input_parameters: true}
  - {function: list|create|retrieve|update|partial_update|destroy, extends: "*ViewSet|*APIView", route: "{class}.{name}", input_parameters: true}
  - {function: do_GET|do_POST|do_PUT|do_DELETE, extends: "*HTTPRequestHandler", route: "{class}.{name}"}
  - {function: "*", extends: "*Servicer", public: true, parameter: context, route: "rpc {class}.{name}", input_parameters: true}
routing:
  - {match: [Blueprint|APIRouter|FastAPI, flask|fastapi.Blueprint|APIRouter|FastAPI], role: group}
  - {match: "*.register_blueprint|include_router|mount", role: mount}
  - {match: path|re_path, role: mount, relative_path: true}
  - {match: "*.before_request", role: middleware}
trusted_parameters:
  - Depends|Security|Request|Response|HttpRequest|WebSocket|Context|BackgroundTasks|Session|AsyncSession|*Dep|CurrentUser
  - request|response|context|db|session|current_user|user
guards:
  calls: has_perm|check_object_permissions|verify_jwt_in_request
  declarations: user_passes_test|UserPassesTestMixin|Security|OAuth2*|HTTPBasic
  exclude: permission_classes|authentication_classes|*Authentication|csrf_protect|ensure_csrf_cookie|AllowAny|*HttpRequest
