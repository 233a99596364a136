# What the test runners share. CMake sets THRESHER_JDK (the stock JDK) and THRESHER_IMAGE.
# shellcheck shell=bash

set -euo pipefail
unset CLASSPATH JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS

tests=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

hotspot() {
  "$THRESHER_JDK/bin/java" -XX:+IgnoreUnrecognizedVMOptions -XX:-UsePerfData "$@"
}

thresher() {
  "$THRESHER_IMAGE/bin/java" "$@"
}

stock_javac() {
  "$THRESHER_JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "@$tests/runners/javac.options" "$@"
}

enter_empty_folder() {
  rm -rf "$1"
  mkdir -p "$1"
  cd "$1"
}
