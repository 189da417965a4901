# Express, Koa, Fastify, NestJS, Next.js and Hono.
language: javascript
sources:
  - match: req|_req|NextRequest|NextApiRequest|FastifyRequest|IncomingMessage.query|body|params|headers|cookies|url|originalUrl|path|file|files|payload|nextUrl|json|formData|text|param|get|header
  - match: request.query|body|cookies|nextUrl|json|formData
  # Outgoing requests and other objects have these members too.
  - {match: request.params|headers|url|originalUrl|path|file|files|payload|text|param|get|header, probability: 0.5}
  - match: [ctx|context.query|params|querystring|headers|url|path, ctx.get, ctx.cookies.get]
  - {match: ["searchParams.get|getAll"], probability: 0.7}
  - {match: req|request|socket|conn|ws.on, if_argument: data|message}
  # tRPC: the builder carries the input to its resolver.
  - {match: "*procedure*.input", probability: 0.8}
sinks:
  - {match: ["res|response|reply.send|write|end", "res|response|reply.status|code|type|header|set.send|end", c.html], cwe: 79, unless_nearby: "*octet-stream*|text/plain*|application/json*|text/csv*|attachment|application/pdf|image/png|image/jpeg"}
  - {match: ctx|response.body, cwe: 79, assignment: true, probability: 0.7}
  - {match: [Response|NextResponse], cwe: 79, if_nearby: "*text/html*"}
  - {match: ["res|response|reply|ctx|c|NextResponse.redirect|location", "status|code.redirect", navigation.redirect|permanentRedirect], cwe: 601, argument: any}
  - {match: res|response.sendFile|download, cwe: 22, unless_argument: "root=*"}
  - {match: "*file*|upload*.mv", cwe: 22}
  - {match: res|response.render, cwe: 22, probability: 0.4}
sanitizers:
  - {match: [ParseIntPipe|ParseUUIDPipe|ParseBoolPipe|ParseFloatPipe, z|coerce.number|enum]}
  - {match: JSON.stringify, cwe: 79, probability: 0.6}
