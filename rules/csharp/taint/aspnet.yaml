language: csharp
sources:
  - match: Request|HttpRequest.Query|QueryString|Form|Headers|Cookies|Body|Params|RouteValues|RawUrl|Path|Files|ReadFromJsonAsync|ReadFormAsync
sinks:
  - {match: [Redirect|RedirectPermanent|RedirectResult, Response|Results|TypedResults|this.Redirect|RedirectPermanent], cwe: 601}
  - {match: [PhysicalFile|PhysicalFileResult, Response.WriteFile|TransmitFile|SendFileAsync, this.PhysicalFile], cwe: 22}
  - {match: [Content, Results|TypedResults|this.Content|Text], cwe: 79, if_argument: "text/html*"}
  - {match: [Html.Raw, HtmlString|MarkupString, Response.Write|WriteAsync], cwe: 79}
  - {match: Content, cwe: 79, assignment: true, if_nearby: "*text/html*"}
sanitizers:
  - {match: Url.Action|Page|RouteUrl, cwe: [79, 601, 918]}
validators:
  - {match: "*.IsLocalUrl", cwe: 601}
