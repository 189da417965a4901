"""Drafts OSV records from the high-confidence extractions, and queues the rest.

usage: curator.py DRAFTS.jsonl ADVISORY...
"""

import sys

import vulnlore

drafts, *advisories = sys.argv[1:]

confident = []
for extraction in vulnlore.read(advisories, min_confidence=0.8):
    if extraction["affected"] and all(entry["ranges"] for entry in extraction["affected"]):
        confident.append({"id": extraction["id"], "description": extraction["description"]})
    else:
        print(f"{extraction['id']}: needs manual review")

if confident:
    vulnlore.read(confident, format="osv", output=drafts)

for row in vulnlore.check(advisories):
    if row["verdict"] not in ("agreement", "cant_tell"):
        print("{id}: {verdict}: the record has {recorded}, and its prose {said}".format_map(row))
