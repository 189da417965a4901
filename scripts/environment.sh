# shellcheck shell=bash disable=SC2030,SC2031
# Sourced by the other scripts: installs the pinned environment and builds inside it.
# All downloads go to VULNLORE_HOME, outside the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export VULNLORE_HOME=${VULNLORE_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/vulnlore}
prefix=$VULNLORE_HOME/env

use_micromamba() {
  PATH=$PATH:$VULNLORE_HOME/bin
  command -v micromamba >/dev/null && return
  echo "Installing micromamba into $VULNLORE_HOME/bin" >&2
  curl -fsSL https://micro.mamba.pm/api/micromamba/linux-64/latest |
    tar -xj -C "$VULNLORE_HOME" bin/micromamba
}

# get_layer_stamp NAME: prints the path of the file that marks this env/NAME.yml as installed.
get_layer_stamp() {
  echo "$prefix/.vulnlore-$1-$(grep -v '^ *#' "$root/env/$1.yml" | sha256sum | cut -c1-16)"
}

# install_layer NAME: adds env/NAME.yml to the environment. A changed base layer recreates the
# environment, because packages that it no longer lists would constrain the solver.
install_layer() (
  stamp=$(get_layer_stamp "$1")
  [[ -e $stamp ]] && exit
  mkdir -p "$VULNLORE_HOME"
  exec 9>"$VULNLORE_HOME/install.lock"
  flock 9
  [[ -e $stamp ]] && exit
  use_micromamba
  subcommand=install
  if [[ $1 == base ]]; then
    subcommand=create
    rm -rf "$prefix"
  fi
  echo "Installing the $1 environment into $prefix" >&2
  micromamba "$subcommand" --yes --quiet --no-rc --prefix "$prefix" --file "$root/env/$1.yml" >&2
  touch "$stamp"
)

# use_environment [LAYER...]: installs the base layer and each LAYER, and puts them first on PATH.
use_environment() {
  local layer
  for layer in base "$@"; do install_layer "$layer"; done
  export PATH=$prefix/bin:$PATH CONDA_PREFIX=$prefix
  export CCACHE_DIR=$VULNLORE_HOME/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  # Required for ccache to cache the tests, which use a precompiled header.
  export CCACHE_SLOPPINESS=pch_defines,time_macros
  export VULNLORE_GRAMMARS_DIR=${VULNLORE_GRAMMARS_DIR:-$VULNLORE_HOME/grammars}
}

# install_requirements FILE DIRECTORY: makes DIRECTORY a virtual environment with FILE's packages.
install_requirements() {
  local stamp=$2/installed.txt
  cmp -s "$1" "$stamp" && [[ $stamp -nt $(get_layer_stamp base) ]] && return
  python -m venv --clear "$2"
  "$2/bin/pip" install --quiet --requirement "$1" >&2
  cp "$1" "$stamp"
}

# build_target PRESET TARGET [CMAKE_OPTION...]: prints nothing if TARGET is up to date. Writes only
# to standard error, because standard output carries vulnlore's results.
build_target() (
  preset=$1 target=$2
  shift 2
  cd "$root" || exit
  directory=build/$preset
  mkdir -p "$directory"
  exec 9>"$directory/build.lock" >&2
  flock 9
  # CMake's cache remembers the compiler and the libraries of a replaced environment.
  [[ $directory/configure.log -nt $(get_layer_stamp base) ]] || set -- --fresh "$@"
  if [[ $# -gt 0 || ! -e $directory/build.ninja ]]; then
    cmake --preset "$preset" "$@" >"$directory/configure.log" 2>&1 ||
      { cat "$directory/configure.log" && exit 1; }
  fi
  ninja -C "$directory" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$target" |
    sed -uE '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d'
)

# validate_choices "CHOICE..." ARGUMENT...: exits with status 2 if an ARGUMENT is not a CHOICE.
validate_choices() {
  local argument
  for argument in "${@:2}"; do
    [[ " $1 " == *" $argument "* ]] ||
      { echo "error: expected one of: $1; got '$argument'" >&2 && exit 2; }
  done
}
