language: rust
entry_points:
  # Actix and Rocket.
  - {annotation: [get|post|put|patch|delete|head|options|route, actix_web|rocket.get|post|put|patch|delete|route], input_parameters: true}
  - {registration: "get|post|put|patch|delete|head|route|resource|web.to", input_parameters: true}
  # Axum.
  - {registration: [get|post|put|patch|delete|head|options|any, routing|get|post|put|patch|delete.get|post|put|patch|delete|any], imports: "axum*", input_parameters: true}
routing:
  - {match: [scope|resource, web.scope|resource], role: group}
  - {match: "*.route|nest|merge|service|configure|mount", role: mount}
  - {match: "*.layer|route_layer", role: middleware, scope: earlier}
  - {match: "*.wrap", role: middleware}
trusted_parameters:
  - "State|Extension|Data|ReqData|HttpRequest|ConnectInfo|Session|Identity|Claims|*User|*Guard|*Auth*|*Conn|Connection|*Pool|Db"
guards:
  declarations: "*User|Identity|*Token"
  exclude: "New*|Create*|Update*|*Conn|*Connection|*Pool|*Ip|*Id"
