# What the scripts share: where the tree is, and how to build it. Sourcing this installs the packages the build needs.
# Set-up talks on standard error and reads no input, which both belong to the program that the user runs.
# shellcheck shell=bash

set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
targets=$root/cmake/targets.txt
architecture=$(dpkg --print-architecture 2>/dev/null) || true

# Usage: fact ARCH COLUMN
fact() {
  awk -v name="$1" -v title="$2" '$2 == "name" { for (i = 2; i <= NF; i++) if ($i == title) column = i - 1 }
    $1 == name { print $column }' "$targets"
}

is_debian_12() {
  grep -qsx VERSION_CODENAME=bookworm /etc/os-release
}

# The newest LLVM that is installed with its compiler, or else the newest that Debian has for this machine.
choose_llvm() {
  local version
  for version in 22 21 20 19; do
    if [[ -x /usr/bin/clang-$version && -d /usr/include/llvm-$version ]]; then
      echo "$version"
      return
    fi
  done
  version=$(fact "$architecture" LLVM)
  echo "${version:-19}"
}

# The oldest JDK that is installed, as CMake chooses, or else Debian's default.
choose_release() {
  local version
  for version in 17 21 25; do
    if [[ -f /usr/lib/jvm/java-$version-openjdk-$architecture/include/jni.h ]]; then
      echo "$version"
      return
    fi
  done
  if is_debian_12; then echo 17; else echo 21; fi
}

llvm=$(choose_llvm)
host_release=$(choose_release)
if is_debian_12; then catch2=catch2; else catch2=libcatch2-dev; fi
tree=$root/build
configuration=(--preset default "-DCMAKE_C_COMPILER=clang-$llvm" "-DCMAKE_CXX_COMPILER=clang++-$llvm")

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
  if [[ ! $tree/build.ninja -nt $root/CMakePresets.json ]]; then
    cmake -S "$root" "${configuration[@]}"
  fi
}

run_ninja() {
  configure
  ninja -C "$tree" "$@" | sed -uE '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d'
}

# Builds the given targets, or all. Says nothing when there is nothing to do.
build() {
  exclusively run_ninja "$@"
}

install_packages "$catch2" ccache "clang-$llvm" cmake libcereal-dev libcli11-dev libdeflate-dev libffi-dev libfmt-dev \
  libgc-dev libgcrypt20-dev libgmp-dev libhiredis-dev libkainjow-mustache-dev libssl-dev "lld-$llvm" \
  "llvm-$llvm-dev" "llvm-$llvm-tools" nettle-dev ninja-build nlohmann-json3-dev \
  "openjdk-$host_release-jdk-headless" pkg-config python3-pytest
[[ $architecture != amd64 ]] || install_packages libipsec-mb-dev
