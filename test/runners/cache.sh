#!/bin/bash
# Usage: cache.sh CASE FOLDER
# The code cache, over several runs. CMake makes a test of each function named case_*.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

eager=(-Xbatch -XX:CompileThreshold=100 -XX:+SharkVerify -XX:+SharkPrintCache)
subjects=(-XX:-TieredCompilation '-XX:SharkCompileOnly=*::subject*')
some=('-XX:SharkCompileOnly=java.util.TreeMap::*,java.util.Comparable*,java.lang.Integer::*')

cache() {
  # The image of another JDK links to the first one, which has the command.
  "$THRESHER_IMAGE/lib/server/../../bin/thresher" cache "$@"
}

# Usage: expect CLASS ARGUMENTS...      Compiles it, unless it is there, and notes what HotSpot prints.
expect() {
  [[ -f $1.class ]] || stock_javac -d . "$tests/cache/$1.java"
  program=("$@")
  hotspot "$@" >expected </dev/null
}

# Usage: run FLAGS...      Runs that program, which must print the same. Leaves the cache's log in ./log.
run() {
  thresher "${eager[@]}" "$@" "${program[@]}" >out 2>err </dev/null || fail "exit status $?:"$'\n'"$(<err)"
  split_output
}

split_output() {
  sed -n '/^\[cache\] /p' out >log
  sed '/^\[cache\] /d' out | diff -u expected -
}

was_warm() {
  holds log ': used$'
  lacks log ': compiled: '
}

was_cold() {
  holds log ': compiled: '
  lacks log ': used$'
}

case_warm_run_needs_no_llvm() {
  expect Worker work
  run
  was_cold
  [[ $(stat -c %a "$XDG_CACHE_HOME/thresher") == 700 ]] || fail "others may read the cache"
  program+=(maps)
  for _ in 1 2 3 4 5 6; do
    rm -f maps
    run
    grep -q ': compiled: ' log || break
  done
  was_warm
  holds maps '\.shark$'
  lacks maps 'libLLVM|libthresher-llvm'
}

case_only_dependents_are_compiled_again() {
  local kind edit
  expect Dependents
  run "${subjects[@]}"
  (($(grep -c ': compiled: ' log) == 8)) || fail "not every subject was compiled:"$'\n'"$(<log)"
  run "${subjects[@]}"
  was_warm
  cp -a "$XDG_CACHE_HOME" first
  mkdir changed
  for kind in Callee Layout Constant Supertype Override Lambda Volatile; do
    edit=$(sed -n "s|.* // $kind: ||p" "$tests/cache/Dependents.java")
    sed "\\|// $kind: |$edit" "$tests/cache/Dependents.java" >changed/Dependents.java
    stock_javac -Xlint:-overrides -d . changed/Dependents.java
    expect Dependents
    rm -r "$XDG_CACHE_HOME"
    cp -a first "$XDG_CACHE_HOME"
    run "${subjects[@]}"
    diff -u <(echo "subject$kind") <(sed -nE 's/.*::(subject[A-Za-z]+) .*: compiled: .*/\1/p' log)
    holds log "subject$kind .*: not used: "
  done
}

case_classes_read_ahead_load_as_before() {
  local flags=(-Xbatch -XX:SharkCompileOnly=none -verbose:class -XX:ActiveProcessorCount=2)
  stock_javac -d . "$tests/launcher/Hello.java"
  thresher "${flags[@]}" Hello | cut -d ' ' -f 2- | sort >first
  cache stats >report
  holds report '^Entries: +1$'
  thresher "${flags[@]}" Hello | cut -d ' ' -f 2- | sort | diff -u first -

  # A patch still comes before what was read from the image.
  mkdir -p patch/java/lang
  "$THRESHER_JDK/bin/jimage" extract --dir image --include /java.base/java/lang/Shutdown.class "$THRESHER_JDK/lib/modules"
  mv image/java.base/java/lang/Shutdown.class patch/java/lang
  thresher "${flags[@]}" --patch-module java.base=patch Hello >out
  holds out 'java.lang.Shutdown source: .*patch'
}

case_entry_waits_for_its_class() {
  expect Worker late
  run "${subjects[@]}" -XX:CompileThreshold=1000
  run "${subjects[@]}" -XX:CompileThreshold=1000
  holds log 'subjectRare .*: not yet: '
  was_warm
}

case_values_of_one_run_are_not_folded() {
  expect Worker perRun
  run "${subjects[@]}"
  run "${subjects[@]}"
  holds log 'subjectPerRun .*: not used: a final field '
  run "${subjects[@]}"
  was_warm
}

case_class_of_another_loader() {
  expect Worker plugin plugin plugin
  run "${subjects[@]}"
  (($(grep -c ': compiled: ' log) == 1 && $(grep -c ': used$' log) == 2)) || fail "$(<log)"
}

case_other_program_and_other_options() {
  expect Dependents
  run "${subjects[@]}"
  run "${subjects[@]}" -cp .:elsewhere
  was_warm
  run "${subjects[@]}" -XX:-Inline
  was_cold
  run "${subjects[@]}" -XX:SharkCache=off
  [[ ! -s log ]] || fail "it is not off"
}

