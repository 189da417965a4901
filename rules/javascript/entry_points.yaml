language: javascript
entry_points:
  # NestJS.
  - {annotation: Get|Post|Put|Patch|Delete|Options|Head|All|Sse, prefix: Controller|JsonController|RestController, input_parameters: true, returns_html: true}
  - {annotation: SubscribeMessage|MessagePattern|EventPattern|GrpcMethod, route: "on {path}", input_parameters: true}
  - {annotation: Query|Mutation|Subscription, class: "*Resolver*", route: "graphql {name}", input_parameters: true}
  # Express, Koa, Fastify, Hono and hapi.
  - {registration: "app|*router|*routes|server|fastify|route|express|Hono|Koa|FastifyInstance.get|post|put|patch|delete|del|options|head|all", handler_key: handler}
  - {registration: "*.get|post|put|patch|delete|del|options|head|all", path: "/*", handler_key: handler, parameter: req|request|_req|res|reply|ctx|c}
  - {registration: "*.get|post|put|patch|delete|del|options|head|all", path: "/*", handler_key: handler, imports: "express|fastify*|koa*|@koa/*|hono*"}
  - {registration: "*.route", handler_key: handler}
  - {registration: "http|https|http2.createServer", parameter: req|request, route: "HTTP server"}
  # socket.io and ws.
  - registration: "*socket|ws|client|conn.on"
    unless_path: connect*|disconnect*|reconnect*|error|close|end|open|drain|timeout|ping|pong|ready|finish
    imports: "socket.io|ws"
    route: "on {path}"
    input_parameters: true
  - registration: "socket|Socket.on"
    unless_path: connect*|disconnect*|reconnect*|error|close|end|open|drain|timeout|ping|pong|ready|finish
    unless_file: "*/client/*|*/public/*|*/frontend/*|*/components/*|*.vue|*.jsx|*.tsx"
    route: "on {path}"
    input_parameters: true
  # tRPC, Electron and Model Context Protocol servers.
  - {registration: "*procedure*|input|output|use|meta.query|mutation", route: "rpc", input_parameters: true}
  - {registration: ipcMain.on|handle, route: "on {path}", probability: 0.55, input_parameters: true}
  - {registration: "*server|mcp.tool|registerTool|setRequestHandler", route: "tool {path}", probability: 0.55, input_parameters: true}
  # Next.js and SvelteKit.
  - {export: GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS, file: "*/route.*|*/+server.*", route: "{name} /{file}", input_parameters: true}
  - {export: "*", if_string: use server, route: "server action {name}", input_parameters: true}
  - {export: default, file: "*/pages/api/*", route: "/{file}"}
  - {export: getServerSideProps, file: "*/pages/*", route: "GET /{file}"}
routing:
  - {match: ["*.route|basePath", Router|KoaRouter], role: group}
  - {match: "*.use|register|route", role: mount}
  - {match: "*.use", role: middleware, scope: later}
  - {match: "*.addHook", role: middleware}
trusted_parameters:
  - Req|Request|Res|Response|Next|Session|ConnectedSocket|Context|*User|UserId|Inject|Parse*Pipe
  - req|request|res|socket|callback|cb|ack|next|event
guards:
  calls: auth|getServerSession|getSession|getToken|currentUser|getCurrentUser|getSessionUser|jwtVerify
  exclude: "UseGuards|Api*Auth|Api*Response|ApiSecurity|Throttle*"
