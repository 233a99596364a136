#!/bin/bash
# Usage: server.sh CASE FOLDER [THRESHER-COMMAND]
# VMs and workers around a real redis-server, which each case starts on loopback. The workers are this machine's, also
# in a cross build. CMake makes a test of each function named case_*.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

command=${3-$THRESHER_IMAGE/bin/thresher}
unset REDISCLI_AUTH
started=()
trap 'kill -KILL "${started[@]}" 2>/dev/null || true' EXIT
# With these, Paced is three compilations, each at a known moment.
paced=(-Xbatch -XX:-TieredCompilation '-XX:SharkCompileOnly=Paced::first,Paced::second,Paced::third')

# Usage: eventually COMMAND...
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || fail "never true: $*"
    sleep 0.05
  done
}

# Usage: has_lines COUNT PATTERN FILE
has_lines() {
  (($(grep -cE -- "$2" "$3") == $1))
}

redis() {
  redis-cli -h 127.0.0.1 -p "$port" "$@"
}

# Usage: answers VALUE REDIS-COMMAND...
answers() {
  [[ $(redis "${@:2}") == "$1" ]]
}

is_ready_or_gone() {
  grep -q 'Ready to accept' redis.log || ! kill -0 "$redis_pid" 2>/dev/null
}

# Usage: launch_redis OPTIONS...      Fails if the port is taken.
launch_redis() {
  : >redis.log
  redis-server --bind 127.0.0.1 --port "$port" --save '' --dir "$PWD" "$@" >redis.log &
  redis_pid=$!
  started+=("$redis_pid")
  eventually is_ready_or_gone
  grep -q 'Ready to accept' redis.log
}

start_redis() {
  for _ in {1..20}; do
    port=$((10000 + SRANDOM % 20000))
    url=redis://127.0.0.1:$port
    if launch_redis "$@"; then return; fi
  done
  fail "redis-server does not start:"$'\n'"$(<redis.log)"
}

stop() {
  kill -KILL "$1"
  wait "$1" 2>/dev/null || true
}

# Usage: start_worker [JOBS]
start_worker() {
  : >worker.log
  "$command" worker --verbose --jobs "${1:-1}" "$url" 2>worker.log &
  worker_pid=$!
  started+=("$worker_pid")
  eventually test -s worker.log
  holds worker.log serving
  prefix=$(grep -oE 'thresher:[0-9a-f]+:' worker.log)
}

is_unattended() {
  ! redis CLIENT LIST TYPE normal | grep -qv 'cmd=client'
}

# Leaves the stream as workers make it, and their sign of life, with nobody to take a request.
pretend_worker() {
  start_worker
  stop "$worker_pid"
  eventually is_unattended
  redis SET "${prefix}alive" nobody >/dev/null
}

# Usage: start_vm NAME JAVA-ARGUMENTS...      Its input is ./NAME.in if there is one. It has no cache unless told to.
start_vm() {
  local input=/dev/null
  [[ ! -e $1.in ]] || input=$1.in
  "$THRESHER_IMAGE/bin/java" -XX:SharkCache=off "-XX:SharkServer=$url" -XX:SharkServerTimeout=120000 \
    -XX:+SharkVerify -XX:-OmitStackTraceInFastThrow "${@:2}" <"$input" >"$1.out" 2>"$1.err" &
  vm_pid=$!
  started+=("$vm_pid")
}

# Usage: start_paced NAME OPTIONS...      It stops after the first phase. Descriptor 4 is its input.
start_paced() {
  mkfifo "$1.in"
  : >"$1.out"
  start_vm "$@" Paced
  exec 4>"$1.in"
  eventually grep -q 'phase 0' "$1.out"
}

