language: rust
sources:
  - {match: env.args|args_os, probability: 0.2}
  - {match: "TcpStream.read|read_exact|read_to_end|read_to_string", output: 0, probability: 0.6}
  - {match: "entry|file|by_index.name|path", cwe: 22, if_nearby: "*Archive*|by_index", probability: 0.7}
sinks:
  - {match: Command.new, cwe: 78}
  - {match: "*.arg|args", cwe: 78, nested: true, if_nearby: -c|/c|-Command}
  - {match: [fs.read|read_to_string|read_dir|write|remove_file|remove_dir|remove_dir_all|create_dir|create_dir_all, File.open|create, "OpenOptions|write|create|append|truncate|read.open"], cwe: 22}
  - {match: fs.copy|rename, cwe: 22, argument: [0, 1]}
sanitizers:
  - match: [i8|i16|i32|i64|u8|u16|u32|u64|usize|isize|f32|f64|bool|Uuid, i32|i64|u32|u64|usize|Uuid.from_str*|parse_str, "*.len|count|is_empty"]
  - {match: "*.parse", probability: 0.9, unless_nearby: Url|Uri}
  - {match: "*.file_name|file_stem|extension|enclosed_name", cwe: 22}
validators:
  - {match: "*.is_match", probability: 0.9}
  - {match: "*.all", argument: receiver, probability: 0.9}
