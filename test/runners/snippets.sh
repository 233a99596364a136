#!/bin/bash
# Usage: snippets.sh STEP FOLDER TEST [ARGUMENTS...]
# Takes one step, a function named step_*, with the programs in test/snippets. They check themselves, since HotSpot
# cannot run them, and exit with 77 on a processor that cannot either. Their classes are in FOLDER.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

jar=$THRESHER_IMAGE/lib/server/thresher-snippets.jar
classes=$2/classes

# Usage: run JAVA-ARGUMENTS...      Leaves the two streams in ./out and ./err.
run() {
  local status=0
  thresher -XX:+EnableCodeSnippets -XX:+SharkVerify \
    --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED -cp "$jar:$classes" "$@" >out 2>err </dev/null || status=$?
  cat err >&2
  ((status == 0)) || exit "$status"
}

step_compile() {
  rm -rf "$classes"
  stock_javac -cp "$jar" -sourcepath "$tests/java" -d "$classes" "$tests"/snippets/*.java
}

# A warning would mean that a method or a snippet was not compiled.
step_run() {
  run "$@"
  [[ ! -s err ]] || fail "it wrote to standard error"
}

# Usage: step_match FILECHECK PREFIX FLAGS...
step_match() {
  step_run -Xbatch -XX:-TieredCompilation '-XX:SharkCompileOnly=*::subject*' "${@:3}" Generated
  "$1" --check-prefix "$2" --input-file out "$tests/snippets/Generated.java"
}

step_mistakes() {
  run "$@" Mistakes
  [[ ! -s out ]] || fail "LLVM wrote to standard output: $(<out)"
  lacks err 'stays interpreted|LLVM ERROR'
  if [[ $(uname -m) == x86_64 && -z ${THRESHER_EMULATE-} ]]; then
    holds err '^Thresher: warning: Mistakes::subjectBoth does not inline its snippets: .*\.error'
  fi
}

# Usage: refuses PATTERN JAVA-COMMAND...
refuses() {
  if "${@:2}" -cp "$jar:$classes" Cached 2>err; then fail "it runs: ${*:2}"; fi
  holds err "UnsupportedOperationException: $1"
}

step_unavailable() {
  refuses '.* they need -XX:\+EnableCodeSnippets$' thresher
  refuses 'code snippets need the Thresher VM .* this is OpenJDK' hotspot -XX:+EnableCodeSnippets
  mkdir alone
  cp "$THRESHER_IMAGE/lib/server/"lib{jvm,thresher-gc}.so alone
  refuses 'code snippets need LLVM: .*libthresher-llvm' thresher "-XXaltjvm=$PWD/alone" -XX:+EnableCodeSnippets -Xint
}

step_module() {
  step_run "$@" -cp "$classes" --module-path "$jar" --add-modules thresher.snippets Cached
  holds out '^Long2\[l0=9, l1=13\] '
}

step_cache() {
  local step
  local -A results=([add]='Long2[l0=9, l1=13] 9 Long2[l0=5, l1=7]' [mul]='Long2[l0=16, l1=81] 16 Long2[l0=4, l1=9]')
  # Each is an instruction, and what must become of the method that inlines it.
  for step in add:compiled add:used mul:compiled mul:used add:used; do
    step_run "$@" -XX:+SharkPrintCache "-Dstep=${step%:*}" Cached
    diff -u <(echo "${results[${step%:*}]}") <(grep -v '^\[cache\] ' out)
    diff -u <(echo "${step#*:}") <(sed -nE 's/^\[cache\] Cached::subject \(optimised\): (compiled|used).*/\1/p' out)
  done
}

enter_empty_folder "$2/$3"
"step_$1" "${@:4}"