# Usage: finish NAME [WARNING]      The VM must have printed ./expected, and either nothing else or that one warning.
finish() {
  wait "$vm_pid" || fail "$1 exits with $?:"$'\n'"$(<"$1.err")"
  diff expected <(grep -vE 'Paced::' "$1.out")
  (($(wc -l <"$1.err") == $# - 1)) || fail "$1 says:"$'\n'"$(<"$1.err")"
  (($# == 1)) || holds "$1.err" "^Thresher: warning: .*$2"
}

run_paced() {
  start_vm "$1" "${paced[@]}" "${@:2}" Paced
}

# Usage: compiled_here NAME WARNING OPTIONS...
compiled_here() {
  run_paced "$1" -XX:+PrintCompilation "${@:3}"
  finish "$1" "$2"
  if ! has_lines 3 Paced:: "$1.out" || grep -q SKIPPED "$1.out"; then fail "not compiled:"$'\n'"$(<"$1.out")"; fi
}

worker_compiled() {
  has_lines "$1" ': compiled ' worker.log || fail "not $1 compilations:"$'\n'"$(<worker.log)"
}

# Sets `bare` to the option that chooses a VM with no back end.
remove_backend() {
  mkdir bare
  find "$THRESHER_IMAGE/lib/server/" -mindepth 1 -maxdepth 1 ! -name libthresher-llvm.so -exec cp -rL -t bare {} +
  bare=-XXaltjvm=$PWD/bare
}

is_blocking() {
  (($(redis CLIENT LIST | grep -c 'flags=b.* cmd=xread ') == $1))
}

case_without_llvm() {
  local program
  start_redis
  start_worker
  remove_backend
  stock_javac -sourcepath "$tests/java" -d . "$tests"/java/{FloatBytecodes,IntegerBytecodes,RebuiltValues,Switches}.java
  for program in FloatBytecodes IntegerBytecodes RebuiltValues Switches; do
    hotspot -Xint -XX:-OmitStackTraceInFastThrow "$program" >expected
    start_vm "$program" "$bare" -Xbatch -XX:CompileThreshold=100 "$program"
    finish "$program"
    holds worker.log "compiled \"$program"
  done
}

case_llvm_stays_closed() {
  start_redis
  start_worker
  start_paced vm "${paced[@]}"
  holds "/proc/$vm_pid/maps" libthresher-remote
  lacks "/proc/$vm_pid/maps" libLLVM
  exec 4>&-
  finish vm
  worker_compiled 3
}

case_compiled_once() {
  local name
  local -A pids
  start_redis
  pretend_worker
  for name in a b c; do
    run_paced "$name"
    pids[$name]=$vm_pid
  done
  eventually is_blocking 3
  answers 1 XLEN "${prefix}requests" || fail "the request is queued more than once"
  start_worker 2
  for name in a b c; do
    vm_pid=${pids[$name]}
    finish "$name"
  done
  run_paced later
  finish later
  worker_compiled 3
  answers 0 XLEN "${prefix}requests" || fail "finished requests stay in the stream"
}

# Usage: abandon_request DELIVERIES      A worker takes the first request, and is never heard of again.
abandon_request() {
  local entry
  start_redis
  pretend_worker
  run_paced vm
  eventually answers 1 XLEN "${prefix}requests"
  entry=$(redis XREADGROUP GROUP workers dead STREAMS "${prefix}requests" '>' | grep -am1 -E '^[0-9]+-[0-9]+$') || true
  redis XCLAIM "${prefix}requests" workers dead 0 "$entry" RETRYCOUNT "$1" IDLE 2000 JUSTID >/dev/null
  start_worker
}

case_takeover() {
  abandon_request 1
  finish vm
  holds worker.log 'took over'
  worker_compiled 3
}

case_deadly_request() {
  abandon_request 3
  finish vm '3 workers died compiling it'
  worker_compiled 2
}

case_worker_process_dies() {
  start_redis
  start_worker
  start_paced vm "${paced[@]}"
  kill -KILL "$(pgrep -P "$worker_pid")"
  exec 4>&-
  finish vm
  holds worker.log 'starting another'
  worker_compiled 3
}

case_forged_request() {
  start_redis
  pretend_worker
  run_paced vm
  eventually answers 1 XLEN "${prefix}requests"
  stop "$vm_pid"
  # The true request under another name, then with a byte more under its own, and no request at all.
  redis EVAL "local entry = redis.call('XRANGE', KEYS[1], '-', '+')[1]
    redis.call('XDEL', KEYS[1], entry[1])
    redis.call('XADD', KEYS[1], '*', 'other', entry[2][2])
    redis.call('XADD', KEYS[1], '*', entry[2][1], entry[2][2]..'x')
    redis.call('XADD', KEYS[1], '*', '', '')" 1 "${prefix}requests" >/dev/null
  start_worker
  eventually answers 0 XLEN "${prefix}requests"
  has_lines 3 'fails authentication' worker.log || fail "$(<worker.log)"
  worker_compiled 0
  run_paced after
  finish after
}

case_forged_result() {
  start_redis
  start_worker
  run_paced honest
  finish honest
  # Each name gets the true code of another method.
  redis EVAL "local keys, code = redis.call('KEYS', ARGV[1]..'result:*'), {}
    for i, key in ipairs(keys) do code[i] = redis.call('XRANGE', key, '-', '+')[1][2][2] end
    for i, key in ipairs(keys) do redis.call('XADD', key, 'MAXLEN', 1, '*', 'code', code[i % #keys + 1]) end
    " 0 "$prefix" >/dev/null
  compiled_here deceived 'a result fails authentication'
}

is_shared() {
  (($(redis KEYS '*:cache:*' | grep -c .) == $1))
}

# A VM that finds no worker compiles for itself, and shares that.
share_paced() {
  start_redis
  start_paced maker "${paced[@]}" -XX:SharkCache=maker
  printf '\n\n' >&4
  eventually is_shared 3
  exec 4>&-
  finish maker 'no worker'
  remove_backend
}

# Usage: all_cached NAME OPTIONS...
all_cached() {
  run_paced "$1" "$bare" -XX:+PrintCompilation "${@:2}"
  finish "$1"
  has_lines 3 'Paced::.* cached$' "$1.out" || fail "not cached:"$'\n'"$(<"$1.out")"
}

case_shared_cache() {
  share_paced
  all_cached user -XX:SharkCache=user
  all_cached other_program -XX:SharkCache=other -cp .:elsewhere
  stop "$redis_pid"
  all_cached user_again -XX:SharkCache=user
}

case_full_server() {
  share_paced
  redis CONFIG SET maxmemory 1 >/dev/null
  redis SET anything 1 | grep -q OOM || fail "the server is not full"
  all_cached user -XX:SharkCache=user
}

case_forged_cache() {
  share_paced
  # Each name gets the true entry of another method.
  redis EVAL "local keys, entries = redis.call('KEYS', '*:cache:*'), {}
    for i, key in ipairs(keys) do entries[i] = redis.call('LPOP', key) end
    for i, key in ipairs(keys) do redis.call('LPUSH', key, entries[i % #keys + 1]) end" 0 >/dev/null
  run_paced deceived "$bare" -XX:SharkCache=deceived -XX:+PrintCompilation
  finish deceived 'an entry of its cache fails authentication'
  lacks deceived.out cached
  is_shared 0 || fail "a forged entry stays"
}

case_other_key() {
  start_redis
  start_worker
  (umask 077 && echo 'not the key that the worker has' >other.key)
  compiled_here vm 'no worker with this build and this key' -XX:SharkServerKeyFile=other.key
  worker_compiled 0
}

case_server_down() {
  start_redis
  stop "$redis_pid"
  compiled_here vm 'Connection refused; compiling here'
  if "$command" worker "$url" 2>worker.log; then fail "a worker starts with no server"; fi
  holds worker.log 'Connection refused'
}

case_slow() {
  start_redis
  pretend_worker
  compiled_here slow_worker '(no worker answers within 1000 ms|does not answer in time)' -XX:SharkServerTimeout=1000
  kill -STOP "$redis_pid"
  compiled_here slow_server 'does not answer in time' -XX:SharkServerTimeout=400
}

# Neither the program nor its exit waits, though the compiler threads would for a day.
case_java_never_waits() {
  start_redis
  pretend_worker
  start_paced vm "${paced[@]:1}" -XX:SharkServerTimeout=86400000
  eventually answers 1 XLEN "${prefix}requests"
  exec 4>&-
  finish vm
}

case_server_goes() {
  start_redis
  start_worker
  start_paced vm "${paced[@]}"
  stop "$redis_pid"
  echo >&4
  eventually grep -q 'phase 1' vm.out
  holds "/proc/$vm_pid/maps" libLLVM
  exec 4>&-
  finish vm 'compiling here'
  worker_compiled 1
}

case_server_returns() {
  start_redis
  start_worker
  remove_backend
  stop "$redis_pid"
  start_paced vm "$bare" "${paced[@]:1}"
  eventually test -s vm.err
  launch_redis 4>&-
  eventually grep -q 'compiled "Paced::first' worker.log
  exec 4>&-
  finish vm interpreting
}

case_bounded() {
  start_redis
  start_worker
  redis SET thresher:limit 1 >/dev/null
  run_paced vm
  finish vm
  (($(redis KEYS "$prefix*:*" | wc -l) == 1)) || fail "too much is kept:"$'\n'"$(redis KEYS '*')"
  redis INFO keyspace | tr -d '\r' >counts
  [[ $(<counts) =~ keys=([0-9]+),expires=([0-9]+) ]] || fail "$(<counts)"
  ((BASH_REMATCH[1] == BASH_REMATCH[2] + 1)) || fail "a key other than the limit never expires"
}

case_password_database_and_socket() {
  start_redis --unixsocket socket --user shark on '>open sesame' '~thresher:*' +@all --requirepass other
  compiled_here stranger NOAUTH
  export REDISCLI_AUTH='open sesame'
  url=redis://shark@127.0.0.1:$port/3
  start_worker
  run_paced user
  finish user
  export REDISCLI_AUTH=other
  answers 1 -n 3 EXISTS "${prefix}alive" || fail "the database is not the one named"
  url=unix://socket
  start_worker
  run_paced local
  finish local
  worker_compiled 3
}

case_wrong_settings() {
  start_redis
  compiled_here missing 'key file "nowhere" cannot be read' -XX:SharkServerKeyFile=nowhere
  compiled_here password 'put it in REDISCLI_AUTH' "-XX:SharkServer=redis://:secret@127.0.0.1:$port"
  lacks password.err secret
  chmod 644 thresher/server.key
  if "$command" worker "$url" 2>worker.log; then fail "a worker takes a key that all can read"; fi
  holds worker.log 'chmod 600'
}

enter_empty_folder "$2"
export XDG_CONFIG_HOME=$PWD
mkdir thresher
(umask 077 && head -c 32 /dev/urandom | base64 >thresher/server.key)
stock_javac -d . "$tests/server/Paced.java"
hotspot -Xint Paced >expected </dev/null
"case_$1"
