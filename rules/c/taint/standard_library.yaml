# The C and C++ standard libraries, POSIX, and common database clients.
language: c
sources:
  - {match: recv|recvfrom|recvmsg|SSL_read|BIO_read, output: 1}
  - {match: read|pread|getline, output: 1, probability: 0.6}
  - {match: fread|fgets|gets|getline|getdelim, output: 0, probability: 0.6}
  - {match: scanf, output: 1.., probability: 0.6}
  - {match: fscanf, output: 2.., probability: 0.6}
  - {match: copy_from_user|get_user, output: 0}
  - {match: getenv, if_argument: "QUERY_STRING|HTTP_*|PATH_INFO|REQUEST_URI|CONTENT_LENGTH"}
  - {match: [getenv|optarg, std.getenv], probability: 0.2}
  - {match: archive_entry_pathname|zip_get_name, cwe: 22, probability: 0.8}
sinks:
  - {match: [system|popen|_popen|execl|execlp|execv|execvp|execve|WinExec, std.system], cwe: 78}
  - {match: execl|execlp, cwe: 78, argument: any, if_argument: -c}
  - {match: [fopen|open|creat|unlink|remove|opendir|mkdir|rmdir|ifstream|ofstream|fstream, std|filesystem.fopen|ifstream|ofstream|remove|remove_all], cwe: 22, probability: 0.7}
  - {match: dlopen|LoadLibrary*, cwe: 98}
  - {match: sqlite3_exec|sqlite3_prepare*|mysql_query|mysql_real_query|PQexec, cwe: 89, argument: 1}
  - {match: curl_easy_setopt, cwe: 918, argument: 2, if_argument: CURLOPT_URL}
  - {match: ldap_search*, cwe: 90, argument: 3}
  - {match: strcpy|strcat|stpcpy|wcscpy|wcscat, cwe: 120, argument: 1}
  - {match: sprintf|vsprintf, cwe: 120, argument: 2.., if_argument: "*%s*"}
  - {match: [memcpy|memmove|memset|strncpy|strncat|bcopy|read|recv|recvfrom|copy_from_user|copy_to_user, std.memcpy|memmove], cwe: 120, argument: 2}
  - {match: fread, cwe: 120, argument: [1, 2]}
  - {match: alloca, cwe: 120}
  - {match: printf|vprintf, cwe: 134}
  - {match: fprintf|dprintf|sprintf|syslog|vfprintf, cwe: 134, argument: 1}
  - {match: snprintf|vsnprintf, cwe: 134, argument: 2}
sanitizers:
  - {match: [atoi|atol|atoll|strtol|strtoul|strtoll|strtoull|strlen|ntohl|ntohs, std.stoi|stol|stoul], cwe: [22, 78, 89, 90, 98, 134, 918]}
  - {match: [sizeof|strcmp|strncmp|memcmp|strcasecmp|malloc|calloc]}
  - {match: [min|min_t|clamp, std.min|clamp], cwe: [120, 129]}
  - {match: basename, cwe: [22, 98]}
  - {match: sqlite3_mprintf, cwe: 89, if_argument: "*%q*"}
  - {match: PQescapeLiteral|PQescapeIdentifier, cwe: 89}
validators:
  - {match: strstr|strchr|strpbrk, result: false, if_argument: "*..*|/", cwe: 22}
propagators:
  - {match: [strcpy|strncpy|strlcpy|strcat|strncat|strlcat|memcpy|memmove, std.memcpy|memmove], from: 1, to: 0}
  - {match: sprintf|asprintf|vsprintf, from: 1.., to: 0}
  - {match: snprintf|vsnprintf, from: 2.., to: 0}
  - {match: sscanf, from: 0, to: 2..}
  - {match: realpath, from: 0, to: 1}
