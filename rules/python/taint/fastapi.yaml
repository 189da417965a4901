# FastAPI and Starlette. Handler parameters are sources through entry_points.yaml.
language: python
sources:
  - match: [request.path_params, websocket|WebSocket.receive_text|receive_json|receive_bytes]
sinks:
  - {match: [HTMLResponse, responses.HTMLResponse], cwe: 79, keyword: content}
  - {match: [RedirectResponse, responses.RedirectResponse], cwe: 601, keyword: url}
  - {match: [FileResponse, responses|web.FileResponse], cwe: 22, keyword: path}
sanitizers:
  - {match: [JSONResponse|PlainTextResponse, "*.TemplateResponse"], cwe: 79}