# For the image of another JDK. The class files and libjvm.so are the same.
case_releases_apart() {
  "$THRESHER_FIRST_JDK/bin/javac" -d . "$tests/cache/Dependents.java"
  expect Dependents
  "$THRESHER_FIRST_JDK/bin/java" "-XXaltjvm=$THRESHER_IMAGE/lib/server" "${eager[@]}" "${subjects[@]}" Dependents >out
  split_output
  was_cold
  run "${subjects[@]}"
  was_cold
  run "${subjects[@]}"
  was_warm
}

case_other_build() {
  expect Dependents
  run "${subjects[@]}"
  cp -rH "$THRESHER_IMAGE/lib/server" other
  run "${subjects[@]}" "-XXaltjvm=$PWD/other"
  was_warm
  # The build's name follows the first note that has a digest of 20 bytes.
  perl -0777 -pi -e 's/((?:\x14\0\0\0\x03\0\0\0|\0\0\0\x14\0\0\0\x03)GNU\0)..../$1else/s or die' other/libjvm.so
  run "${subjects[@]}" "-XXaltjvm=$PWD/other"
  was_cold
}

case_damage() {
  local pack size
  expect Worker work
  run "${some[@]}"
  cache verify >report
  holds report '^Sound entries: [1-9][0-9]*; damaged entries: 0; unreadable files: 0$'
  pack=$(echo "$XDG_CACHE_HOME"/thresher/*.shark)
  size=$(stat -c %s "$pack")
  yes | dd of="$pack" bs=$((size / 3)) seek=1 count=1 conv=notrunc iflag=fullblock status=none || true
  echo rubbish >"$XDG_CACHE_HOME/thresher/other.shark"
  if cache verify >report; then fail "it verifies"; fi
  holds report 'damaged entries: [1-9][0-9]*; unreadable files: 1$'
  run "${some[@]}"
  holds log ': not used: it is damaged$'
  holds log ': used$'
}

case_cut_short_while_mapped() {
  local feed pid
  expect Worker wait work
  run "${some[@]}"
  mkfifo input
  rm out
  thresher "${eager[@]}" "${some[@]}" "${program[@]}" >out <input &
  pid=$!
  exec {feed}>input
  until grep -qs '^waiting' out; do sleep 0.1; done
  truncate -s 0 "$XDG_CACHE_HOME"/thresher/*.shark
  exec {feed}>&-
  wait "$pid" || fail "exit status $?"
  split_output
  holds log ': compiled: '
}

case_no_room() {
  expect Dependents
  (ulimit -f 4 && run "${subjects[@]}")
  holds log 'new entries are not kept: File too large$'
  [[ -z $(ls -A "$XDG_CACHE_HOME/thresher") ]] || fail "something was left behind"
}

case_refused_directories() {
  expect Dependents
  run "${subjects[@]}" -XX:SharkCache=shared
  chmod o+w shared
  run "${subjects[@]}" -XX:SharkCache=shared
  was_cold
  holds err "^Thresher: warning: the code cache 'shared' is not used: another user could write to it"
  run "${subjects[@]}" -XX:SharkCache=expected
  holds err "^Thresher: warning: the code cache 'expected' is not used: Not a directory$"
}

case_system_cache_is_only_read() {
  expect Dependents
  HOME=$PWD run "${subjects[@]}" '-XX:SharkCache=~/for all/users/'
  cp -a 'for all' before
  run "${subjects[@]}" '-XX:SharkSystemCache=for all/users'
  was_warm
  diff -r before 'for all'
}

case_size_and_commands() {
  cache stats >report
  holds report '^Entries: +0$'
  expect Worker work
  run -XX:SharkCacheSize=64k
  cache stats >report
  holds report '^Entries: +[1-9]'
  (($(sed -n 's/^Bytes: *//p' report) <= 65536)) || fail "$(<report)"
  touch "$XDG_CACHE_HOME/thresher/notes.txt"
  cache clear
  [[ $(ls "$XDG_CACHE_HOME/thresher") == notes.txt ]] || fail "it removes too much or too little"
  if cache stats missing 2>err; then fail "a missing directory passes"; fi
  holds err 'No such file or directory'
}

# Each has other options or another class path, so that all write, and the small limit keeps them merging and evicting.
case_sixteen_at_once_and_some_killed() {
  local i pids=()
  expect Worker work late plugin
  for i in {0..15}; do
    "$THRESHER_IMAGE/bin/java" -Xbatch "${some[@]}" -XX:CompileThreshold=$((500 + i % 4)) -XX:SharkCacheSize=300k \
      -cp ".:$i" "${program[@]}" >"out$i" &
    pids+=($!)
  done
  for i in 12 13 14 15; do
    wait "${pids[i - 12]}" || fail "VM $((i - 12)) failed"
    kill -KILL "${pids[i]}" 2>/dev/null || true
  done
  for i in {4..11}; do wait "${pids[i]}" || fail "VM $i failed"; done
  wait
  for i in {0..11}; do diff -u expected "out$i"; done
  cache verify >report
  holds report '^Sound entries: [1-9]'
}

enter_empty_folder "$2"
"case_$1"
