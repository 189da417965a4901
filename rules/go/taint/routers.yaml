# Gin, Echo, chi, gorilla/mux and Fiber.
language: go
sources:
  - match: ["Context|Ctx|c.Query|DefaultQuery|GetQuery|QueryArray|QueryMap|Param|Params|PostForm|DefaultPostForm|GetPostForm|GetHeader|GetRawData|Cookie|FormFile|MultipartForm|QueryParam|QueryParams|QueryString|FormValue|FormParams", chi.URLParam, mux.Vars, Params.ByName]
  - {match: "Context|Ctx|c.Bind*|ShouldBind*|MustBindWith|BodyParser|QueryParser", output: 0}
  - {match: render.DecodeJSON|Bind|Decode, output: 1}
  - {match: connect.Request.Msg}
sinks:
  - {match: "Context|Ctx|c.Redirect", cwe: 601, argument: any}
  - {match: "Context|Ctx|c.File|FileAttachment|Attachment|Inline|SendFile|Download", cwe: 22}
  - {match: "Context|Ctx|c.SaveUploadedFile|SaveFile", cwe: 22, argument: 1}
  - {match: "Context|c.HTML|HTMLBlob", cwe: 79, argument: 1}
  - {match: "Context|c.Data|Blob|String", cwe: 79, argument: 1.., if_nearby: "text/html*|MIMETextHTML*|MIMEHTML"}
