language: php
sources:
  - match: [WP_REST_Request|request.get_param|get_params|get_json_params|get_body|get_body_params|get_query_params|get_header, get_query_var]
sinks:
  - {match: wpdb.query|get_results|get_row|get_var|get_col|prepare, cwe: 89}
  - {match: wp_redirect, cwe: 601}
  - {match: wp_remote_get|wp_remote_post|wp_remote_request|wp_remote_head|wp_remote_fopen, cwe: 918}
  - {match: maybe_unserialize, cwe: 502}
  - {match: [wp_delete_file, wp_filesystem.get_contents|put_contents|delete], cwe: 22}
  - {match: load_template|locate_template|get_template_part, cwe: 98}
  - {match: wp_die|_e, cwe: 79}
sanitizers:
  - match: absint|sanitize_key|sanitize_title*|sanitize_html_class|sanitize_hex_color|wp_parse_id_list|wp_create_nonce|checked|selected
  - {match: esc_html*|esc_attr*|esc_url*|esc_js|esc_textarea|wp_kses*|wp_json_encode|sanitize_text_field|sanitize_textarea_field|sanitize_email|wp_strip_all_tags, cwe: 79}
  - {match: [esc_sql|sanitize_sql_orderby, wpdb.prepare], cwe: 89}
  - {match: sanitize_file_name|wp_basename, cwe: [22, 98]}
  - {match: wp_validate_redirect|admin_url|home_url|site_url, cwe: [601, 918]}
  - {match: get_option|get_post|get_post_meta|get_user_meta|get_userdata|get_user_by|get_posts|get_permalink|wp_insert_post, probability: 0.8}
validators:
  - {match: wp_http_validate_url, cwe: 918}
  - {match: validate_file, result: false, cwe: [22, 98]}
