#!/bin/bash
# Usage: tools.sh CASE FOLDER
# The sampler, gdb, and the JDK's tools, on a running Thresher. CMake makes a test of each function named case_*.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

compile() {
  stock_javac -d . "$tests/tools/$1.java"
}

# Usage: mostly FILE STACK      At least half of the samples in Busy have that stack.
mostly() {
  awk -v stack="$2" '/^Busy::main/ { all += $NF } $1 == stack { found += $NF }
    END { exit !(all >= 10 && 2 * found >= all) }' "$1" || fail "few samples are $2 in:"$'\n'"$(<"$1")"
}

case_stacks_interpreted() {
  compile Busy
  thresher -Xint '-XX:SampleStacks=stacks of %p' Busy 1500 >out
  mv 'stacks of '[1-9]* stacks
  mostly stacks 'Busy::main;Busy::outer;Busy::inner'
  if grep -vE '^[^;]+(;[^;]+)* [1-9][0-9]*$' stacks; then fail "a line is malformed"; fi
}

# Optimised, inner has no frame, and is known only by the program counter.
case_stacks_compiled() {
  compile Busy
  local flags=(-Xbatch -XX:-TieredCompilation '-XX:SharkCompileOnly=Busy::*')
  thresher "${flags[@]}" -XX:-Inline -XX:SampleStacks=stacks -XX:SampleLog=log Busy 8000 >out
  mostly stacks 'Busy::main;Busy::outer;Busy::inner'
  holds log '^[0-9]+ code optimised Busy::inner$'
  holds log '^[0-9]+ sample optimised Busy::inner$'
  holds log '^[0-9]+ deoptimisation zero Busy::guess$'
  holds log '^[0-9]+ sample compilers -$'
}

case_stacks_unwritable() {
  if thresher -XX:SampleStacks=absent/stacks -version 2>err; then fail "it runs"; fi
  diff err - <<<'Thresher: cannot write absent/stacks: No such file or directory'
}

case_frame_pointer() {
  compile Deep
  local flags=(-Xcomp -XX:SharkCompileOnly=Deep::outer -XX:SharkPrintLLVM=Deep::outer -XX:SharkCache=off)
  thresher "${flags[@]}" -XX:+PreserveFramePointer Deep >with
  thresher "${flags[@]}" Deep >without
  holds with '"frame-pointer"="all"'
  lacks without frame-pointer
}

# The second time, the code comes from the cache.
case_gdb() {
  compile Deep
  local round
  for round in first second; do
    gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break JVM_Halt' \
      -ex run -ex backtrace -ex 'info sharedlibrary' -ex continue \
      --args "$THRESHER_IMAGE/bin/java" -XX:+SharkGdb -Xcomp '-XX:SharkCompileOnly=Deep::*' Deep >"$round" 2>&1
    diff <(grep '^#' "$round" | grep -oE 'Deep::[a-z]+|start_thread') \
      <(printf '%s\n' Deep::inner Deep::outer Deep::main start_thread) || fail "$(<"$round")"
  done
  holds first libLLVM
  lacks second libLLVM
}

# Usage: start_idle COMMAND...      Sets $vm. What is written to descriptor 3 is its input.
start_idle() {
  compile Idle
  rm -f input
  mkfifo input
  : >out
  "$@" Idle one two <input >out &
  vm=$!
  exec 3>input
  await out ready
}

stop_idle() {
  exec 3>&-
  wait "$vm"
}

stock() {
  "$THRESHER_JDK/bin/$1" -J-XX:TieredStopAtLevel=1 "${@:2}"
}

