# Servlets and JAX-RS.
language: java
sources:
  - match: "*ServletRequest|*WebRequest|request|req|getRequest.getParameter*|getHeader|getHeaders|getQueryString|getCookies|getRequestURI|getRequestURL|getPathInfo|getServletPath|getInputStream|getReader|getPart|getParts"
  - match: [UriInfo.getQueryParameters|getPathParameters|getPath, HttpHeaders.getHeaderString|getRequestHeader, "*.getSubmittedFileName|getOriginalFilename", "*.getRequestParameterMap"]
  # Implicit objects of the JSP expression language.
  - {match: param|paramValues|header|cookie}
sinks:
  - {match: "getWriter|getOutputStream|PrintWriter|JspWriter|ServletOutputStream.print|println|printf|write|append|format", cwe: 79, argument: any, if_nearby: "*response*|resp|res|getWriter", unless_nearby: "application/json*|text/plain*|text/csv*|*octet-stream*"}
  - {match: ["*.sendRedirect", Response.seeOther|temporaryRedirect], cwe: 601}
  - {match: "*.setHeader|addHeader|header", cwe: 601, argument: 1, if_argument: Location}
  - {match: "*.getRequestDispatcher", cwe: 22, probability: 0.6}
  - {match: Part.write, cwe: 22}
  - {match: [Response.ok, "*.entity"], cwe: 79, if_nearby: "TEXT_HTML*|text/html*"}
  - {match: "Client|newClient.target", cwe: 918}
