language: csharp
sources:
  - {match: "ZipArchiveEntry|entry.FullName", cwe: 22, probability: 0.9}
  - {match: Console.ReadLine, probability: 0.2}
sinks:
  - {match: ["Sql*Command|NpgsqlCommand|MySqlCommand|OracleCommand|OleDbCommand|OdbcCommand|*DataAdapter", "*.FromSqlRaw|ExecuteSqlRaw*|SqlQueryRaw|ExecuteSqlCommand*|CreateSQLQuery", "*conn*|db|database.Query*|Execute*"], cwe: 89, keyword: sql}
  - {match: ["*.CommandText", CommandText], cwe: 89, assignment: true}
  - {match: [Process.Start, ProcessStartInfo], cwe: 78, argument: [0, 1]}
  - {match: ["*StartInfo|psi|info.Arguments|FileName", Arguments], cwe: 78, assignment: true}
  - {match: CSharpScript.EvaluateAsync|RunAsync, cwe: 94}
  - {match: [Type.GetType, Assembly.Load*], cwe: 470, probability: 0.7}
  - {match: ["File.Read*|Write*|Append*|Open*|Create*|Delete", Directory.Delete|CreateDirectory|GetFiles|EnumerateFiles, FileStream, "*.ExtractToFile"], cwe: 22}
  - {match: File|Directory.Copy|Move, cwe: 22, argument: [0, 1]}
  - {match: ["*Client|http.GetAsync|GetStringAsync|GetStreamAsync|GetByteArrayAsync|GetFromJsonAsync|PostAsync|PostAsJsonAsync|PutAsync|DeleteAsync|Download*|OpenRead", WebRequest.Create|CreateHttp], cwe: 918}
  - {match: HttpRequestMessage, cwe: 918, argument: 1}
  - {match: "*Formatter|NetDataContractSerializer.Deserialize|UnsafeDeserialize|ReadObject", cwe: 502}
  - {match: JsonConvert.DeserializeObject, cwe: 502, if_nearby: "TypeNameHandling*", unless_nearby: "TypeNameHandling=None"}
  - {match: ["XmlDocument.Load|LoadXml", XmlReader.Create, XmlTextReader], cwe: 611, if_nearby: XmlUrlResolver|DtdProcessing=Parse}
  - {match: "*.SelectNodes|SelectSingleNode|XPathSelectElement*", cwe: 643}
  - {match: DirectorySearcher, cwe: 90, argument: any}
  - {match: "*searcher.Filter", cwe: 90, assignment: true}
  - {match: Regex, cwe: 1333, probability: 0.7}
  - {match: Regex.IsMatch|Match|Matches|Replace|Split, cwe: 1333, argument: 1, probability: 0.6}
sanitizers:
  - match: [int|long|short|uint|ulong|float|double|decimal|bool|Guid|DateTime|DateOnly|Int32|Int64, int|long|double|decimal|bool|Guid|DateTime|Int32|Int64|Enum|Math|IPAddress.*, "Convert.ToInt*|ToDouble|ToDecimal|ToBoolean", "*.Length|Count|IndexOf|ComputeHash"]
  - {match: ["HtmlEncoder|Default.Encode", JsonSerializer.Serialize], cwe: 79}
  - {match: [Uri.EscapeDataString, "*.UrlEncode"], cwe: [22, 79, 601, 918]}
  - {match: "Path.GetFileName*|GetExtension", cwe: 22}
  - {match: Regex.Escape, cwe: 1333}
  - {match: "*.FromSql|FromSqlInterpolated|ExecuteSql|ExecuteSqlAsync|ExecuteSqlInterpolated*|SqlQuery", cwe: 89}
validators:
  - {match: ["*.IsMatch|TryParse"], probability: 0.9}
propagators:
  - {match: "*.Find|FindAsync|FindBy*|FirstOrDefault*|SingleOrDefault*|Where|AddWithValue", from: receiver}
