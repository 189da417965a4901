# shellcheck shell=bash
# Installs all components. Each output of the recipe then selects its own files.
set -euo pipefail

CONDA_PREFIX=$PREFIX cmake --preset release -DCMAKE_C_COMPILER="$CC" -DCMAKE_CXX_COMPILER="$CXX" \
  -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF -DCMAKE_INSTALL_PREFIX="$PREFIX" \
  -DVULNLORE_PYTHON=ON -DVULNLORE_PYTHON_DIR="${SP_DIR#"$PREFIX/"}/vulnlore"
cmake --build build/release
cmake --install build/release
cmake --install build/release --component python
