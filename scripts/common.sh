# What the scripts share: where the tree is, and how to build it. Sourcing this installs the packages the build needs.
# Set-up talks on standard error and reads no input, which both belong to the program that the user runs.
# shellcheck shell=bash

set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# Runs a command while no other script of this tree is installing or building. The lock is not passed on, so that a
# daemon that the command starts cannot keep it.
exclusively() {
  local lock
  {
    flock "$lock"
    "$@" {lock}<&-
  } {lock}<"$root/scripts" </dev/null >&2
  exec {lock}<&-
}

install_missing() {
  local installed package missing=() sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: install the equivalents of $*, and use cmake --preset default."
    return 1
  fi
  # dpkg-query fails on a package that it has never heard of, which is then simply missing.
  installed=$(dpkg-query --show --showformat='<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *"<$package installed>"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing the missing Debian packages: ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq || echo "Some package lists could not be updated: trying with those at hand."
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

install_packages() {
  exclusively install_missing "$@"
}

configure() {
  if [[ ! $root/build/build.ninja -nt $root/CMakePresets.json ]]; then
    cmake -S "$root" --preset default
  fi
}

run_ninja() {
  configure
  ninja -C "$root/build" "$@" | sed -uE '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d'
}

# Builds the given targets, or all. Says nothing when there is nothing to do.
build() {
  exclusively run_ninja "$@"
}

install_packages catch2 ccache clang-22 cmake libffi-dev libfmt-dev libgc-dev lld-22 llvm-22-dev llvm-22-tools \
  ninja-build openjdk-17-jdk-headless pkg-config
