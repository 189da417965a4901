"""Plans a review: the functions to read within a line budget, and an HTML report.

usage: reviewer.py PATH LINES REPORT.html
"""

import sys
from collections import Counter

import vulnlore

path, budget, report = sys.argv[1:]

lines_by_file: Counter[str] = Counter()
for function in vulnlore.scan(path, budget=int(budget)):
    lines_by_file[function["path"]] += function["end_line"] - function["start_line"] + 1
    print("{path}:{start_line} {name}:".format_map(function), "; ".join(function["reasons"]))

print(f"\n{lines_by_file.total()} lines to read, most of them in:")
for file, lines in lines_by_file.most_common(3):
    print(f"{lines:6} {file}")

vulnlore.scan(path, format="html", output=report)
