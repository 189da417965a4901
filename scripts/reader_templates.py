"""Synthetic reports from model-written templates and real product names."""

import random
from typing import Any, NamedTuple


class Name(NamedTuple):
    vendor: str
    product: str


# {i}, {f}, {l} and {e} are introduced, fixed, last affected and exact, and {c} is a commit.
RANGES = """{e}|v{e}|version {e}|version {e}|release {e}|(version {e})|firmware version {e}|
Ver.{e}|build {e}|before {f}|before version {f}|prior to {f}|versions prior to {f}|< {f}|
versions below {f}|versions earlier than {f}|older than {f}|in all versions before {f}|
versions lower than {f}|(all versions < V{f})|firmware versions prior to {f}|through {l}|up to {l}|
{l} and earlier|versions {l} and prior|{l} or older|version {l} and below|<= {l}|
up to and including {l}|Ver.{l} and earlier|{l} and all previous releases|{i} through {l}|
versions {i} to {l}|from {i} to {l}|between {i} and {l}|{i} - {l}|from {i} before {f}|
{i} before {f}|
>= {i}, < {f}|starting from {i} and prior to {f}|{i} up to but not including {f}|
commit {c}|before commit {c}"""

# {P} is a product with its versions, {N} a product, {S} the same without its vendor, {R} versions,
# and {X} a fixed version. {L} and {B} list several {P}, {F} several fixes, and {M} several {N}.
REPORTS = """{Flaw} in {P} {impact}.|{Flaw} in {part} in {P} {impact}.|{Flaw} in {L} {impact}.|
{Flaw} exists in {P}. {Aside}|{Flaw} has been found in {P}, which {impact}.|
{Flaw} in {part} of {P} {impact}. {Aside}|{Flaw} in {M} {R} {impact}.|{P} contains {flaw}. {Aside}|
{P} is vulnerable to {flaw} in {part}.|{L} are affected by {flaw}.|
{M} {R} have {flaw} that {impact}.|
{P} does not validate input to {part}, which {impact}.|{Flaw} in {N}, {R}. It {impact}.|
{Flaw} affecting {P}. This vulnerability {impact}.|{Flaw} in {N} affecting {R}, which {impact}.|
{Flaw} was found in {N}. It {impact}. This affects {R}.|{Flaw} in some {P} {impact}.|
{Flaw} in {N} {impact}. This issue affects {S}: {R}.|{Flaw} {impact}. Affected products: {L}.|
{Flaw} {impact}. {Aside} This issue affects {L}.|{Flaw} in {part} of {N} in {R} {impact}.|
{Flaw} {impact}. The following are affected:\n * {B}|In {P}, {flaw} in {part} {impact}.|
{Flaw} in {P} on {platform} {impact}.|{Flaw} in {P} running on {other} {impact}.|
{P}, when used with {other}, has {flaw}.|{P} bundles {other}, which has {flaw}.|
{Flaw} in {part} {impact}. This issue is fixed in {F}. {Aside}|
{N} has {flaw} in {part}. {Aside} It was resolved in version {X}.|
{N} is {kind}. {Flaw} in {part} {impact}. Version {X} corrects this.|
{N} is {kind}. In {R}, {flaw} {impact}. {Aside}|{Flaw} in {N} {impact}. Update to {S} {X} or later.|
There is {flaw} in {part} of {P}. {Aside}|An attacker can exploit {flaw} in {P} through {part}.|
{Flaw} was reported in {N} that {impact}. Affected versions: {R}.|
{N} provided by {vendor} has {flaw} in {R}.|{vendor} has fixed {flaw} in {P}. {Aside}|
{Flaw} in the {module} of the {N} {impact}. Versions affected are {R}.|The package {P} has {flaw}.|
The {N} {module} {impact}. Fixed in {X}.|{P} {module} has {flaw}, tracked as BUG-2041.|
{N} is {kind}, released under the Apache License 2.0. Its {module} has {flaw} in {R}.|
{Flaw} in {part} of {N} {impact}. {Aside}|{N}'s {module} has {flaw}, which {impact}.|
In {N}, {flaw} has been fixed. The log shows: [ 41.207713] r4:c0a2 at free_list+0x2c/0x90"""

WORDS = {
    "flaw": """a buffer overflow|an out-of-bounds read|use after free|SQL injection|a logic issue|
improper access control|a Cross-Site Scripting (XSS) vulnerability|an uncontrolled search path|
incorrect default permissions|a race condition|type confusion|a path traversal vulnerability|
a CWE-78 "OS Command Injection"|Missing Authentication for Critical Function|an integer overflow|
insufficient data validation|hard-coded credentials|a memory corruption issue""",
    "part": """the web interface|the Upload module|the installer|the REST API|Settings|Scheduler|
the PDF parser|the SNMP agent|login.php|the parse_header function|Media Player|the LDAP connector|
the Bluetooth stack|Password Manager|the IPv6 handler|the Admin Console|WebSocket|
the X11 backend""",
    "impact": """allows remote attackers to execute arbitrary code|may lead to denial of service|
may allow an authenticated user to gain privileges via local access|could expose user data|
allowed a remote attacker to read memory via a crafted HTML page|lets a user bypass 2FA|
enables an attacker to read files as SYSTEM|can crash the service on port 8080""",
    "aside": """||The CVSS 3.1 base score is 7.5.|Only systems with TLS 1.2 enabled are at risk.|
It was confirmed on {other}.|Exploitation requires {other}.|Versions before 0.2 are not affected.|
No workaround is known.|The vendor was told on 2021-03-04.|An app may be able to read user data.""",
    "other": """Windows 10|Ubuntu 22.04|PHP 7.4|Java 11|Python 3.9 or later|OpenSSL 1.1.1|
Android 12|
Node.js before 16.4|MySQL 5.7|zlib 1.2.11|Internet Explorer 11|glibc 2.31 and earlier""",
    "module": """login form|backup agent|template engine|update service|
Audit Log component|XML module|
storage backend|firmware upload endpoint""",
    "platform": "Windows|Linux|Android|macOS|Mac|iOS|Windows and Linux",
    "kind": """a web framework|an open source chat server|a Rust library for JSON|
a Kubernetes operator""",
}


