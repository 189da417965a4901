language: go
sources:
  - match: [Request|r|req.FormValue|PostFormValue|PathValue|FormFile|Form|PostForm|MultipartForm|Cookie|Cookies|Referer|UserAgent|RequestURI, Request.Body|Header, Request|r|req.URL.Query|Path|RawQuery|RawPath|String]
  - {match: [os.Args, flag.Arg|Args], probability: 0.2}
  - {match: "Header|hdr|File|f|zf|entry|Next.Name|Linkname", cwe: 22, if_nearby: zip|tar, probability: 0.8}
  - {match: "Conn.Read", output: 0, probability: 0.6}
sinks:
  - {match: ["DB|Tx|Conn|*db|pool|database|sqlx.Query|QueryRow|Exec|Prepare|Queryx|QueryRowx|MustExec|NamedExec|NamedQuery", "*.Raw"], cwe: 89}
  - {match: ["*.QueryContext|QueryRowContext|ExecContext|PrepareContext|QueryxContext", "Pool|pgxpool|Conn|Tx.Query|QueryRow|Exec", "DB|Tx.Get|Select"], cwe: 89, argument: 1, if_argument: "ctx|*Context*|dest"}
  - {match: "*.QueryContext|QueryRowContext|ExecContext|PrepareContext", cwe: 89, argument: 1}
  - {match: "DB|tx|query|Model|Table|Where|Joins|Preload|WithContext.Where|Or|Order|Group|Having|Joins", cwe: 89, probability: 0.7}
  - {match: exec.Command|CommandContext, cwe: 78, argument: any, if_argument: -c|/c|-Command}
  - {match: [exec.Command, os.StartProcess, syscall.Exec], cwe: 78}
  - {match: exec.CommandContext, cwe: 78, argument: 1}
  - {match: os|ioutil.Open|OpenFile|Create|ReadFile|WriteFile|ReadDir|Remove|RemoveAll|Mkdir|MkdirAll|Chmod, cwe: 22}
  - {match: os.Rename|Symlink|Link, cwe: 22, argument: [0, 1]}
  - {match: http.ServeFile, cwe: 22, argument: 2}
  - {match: [http.Get|Post|PostForm|Head, "http.*Client.Get|Post|PostForm|Head", "httpClient.Get|Post|PostForm|Head"], cwe: 918}
  - {match: "*Client.Get|Post|PostForm|Head", cwe: 918, if_nearby: "*url*|Body", unless_argument: ctx, probability: 0.7}
  - {match: [http.NewRequest, net.Dial|DialTimeout], cwe: 918, argument: 1}
  - {match: http.NewRequestWithContext, cwe: 918, argument: 2}
  - {match: http.Redirect, cwe: 601, argument: 2}
  - {match: Header.Set|Add, cwe: 601, argument: 1, if_argument: Location}
  - {match: [fmt.Fprintf|Fprint|Fprintln, io.WriteString], cwe: 79, argument: 1.., if_argument: w|rw|writer|res|resp, if_nearby: ResponseWriter|Context, unless_nearby: "text/plain*|application/json*|text/csv*|*octet-stream*|text/event-stream"}
  - {match: "ResponseWriter|Writer.Write|WriteString", cwe: 79, if_nearby: ResponseWriter|Context, unless_nearby: "text/plain*|application/json*|text/csv*|*octet-stream*|application/pdf|image/*", probability: 0.7}
  - {match: template.HTML|JS|HTMLAttr, cwe: 79}
  - {match: "template.New.Parse", cwe: 1336}
  - {match: regexp.Compile|MustCompile, cwe: 1333, probability: 0.2}
  - {match: ldap.NewSearchRequest, cwe: 90, argument: 6}
  # Libraries that mirror the file functions of package os.
  - {match: "*file*|*util*|fs|afero.ReadFile|WriteFile|Copy|CopyFile|CopyDir|Rename|Remove|RemoveAll|OpenFile|Unzip", cwe: 22, argument: [0, 1], probability: 0.4}
sanitizers:
  - match: [int|int8|int16|int32|int64|uint|uint8|uint16|uint32|uint64|float32|float64|bool|len, strconv.Atoi|Parse*|Itoa|Format*, uuid.Parse|MustParse, time.Parse*, net.ParseIP, netip.ParseAddr, hex.EncodeToString, sha256|sha1|md5.Sum*]
  - {match: [html.EscapeString, template.HTMLEscapeString|JSEscapeString, json.Marshal|MarshalIndent], cwe: 79}
  - {match: [url.QueryEscape|PathEscape, Values.Encode], cwe: [22, 79, 601, 918]}
  - {match: filepath|path.Base|Ext, cwe: 22}
  - {match: regexp.QuoteMeta, cwe: 1333}
validators:
  - {match: "*.MatchString", argument: any, probability: 0.9}
  - {match: [filepath.IsLocal, fs.ValidPath], cwe: 22}
  - {match: strings.HasPrefix, cwe: [22, 918], unless_argument: "http|https|http://|https://|/|."}
  - {match: strings.HasPrefix, cwe: 601, unless_argument: "http|https|http://|https://"}
  - {match: strings.Contains|ContainsAny, result: false, if_argument: "*..*|*/*", cwe: 22}
  - {match: slices.Contains, argument: 1}
propagators:
  - {match: [json|xml|yaml|proto.Unmarshal], from: 0, to: 1}
  - {match: "*.Decode", from: receiver, to: 0}
  - {match: [fmt.Fprintf|Fprint, io.WriteString|Copy], from: 1.., to: 0}
