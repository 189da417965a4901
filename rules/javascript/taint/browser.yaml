language: javascript
sources:
  - {match: [location.hash|search, document.referrer, window.name, useSearchParams], cwe: [79, 94, 601, 1321], probability: 0.8}
  - {match: [location.href, document.URL|documentURI], cwe: [79, 94, 1321], probability: 0.6}
  # Responses of the application's own server mostly contain stored records.
  - {match: ["$|jQuery.get|post|getJSON|ajax", "fetch|response|res|resp.json", "response|res|resp.data", "*.responseText|responseJSON", "evt|event|e|message.data"], cwe: 79, probability: 0.15}
sinks:
  - {match: ["*.innerHTML|outerHTML|srcdoc", __html], cwe: 79, assignment: true}
  - {match: [document.write|writeln, "*.createContextualFragment|bypassSecurityTrustHtml", "$|jQuery.html|append|prepend|after|before"], cwe: 79}
  - {match: "*.insertAdjacentHTML", cwe: 79, argument: 1}
  - {match: [location.href, window.location], cwe: 601, assignment: true, probability: 0.6}
  - {match: location.assign|replace, cwe: 601, probability: 0.6}
