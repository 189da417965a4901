language: python
sources:
  - {match: [sys.argv, input, sys.stdin, "*.parse_args"], probability: 0.2}
  - {match: "*sock*|conn*.recv|recvfrom", probability: 0.7}
  - {match: BaseHTTPRequestHandler|SimpleHTTPRequestHandler.path|headers|rfile}
  - {match: [cgi.FieldStorage]}
  - {match: ["*.namelist|getnames|infolist|getmembers"], cwe: 22, probability: 0.7}
sinks:
  - {match: [os.system|popen, subprocess.getoutput|getstatusoutput, asyncio.create_subprocess_shell, "*.exec_command"], cwe: 78, keyword: cmd|command}
  - {match: subprocess.run|call|check_call|check_output|Popen, cwe: 78, keyword: args, if_argument: shell=true}
  - {match: subprocess.run|call|check_call|check_output|Popen, cwe: 78, keyword: args, unless_argument: shell=true, probability: 0.4}
  - {match: [os.exec*|spawn*, asyncio.create_subprocess_exec, pty.spawn], cwe: 78, probability: 0.6}
  - {match: [eval|exec, builtins.eval|exec, pandas|pd.eval], cwe: 94}
  - {match: [__import__, importlib.import_module], cwe: 470, probability: 0.6}
  - {match: "*.execute|executemany|executescript|exec_driver_sql", cwe: 89, keyword: sql|query|statement|operation}
  - {match: ["*conn*|db|database|pool.fetch|fetchrow|fetchval|fetch_all|fetch_one", pandas|pd.read_sql|read_sql_query], cwe: 89, keyword: sql|query}
  - {match: [open, io|codecs|os|aiofiles|gzip|tarfile.open, zipfile.ZipFile], cwe: 22, keyword: file|filename}
  - {match: [os.remove|unlink|rmdir|mkdir|makedirs|listdir|scandir|walk|chmod, shutil.rmtree], cwe: 22}
  - {match: [os.rename|replace|symlink, shutil.copy|copy2|copyfile|copytree|move|unpack_archive], cwe: 22, argument: [0, 1]}
  - {match: "*.read_text|read_bytes|write_text|write_bytes|unlink|iterdir", cwe: 22, argument: receiver}
  - {match: "Path|*path*|target|destination.open|mkdir", cwe: 22, argument: receiver}
  - {match: ["request|urllib|urllib2.urlopen|urlretrieve", client.HTTPConnection|HTTPSConnection], cwe: 918, keyword: url}
  - {match: [pickle|cPickle|dill|cloudpickle|marshal|joblib.load|loads|Unpickler, jsonpickle.decode, shelve.open, pandas|pd.read_pickle], cwe: 502}
  - {match: re|regex.compile|match|search|fullmatch|findall|finditer|sub|split, cwe: 1333, keyword: pattern, probability: 0.7}
  - {match: wfile.write, cwe: 79, probability: 0.6}
sanitizers:
  - {match: [int|float|bool|len|ord|hash|abs|round|isinstance, UUID|Decimal|date|datetime|IPv4Address|IPv6Address, uuid.UUID, decimal.Decimal, ipaddress.ip_address|ip_network, "*.strptime|fromisoformat|isoformat|count|index", hashlib.*]}
  - {match: [html|cgi|saxutils.escape|quoteattr], cwe: 79}
  - {match: [shlex|pipes.quote|join], cwe: 78}
  - {match: [path.basename, "Path|PurePath|PurePosixPath.name|stem"], cwe: [22, 98]}
  - {match: parse|urllib.quote|quote_plus|urlencode, cwe: [79, 601, 918]}
  - {match: re.escape, cwe: 1333}
  - {match: re.sub, if_argument: "[^*|\\W*", probability: 0.9}
validators:
  - {match: "*.isdigit|isalnum|isalpha|isnumeric|isdecimal|isidentifier", argument: receiver}
  - {match: re.fullmatch|match, argument: 1, probability: 0.9}
  - {match: "*.fullmatch|match", argument: 0, probability: 0.9}
  - {match: "*.is_relative_to", argument: receiver, cwe: 22}
  - {match: "*.relative_to", argument: receiver, result: throws, cwe: 22}
