# What the test runners share. CMake sets THRESHER_JDK (this machine's stock JDK), THRESHER_IMAGE, THRESHER_TARGET_JDK
# (what the image is made from), THRESHER_RECORDS, THRESHER_CC (which compiles C for the target) and, in a cross build,
# THRESHER_EMULATE (which runs a program of the target's). The tests of another JDK also get THRESHER_FIRST_JDK.
# shellcheck shell=bash

set -euo pipefail
unset CLASSPATH JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS

tests=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

release_of_jdk() {
  sed -nE 's/^JAVA_VERSION="([0-9]+).*/\1/p' "$THRESHER_JDK/release"
}

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() {
  echo "SKIPPED: $*" >&2
  exit 77
}

# Usage: holds FILE PATTERN
holds() {
  grep -qE -- "$2" "$1" || fail "no line of $1 matches '$2':"$'\n'"$(<"$1")"
}

lacks() {
  [[ -r $1 ]] || fail "$1 cannot be read"
  if grep -E -- "$2" "$1"; then fail "a line of $1 matches '$2'"; fi
}

# Usage: await FILE PATTERN
await() {
  until grep -qE -- "$2" "$1"; do sleep 0.02; done
}

hotspot() {
  "$THRESHER_JDK/bin/java" -XX:+IgnoreUnrecognizedVMOptions -XX:-UsePerfData "$@"
}

thresher() {
  "$THRESHER_IMAGE/bin/java" "$@"
}

on_target() {
  "${THRESHER_EMULATE:-env}" "$@"
}

target_hotspot() {
  on_target "$THRESHER_TARGET_JDK/bin/java" -XX:+IgnoreUnrecognizedVMOptions -XX:-UsePerfData "$@"
}

stock_javac() {
  "$THRESHER_JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "@$tests/runners/javac.options" "$@"
}

enter_empty_folder() {
  rm -rf "$1"
  mkdir -p "$1"
  cd "$1"
  export XDG_CACHE_HOME=$PWD/caches
}
