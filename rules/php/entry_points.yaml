language: php
entry_points:
  # Symfony.
  - {annotation: Route, prefix: Route, input_parameters: true}
  # Laravel and Slim.
  - registration: "Route|app|router|group|middleware|prefix|name|withoutMiddleware.get|post|put|patch|delete|options|any|match|map"
    handler_key: uses
    methods: __invoke
    input_parameters: true
    returns_html: true
  - {registration: "Route|middleware|prefix.resource|apiResource", methods: index|create|store|show|edit|update|destroy, route: "{path}.{name}", input_parameters: true, returns_html: true}
  - {function: "*", file: "*/Http/Controllers/*", class: "*Controller", unless_class: Controller, public: true, uncalled: true, unless_name: middleware, route: "{class}.{name}", probability: 0.8, input_parameters: true}
  - {function: "*Action", class: "*Controller", public: true, route: "{class}.{name}", probability: 0.8, input_parameters: true}
  - {function: "action*", class: "*Controller", public: true, unless_name: actions, route: "{class}.{name}", probability: 0.8, input_parameters: true}
  # CodeIgniter, CakePHP and ThinkPHP route to every public method of a controller.
  - {function: "*", file: "*/controller/*|*/controllers/*", unless_file: "*/Http/Controllers/*", class: "*", unless_class: "Base*|Controller", unless_name: "_*|init*|before*|after*", public: true, uncalled: true, route: "{class}.{name}", probability: 0.8, input_parameters: true}
  # WordPress.
  - {registration: add_action, path: "wp_ajax_*|admin_post_*|admin_action_*|wc_ajax_*", handler: first, route: "{path}"}
  - {registration: register_rest_route, handler_key: callback, input_parameters: true}
  - {registration: add_shortcode, route: "[{path}]", probability: 0.5, input_parameters: true, returns_html: true}
  - {registration: add_action, path: "init|admin_init|template_redirect|wp_loaded|parse_request", handler: first, uses: $_GET|$_POST|$_REQUEST|$_FILES, route: "on {path}"}
  - {registration: add_menu_page|add_submenu_page|add_options_page|add_management_page, handler: first, route: "admin page {path}", probability: 0.5}
  # Plain scripts. Files that refuse direct access with `defined(...) or exit` are excluded.
  - script: "*"
    unless_file: "*.blade.php"
    uses: $_GET|$_POST|$_REQUEST|$_COOKIE|$_FILES|filter_input
    unless_uses: [ABSPATH|add_action]
  - script: "*"
    unless_file: "*.blade.php|*.tpl.php|*/config/*|*/views/*|*/templates/*|*/lang/*|*/routes/*|*/bootstrap/*|*/bin/*|*/includes/*|*/partials/*"
    uses: include|header|session_start
    unless_uses: [defined|add_action|add_filter|$argv, Route.*]
    probability: 0.8
routing:
  - {match: "*.group|prefix", role: group, relative_path: true}
  - {match: this.middleware|authorizeResource, role: filter}
  - {match: "Route|get|post|put|patch|delete|any|match|resource|apiResource|group|prefix|name|where|middleware|controller|namespace.middleware|can|add", role: middleware}
trusted_parameters:
  - "*Request|*Response|*Interface|*Repository|*Service|*Manager|Connection|CurrentUser|Autowire|MapEntity|Environment"
guards:
  calls: current_user_can|wp_verify_nonce|check_ajax_referer|check_admin_referer|denyAccessUnlessGranted|isGranted|isCsrfTokenValid|allows|denies
  declarations: "can:*|ability:*|abilities:*|verified|signed|Security"
  exclude: "is_admin|admin_url|__return_true"
