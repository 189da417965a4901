# Naming conventions of access checks. A function that contains one of `rejections` needs no name here.
language: all
guards:
  calls:
    - "authenticate*|authorize*|authorise*|*authenticated|*authenticated?|*authenticated!|*authorized|*authorized?|*authorized!"
    - "require*login*|require*logged*|require*auth*|require*admin*|require*user*|require*role*|require*permission*|require*session*|require*token*|require*owner*|require*staff*|require*access*|require*key|require*scope*|require*sign*"
    - "ensure*login*|ensure*logged*|ensure*auth*|ensure*admin*|ensure*permission*|ensure*owner*|ensure*access*|ensure*signed*"
    - "check*login*|check*auth*|check*admin*|check*permission*|check*access*|check*role*|check*owner*|check*token*|check*session*|check*priv*|check*csrf*|check*rights"
    - "verify*auth*|verify*token*|verify*session*|verify*jwt*|verify*admin*|verify*permission*|verify*access*|verify*csrf*|verify*api*key|validate*session*|validate*api*key"
    - "assert*auth*|assert*admin*|assert*permission*|assert*access*|assert*logged*|assert*can*|must*login*|must*admin*"
    - "*logged*in|*logged*in?|*signed_in?|isadmin|is*staff|is*member|is*owner|is_admin?|admin?|has*permission*|has_perm*|has*role*|has*access|is*in*role|can?|cannot?|can|cannot|protected!"
  declarations:
    - "*auth*|*login*required*|*logged*in*|*permission*|*admin*|*role*|*jwt*|*guard|*secured*|*acl|*rbac*|*api*key*|*bearer*|*privilege*|*superuser*|*scopes"
    - "*_required|*_only|protect|protected|restrict*|*current*user*|*active*user*|verify*user*|with*session|with*user|claims"
  exclude:
    - "*author|*authors|*author_*|*authorid|*authorname|*_exempt|*optional*|*error*|*exception*|*unauthori*|*forbidden*|*template*|*logout*|*enabled"
    - "*router|*routes|*route|*controller|*service|*repository|*schema|*dto|*form|*serializer|*validator|*validation|*limiter|*create|*update"
  rejections:
    - "401|403|*unauthori*|*forbidden*|*unauthenticated*|*access*denied*|*permission*denied*|forbid|HTTP/1.* 40*"
    - "*/login|*/login?*|login.jsp*|login.php*|login.html*|*/login.jsp*|*/login.php*|/signin|location:*login*|*login_path|*login_url|*.login|*sign_in_path|new_*session_path"
  public_markers: "AllowAnonymous|PermitAll|Public|IsPublic|PublicRoute|SkipAuth*|NoAuth*|login_not_required|allow_anonymous"
  public_routes:
    - "*login|*login.*|*/login/*|*log_in|*logout*|*signin*|*sign_in*|*sign-in*|*signup*|*sign_up*|*sign-up*|register|*/register|*/register.*|*/register/"
    - "*forgot*password*|*reset*password*|*password*reset*|*/password/*|*/oauth*|*/callback|*/webhook*|*/.well-known/*|*/public/*|SessionsController#*|RegistrationsController#*"
    - "*/health*|health|healthz|health*check|*/readyz|*/livez|*robots*|*favicon*|*sitemap*|GET /|/"