case_jps() {
  start_idle "$THRESHER_IMAGE/bin/java" -Xmx40m
  stock jps -mv >listed
  holds listed "^$vm Idle one two -Xmx40m$"
  local file
  file=/tmp/hsperfdata_$(id -un)/$vm
  [[ $(stat -c %a "$file") == 600 ]] || fail "others can read $file"
  stop_idle
  [[ ! -e $file ]] || fail "$file is left"

  start_idle "$THRESHER_IMAGE/bin/java"
  kill -KILL "$vm"
  stop_idle || true
  local killed=$vm
  start_idle "$THRESHER_IMAGE/bin/java"
  until [[ -e ${file%/*}/$vm ]]; do sleep 0.02; done
  [[ ! -e ${file%/*}/$killed ]] || fail "a killed VM's file is left"
  stop_idle

  start_idle "$THRESHER_IMAGE/bin/java" -XX:-UsePerfData
  kill -QUIT "$vm" # the thread that answers would have written the file first
  await out 'Full thread dump'
  [[ ! -e ${file%/*}/$vm ]] || fail "-XX:-UsePerfData is ignored"
  stop_idle
}

case_jps_sees_thresher() {
  start_idle "$THRESHER_IMAGE/bin/java" -Xmx40m
  "$THRESHER_IMAGE/bin/jps" -mv >listed
  holds listed "^$vm Idle one two -Xmx40m$"
  stop_idle
}

case_jps_sees_hotspot() {
  start_idle "$THRESHER_JDK/bin/java"
  "$THRESHER_IMAGE/bin/jps" -m >listed
  holds listed "^$vm Idle one two$"
  stop_idle
}

case_jcmd() {
  start_idle "$THRESHER_IMAGE/bin/java" -Xmx40m -XX:-Inline -Dcolour=green
  echo >&3
  await out kept
  printf '%s\n' GC.run VM.version VM.flags 'VM.flags -all' VM.system_properties VM.command_line VM.uptime help \
    'Thread.print -l' >commands
  stock jcmd "$vm" -f commands >answer
  holds answer '^Thresher .*VM version [0-9]'
  holds answer '^JDK 17'
  holds answer '^-XX:-Inline -XX:MaxHeapSize=41943040 $'
  holds answer ' bool TieredCompilation += true'
  holds answer '^colour=green$'
  holds answer '^java_command: Idle one two$'
  holds answer '^[0-9]+\.[0-9]{3} s$'
  holds answer '^GC.class_histogram$'
  holds answer 'at Idle.main\(Idle.java:[0-9]+\)'
  echo >&3
  await out collected

  # A stale word may keep a few more.
  "$THRESHER_IMAGE/bin/jcmd" "$vm" GC.class_histogram >answer
  holds answer '^ +[0-9]+: +12[3-9][0-9] +[0-9]+  Idle[$]Marker$'
  holds answer ' java.lang.String \(java.base@17'
  diff <(awk '$1 ~ /^[0-9]+:$/ && NF > 1 { objects += $2; bytes += $3 } END { print "Total", objects, bytes }' answer) \
    <(tail -n 1 answer | xargs)

  local wrong
  for wrong in GC.heap_dump 'GC.run now' "help $(printf '%05000d' 0)"; do
    if stock jcmd "$vm" "$wrong" >answer 2>err; then fail "$wrong succeeds"; fi
    holds err "no diagnostic command 'GC.heap_dump'|has no argument 'now'|over 4096 bytes"
  done
  [[ $(stat -c %a "/tmp/.java_pid$vm") == 600 ]] || fail "others can use the socket"
  lacks out 'thread dump'
  stop_idle
  [[ ! -e /tmp/.java_pid$vm ]] || fail "the socket is left"
}

case_jstack() {
  local flag
  for flag in -Xmixed -Xrs; do
    start_idle "$THRESHER_IMAGE/bin/java" "$flag"
    stock jstack "$vm" >answer
    holds answer '^"main" #1 '
    holds answer 'at Idle.main\(Idle.java:[0-9]+\)'
    if [[ $flag == -Xmixed ]]; then
      rm "/tmp/.java_pid$vm"
      stock jmap -histo "$vm" >answer
      holds answer 'Idle[$]Marker$'
    fi
    stop_idle
  done
}

case_attach_disabled() {
  start_idle "$THRESHER_IMAGE/bin/java" -XX:+DisableAttachMechanism
  if stock jstack "$vm" >answer 2>err; then fail "jstack succeeds"; fi
  holds err 'does not support the attach mechanism'
  touch ".attach_pid$vm"
  kill -QUIT "$vm"
  await out 'thread dump'
  [[ ! -e /tmp/.java_pid$vm ]] || fail "it listens"
  stop_idle
}

# Only root gets as far as another user's socket.
case_attach_by_another() {
  ((EUID == 0)) || skip "only root can run a VM as another user"
  local nobody=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  "${nobody[@]}" test -r "$THRESHER_IMAGE/lib/server/libjvm.so" || skip "no other user can read the build"
  "${nobody[@]}" test -r "$THRESHER_TARGET_JDK/release" || skip "no other user can read the target's JDK"
  start_idle "${nobody[@]}" "$THRESHER_IMAGE/bin/java" -Xint
  if stock jcmd "$vm" VM.version >answer 2>err; then fail "root is answered"; fi
  holds err 'answers only the user that it runs as'
  "${nobody[@]}" "$THRESHER_JDK/bin/jcmd" "$vm" VM.version >answer
  holds answer '^Thresher'
  stop_idle
}

enter_empty_folder "$2"
"case_$1"
