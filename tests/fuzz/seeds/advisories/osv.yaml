id: GHSA-1
modified: 2020-01-01T00:00:00Z
aliases: [CVE-2020-0001]
details: Lark before 1.2 crashes.
affected:
  - package: {name: lark, ecosystem: npm}
    ranges: [{type: SEMVER, events: [{introduced: "0"}, {fixed: "1.2"}]}]
references: [{type: FIX, url: "https://example.org/a/b/commit/abcdef12"}]
