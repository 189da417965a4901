language: php
sources:
  - match: $_GET|$_POST|$_REQUEST|$_COOKIE
  - match: ["$_SERVER.REQUEST_URI|QUERY_STRING|PHP_SELF|PATH_INFO|HTTP_*|PHP_AUTH_*"]
    probability: 0.7
  - match: "$_FILES.*.name|full_path|type"
  - {match: file_get_contents, if_argument: "php://input"}
  - {match: filter_input|filter_input_array, unless_argument: FILTER_VALIDATE_INT|FILTER_VALIDATE_FLOAT|FILTER_VALIDATE_BOOL*|FILTER_VALIDATE_IP|FILTER_SANITIZE_NUMBER_*}
  - {match: getallheaders|apache_request_headers}
  - {match: "*.getNameIndex", cwe: 22, probability: 0.7}
  # Stored records, which users wrote.
  - {match: ["mysql*_fetch_*|pg_fetch_*", "*.fetch|fetchAll|fetch_assoc|fetch_array|fetch_object|fetchArray|fetchObject|fetchRow|fetchAssociative|fetchAllAssociative|get_results|get_row|result_array|row_array"], cwe: [78, 79, 94, 502, 918, 1336], probability: 0.12}
sinks:
  - {match: [mysql_query|sqlite_query, "*.query|multi_query|real_query|exec|prepare|querySingle"], cwe: 89}
  - {match: mysqli_query|mysqli_multi_query|mysqli_real_query|mysqli_prepare|sqlsrv_query|oci_parse|odbc_exec, cwe: 89, argument: 1}
  - {match: pg_query|pg_send_query, cwe: 89, argument: any}
  - {match: exec|system|shell_exec|passthru|popen|proc_open|pcntl_exec|backtick, cwe: 78}
  - {match: eval|create_function, cwe: 94, argument: any}
  - {match: call_user_func|call_user_func_array|ReflectionClass, cwe: 470, probability: 0.7}
  - {match: include, cwe: 98}
  - {match: echo|print|exit|die|printf|vprintf, cwe: 79, argument: any}
  - {match: file_get_contents|file_put_contents|fopen|readfile|file|unlink|rmdir|mkdir|opendir|scandir|highlight_file|show_source|parse_ini_file|SplFileObject|chmod, cwe: 22}
  - {match: copy|rename|symlink, cwe: 22, argument: [0, 1]}
  - {match: move_uploaded_file, cwe: 22, argument: 1}
  - {match: "*.extractTo", cwe: 22}
  - {match: curl_init|fsockopen|get_headers, cwe: 918}
  - {match: curl_setopt, cwe: 918, argument: 2, if_argument: CURLOPT_URL}
  - {match: header, cwe: 601, if_argument: "location:*|refresh:*"}
  - {match: unserialize, cwe: 502, unless_argument: allowed_classes=false}
  - {match: [simplexml_load_string|SimpleXMLElement, "*.loadXML"], cwe: 611, if_nearby: LIBXML_NOENT|LIBXML_DTDLOAD|substituteEntities}
  - {match: ldap_search|ldap_list|ldap_read, cwe: 90, argument: [1, 2]}
  - {match: ["*.xpath", "DOMXPath|xpath.evaluate"], cwe: 643}
  - {match: preg_match|preg_match_all|preg_replace|preg_replace_callback|preg_split, cwe: 1333, probability: 0.6}
sanitizers:
  - match: int|integer|float|double|bool|boolean|intval|floatval|boolval|abs|round|floor|ceil|count|sizeof|strlen|strpos|isset|empty|number_format|date|strtotime|hash|hash_hmac|crc32|password_hash|bin2hex|uniqid|ip2long|is_*
  - {match: filter_var, if_argument: FILTER_VALIDATE_INT|FILTER_VALIDATE_FLOAT|FILTER_VALIDATE_BOOL*|FILTER_VALIDATE_IP|FILTER_SANITIZE_NUMBER_*}
  - {match: filter_var|filter_input, cwe: 79, if_argument: "FILTER_SANITIZE_*SPECIAL_CHARS|FILTER_SANITIZE_STRING"}
  - {match: htmlspecialchars|htmlentities|json_encode, cwe: 79}
  - {match: strip_tags, cwe: 79, probability: 0.7}
  - {match: urlencode|rawurlencode|http_build_query|base64_encode, cwe: [22, 79, 89, 601, 918]}
  - {match: [mysqli_real_escape_string|mysql_real_escape_string|mysqli_escape_string|pg_escape_*|addslashes, "*.real_escape_string|escape_string|escapeString|quote|escape"], cwe: 89, probability: 0.9}
  - {match: escapeshellarg|escapeshellcmd, cwe: 78}
  - {match: basename, cwe: [22, 98]}
  - {match: pathinfo, cwe: [22, 98], if_argument: PATHINFO_BASENAME|PATHINFO_FILENAME|PATHINFO_EXTENSION}
  - {match: preg_quote, cwe: 1333}
  - {match: preg_replace, if_argument: "/[^*|#[^*|~[^*|/\\W*|/\\D*", probability: 0.9}
validators:
  - {match: in_array|array_key_exists|is_numeric|is_int|ctype_*}
  - {match: preg_match, argument: 1, probability: 0.8}
  - {match: filter_var, if_argument: FILTER_VALIDATE_INT|FILTER_VALIDATE_IP|FILTER_VALIDATE_FLOAT}
  - {match: str_starts_with, cwe: [22, 98, 601, 918], unless_argument: "http|https|http://|https://"}
  - {match: strpos|strncmp, result: false, cwe: [22, 98], if_nearby: realpath|..}
  - {match: str_contains, result: false, if_argument: "*..*", cwe: [22, 98]}
propagators:
  - {match: parse_str, from: 0, to: 1}
  - {match: preg_match|preg_match_all, from: 1, to: 2}
  - {match: array_push|array_unshift, from: 1.., to: 0}
