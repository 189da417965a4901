language: python
sources:
  - match: request.GET|POST|FILES|COOKIES|META|body|query_params|get_full_path|path_info
  - {match: ["form|*_form.cleaned_data", "*serializer.validated_data"], probability: 0.8}
  - {match: "*View|*ViewSet.kwargs", probability: 0.8}
  # Stored records, which users wrote.
  - {match: ["objects|query.get|filter|all|filter_by", get_object_or_404], cwe: [78, 79, 94, 502, 918, 1336], probability: 0.12}
sinks:
  - {match: ["*.raw", RawSQL], cwe: 89, keyword: raw_query|sql}
  - {match: "*.extra", cwe: 89, keyword: select|where|tables|order_by, nested: true, unless_argument: "params=*"}
  - {match: [HttpResponse|HttpResponseBadRequest|HttpResponseNotFound|HttpResponseForbidden, http.HttpResponse], cwe: 79, keyword: content, unless_argument: "*json*|*text/plain*|*text/csv*|*octet-stream*|*application/pdf*|*image/*"}
  - {match: [mark_safe|SafeString|format_html], cwe: 79}
  - {match: [HttpResponseRedirect|HttpResponsePermanentRedirect, shortcuts.redirect, http.HttpResponseRedirect], cwe: 601}
sanitizers:
  - {match: [escape|conditional_escape|format_html|escapejs|render|render_to_string|JsonResponse], cwe: 79}
  - {match: [reverse|reverse_lazy], cwe: [79, 601, 918]}
  - {match: [get_valid_filename], cwe: 22}
  - {match: [get_object_or_404|get_list_or_404]}
validators:
  - {match: url_has_allowed_host_and_scheme, cwe: 601}
