# Rules that rely on names alone. A probability below 1 lowers a flow's score and keeps the flow.
language: all
sanitizers:
  - {match: ["*sanitiz*|*sanitis*", "*.*sanitiz*|*sanitis*"], probability: 0.7}
  - {match: ["*escape*html*|*html*escape*|*html*encode*|*encode*html*|*escape*xml*|*xml*escape*", "*.*escape*html*|*html*escape*|*html*encode*|*encode*html*|*escape*xml*|*xml*escape*"], cwe: 79, probability: 0.95}
  - {match: ["escape*sql*|sql*escape*|quote*ident*|escape*ident*|quote*literal*", "*.escape*sql*|sql*escape*|quote*ident*|escape*ident*|quote*literal*"], cwe: 89, probability: 0.9}
  - {match: ["escape*shell*|shell*escape*|shell*quote*", "*.escape*shell*|shell*escape*|shell*quote*"], cwe: 78, probability: 0.9}
  - {match: ["escape*reg*|regex*escape*", "*.escape*reg*|regex*escape*"], cwe: 1333, probability: 0.95}
  - {match: ["escape*ldap*|escape*filter*|ldap*escape*", "*.escape*ldap*|escape*filter*|ldap*escape*"], cwe: 90, probability: 0.9}
  - {match: ["safe*join|secure*join|secure*filename|safe*filename", "*.safe*join|secure*join|secure*filename|safe*filename"], cwe: [22, 98], probability: 0.9}
  - {match: ["slugify|md5|sha1|sha256|sha512", "*.slugify|md5|sha1|sha256|sha512|hexdigest"]}
  - {match: "*.replace*|gsub", cwe: 79, if_argument: "&lt;"}
  - {match: "*.replace*|gsub", if_argument: "[^a-z*|[^0-9*|[^\\w*|/[^a-z*|/[^0-9*|/[^\\w*|\\W*|/\\W*", probability: 0.9}
validators:
  - {match: "*.includes|has|contains|containsKey|contains_key|include?|key?|member?|hasOwnProperty", argument: 0}
  - {match: "*.contains|includes|include?", argument: receiver, result: false, if_argument: "*..*|/", cwe: [22, 98]}
  - {match: "*.startsWith|starts_with|start_with?", argument: receiver, cwe: [22, 98, 918], unless_argument: "http|https|http://|https://|/|."}
  - {match: "*.startsWith|starts_with|start_with?", argument: receiver, cwe: 601, unless_argument: "http|https|http://|https://"}
  - {match: ["is*valid*|is*safe*|is*allowed*|is*trusted*|is*local*url*", "*.is*valid*|is*safe*|is*allowed*|is*trusted*|is*local*url*"], argument: any, probability: 0.7}
  - {match: ["validate*|assert*valid*|assert*safe*|ensure*safe*|ensure*valid*", "*.validate*|assert*valid*|assert*safe*|ensure*safe*|ensure*valid*"], argument: any, result: throws, probability: 0.5}
