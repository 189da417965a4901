language: javascript
sources:
  - {match: process.argv, probability: 0.2}
  - {match: "entry|zipEntry.entryName|fileName|path", cwe: 22, if_nearby: "*zip*|*extract*|*tar", probability: 0.7}
sinks:
  - {match: [child_process|cp|childProcess|shelljs|shell.exec|execSync, execAsync|execPromise|execP|execSync|exec|execaCommand], cwe: 78}
  - {match: [child_process|cp|childProcess.spawn|spawnSync|execFile|execFileSync, execa|execFileAsync], cwe: 78, probability: 0.6}
  - {match: child_process|cp|childProcess.spawn|spawnSync|execFile|execFileSync, cwe: 78, argument: [0, 1], nested: true, if_argument: shell=true|sh|bash|/bin/sh|/bin/bash|cmd|powershell}
  - {match: [eval, vm.runInNewContext|runInThisContext|runInContext|Script|compileFunction], cwe: 94}
  - {match: Function, cwe: 94, argument: any}
  - {match: require|import, cwe: 98, probability: 0.6}
  - {match: "fs|promises|fs-extra|fse|fsp|graceful-fs.readFile*|writeFile*|appendFile*|createReadStream|createWriteStream|open|openSync|unlink*|rm|rmSync|rmdir*|readdir*|mkdir*|remove*|outputFile*|readJson*|writeJson*", cwe: 22}
  - {match: "fs|promises|fs-extra|fse|fsp.rename*|copyFile*|cp|cpSync|copy|copySync|move*|symlink*", cwe: 22, argument: [0, 1]}
  - {match: [fetch|axios|got|ky|needle|superagent|ofetch, "axios|got|ky|http|https|superagent|needle|undici|httpService|HttpService|httpClient.get|post|put|patch|delete|head|request|stream|fetch", page.goto], cwe: 918, keyword: url|uri|host|hostname|baseURL}
  - {match: RegExp, cwe: 1333, probability: 0.7}
sanitizers:
  - {match: [parseInt|parseFloat|Number|BigInt|Boolean|Date|number|boolean|ObjectId, Number.parseInt|parseFloat, Math.*, "*.length|size|indexOf|findIndex|toFixed|toISOString|getTime|digest|ObjectId|toInt"]}
  - {match: [encodeURIComponent|URLSearchParams, querystring|qs.stringify|escape], cwe: [22, 79, 601, 918]}
  - {match: path|posix.basename|extname, cwe: [22, 98]}
  - {match: [String, "*.toString"], cwe: [943, 1321]}
  - {match: RegExp.escape, cwe: 1333}
validators:
  - {match: ["*.test", Number.isInteger|isFinite|isSafeInteger, validator.is*], argument: 0, probability: 0.9}
  - {match: "*.match", argument: receiver, probability: 0.8}
  - {match: [isNaN, Number.isNaN], result: false}
  - {match: Object.hasOwn, argument: 1}
propagators:
  - {match: Object.assign, from: 1.., to: 0}
