"""Copies the licences of an environment's conda packages.

usage: licences.py ENVIRONMENT OUTPUT_DIRECTORY PACKAGE...
"""

import json
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

type Package = dict[str, Any]


def read_packages(environment: Path) -> dict[str, Package]:
    records = (json.loads(file.read_text()) for file in environment.glob("conda-meta/*.json"))
    return {record["name"]: record for record in records}


def unpack_package(package: Package, scratch: Path) -> Path:
    """Licences exist only in the package cache. Downloads `package` if the cache was cleared."""
    cached = Path(package.get("extracted_package_dir", scratch))
    if (cached / "info").is_dir():
        return cached
    urllib.request.urlretrieve(package["url"], scratch / "package")
    for pattern in ("package", "info-*.tar.zst", "pkg-*.tar.zst"):
        for archive in scratch.glob(pattern):
            subprocess.run(["cmake", "-E", "tar", "xf", archive], cwd=scratch, check=True)
    return scratch


def copy_licence(package: Package, output_directory: Path) -> None:
    package_directory = output_directory / package["name"]
    package_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        root = unpack_package(package, Path(scratch))
        for texts in (root / "info/licenses", root / "share/licenses"):
            if texts.is_dir():
                shutil.copytree(texts, package_directory, dirs_exist_ok=True)
    (package_directory / "ABOUT").write_text(
        f"{package['name']} {package['version']}, conda-forge's build {package['build']}\n"
        f"Licence: {package['license']}\n"
        "Its conda package has the recipe, which names the source code, in info/recipe.\n"
    )


def main() -> None:
    environment, output_directory, *names = sys.argv[1:]
    packages = read_packages(Path(environment))
    for name in names:
        copy_licence(packages[name], Path(output_directory))


if __name__ == "__main__":
    main()