def choose_alternative(choices: str, rng: random.Random) -> str:
    return rng.choice(choices.replace("|\n", "|").split("|"))


def generate_version_pair(rng: random.Random) -> tuple[str, str]:
    """Returns two ascending versions with the same format."""
    pattern = choose_alternative(
        "{}.{}.{}|{}.{}.{}|{}.{}|{}.{}|{}.{}.{}.{}|{}{}{}0|20{:02}.{}|{}.{}.{}-rc1|R{}.{:02}|"
        "{}.0.{}{}.{}|20{:02}0{}1{}|{}.{}p{}|{}.{} SP{}|20{:02}-0{}-1{}|A{}B{}{}|{}u{}{}",
        rng,
    )
    major, minor = rng.randint(1, 24), rng.randint(1, 5)
    high = pattern.format(major, minor + rng.randint(1, 4), rng.randint(1, 9), rng.randint(0, 300))
    return pattern.format(major, minor, 0, 0), high


class ReportSlots(dict[str, str]):
    """Generates each template slot on demand and records its gold labels in `affected`."""

    def __init__(self, names: list[Name], rng: random.Random) -> None:
        self.names, self.rng = names, rng
        self.affected: list[dict[str, Any]] = []

    def generate_name(self) -> str:
        vendor, product = self.rng.choice(self.names)
        if self.affected and self.rng.random() < 0.7:
            vendor = ""
        self.affected.append({"vendor": vendor, "product": product, "ranges": []})
        if vendor:
            vendor += choose_alternative("||||||||||(R)|®|'s", self.rng)
        suffix = choose_alternative(
            "|||||||||||| software| firmware| application| devices| library|™", self.rng
        )
        return f"{vendor} {product}{suffix}".strip()

    def generate_range(self, template: str = "") -> str:
        template = template or choose_alternative(RANGES, self.rng)
        low, high = generate_version_pair(self.rng)
        slots = {"introduced": low, "fixed": high, "last_affected": high, "exact": high}
        bounds = {role: text for role, text in slots.items() if f"{{{role[0]}}}" in template}
        commit = f"{self.rng.getrandbits(24):06x}a"
        if "{c}" in template:
            bounds = {"fixed" if "before" in template else "exact": commit}
        self.affected[-1]["ranges"].append(bounds)
        return template.format(c=commit, **{role[0]: text for role, text in slots.items()})

    def generate_ranges(self) -> str:
        template = choose_alternative(RANGES, self.rng)
        return self.format_list(
            [self.generate_range(template) for _ in range(self.rng.choice([1, 1, 1, 2, 3]))]
        )

    def format_list(self, items: list[str]) -> str:
        if len(items) == 1:
            return items[0]
        return ", ".join(items[:-1]) + choose_alternative(" and |, and |, ", self.rng) + items[-1]

    def generate_products(self, template: str) -> list[str]:
        return [
            f"{self.generate_name()} {self.generate_range(template)}"
            for _ in range(self.rng.randint(2, 4))
        ]

    def choose_vendor(self) -> str:
        self["vendor"] = self.rng.choice([name.vendor for name in self.names if name.vendor])
        return self["vendor"]

    def __missing__(self, slot: str) -> str:
        if slot.lower() in WORDS:
            text = choose_alternative(WORDS[slot.lower()], self.rng).format_map(self)
            return text if slot.islower() else text[:1].upper() + text[1:]
        return {
            "N": self.generate_name,
            "S": lambda: str(self.affected[-1]["product"]),
            "R": self.generate_ranges,
            "X": lambda: self.generate_range("{f}"),
            "P": lambda: f"{self.generate_name()} {self.generate_ranges()}",
            "L": lambda: self.format_list(
                self.generate_products(choose_alternative(RANGES, self.rng))
            ),
            "B": lambda: "\n * ".join(self.generate_products(choose_alternative(RANGES, self.rng))),
            "F": lambda: self.format_list(self.generate_products("{f}")),
            "M": lambda: self.format_list(
                [self.generate_name() for _ in range(self.rng.randint(2, 3))]
            ),
            "vendor": self.choose_vendor,
        }[slot]()


def generate_report(names: list[Name], rng: random.Random) -> tuple[str, list[dict[str, Any]]]:
    report = ReportSlots(names, rng)
    description = choose_alternative(REPORTS, rng).format_map(report).strip()
    if "vendor" in report:
        report.affected.append({**report.affected[0], "vendor": report["vendor"]})
    return description, report.affected
