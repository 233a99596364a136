#!/bin/bash
# Usage: program.sh STEP SOURCE FOLDER [ARGUMENTS...]
# Takes one step with the Java program SOURCE, and keeps what it makes in FOLDER:
#   expect                 compile it, and record what it prints on HotSpot
#   adopt OTHER-FOLDER     record likewise, with the classes that THRESHER_FIRST_JDK compiled for that test
#   generate CLASS SEED    write SOURCE with that random generator first, then as `expect`
#   compare MODE FLAGS...  run it on Thresher, and compare with the record
#   match FILECHECK PREFIXES FLAGS...
#                          compile it, run it on Thresher, and match what it prints with its lines of those PREFIXES
# docs/testing.md describes the `// flags:`, `// javac:`, `// refused:`, `// since:` and `// status:` lines that
# SOURCE may have.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

step=$1 source=$2 folder=$3
name=$(basename "$source" .java)
shift 3

directive() {
  sed -n "s|^// $1: *||p" "$source" | tr '\n' ' '
}

compile() {
  local options
  read -ra options <<<"$(directive javac)"
  # Some of what is final in one release is a preview in the one before.
  [[ -z $(directive since) ]] || options+=(--enable-preview --source "$(release_of_jdk)" -nowarn)
  rm -rf "$folder/classes"
  stock_javac "${options[@]}" -sourcepath "$(dirname "$source"):$tests/java:$tests/../api" \
    -d "$folder/classes" "$source"
}

# Usage: run VM FLAGS...      Leaves standard output in ./stdout, and fails unless the exit status is the declared one.
run() {
  local flags wanted status=0
  read -ra flags <<<"$(directive flags)"
  [[ -z $(directive since) ]] || flags+=(--enable-preview --enable-native-access=ALL-UNNAMED)
  read -r wanted <<<"$(directive status)"
  # When a VM starts to leave out stack traces depends on when it compiles.
  local command=("$@" -XX:-OmitStackTraceInFastThrow "${flags[@]}" "-Djava.library.path=$folder"
    -cp "$folder/classes" "$name")
  echo "${command[*]@Q}"
  "${command[@]}" >stdout 2>stderr </dev/null || status=$?
  cat stderr >&2
  if ((status != ${wanted:-0})); then
    tail -n 10 stdout
    fail "exit status $status, and not ${wanted:-0}"
  fi
}

# Usage: run_thresher MODE FLAGS...
# The output would be right even if Shark did nothing, so this also looks at what it did.
run_thresher() {
  run "$THRESHER_IMAGE/bin/java" -XX:+SharkVerify -XX:+SharkPrintStatistics "${@:2}"
  local unexpected
  unexpected=$(sed -n 's/^Shark: refused //p' stderr |
    grep -vxE -f <(echo '.*: the VM runs it itself' && sed -n 's|^// refused: *||p' "$source")) || (($? == 1))
  [[ -z $unexpected ]] || fail "Shark refused what the program does not declare:"$'\n'"$unexpected"
  case $1 in
    interpreted | mixed) ;; # a program may end before the compiler threads have made anything
    cached) grep -qE '^Shark: .*, [1-9][0-9]* from the cache' stderr || fail "no code came from the cache" ;;
    *) grep -qE '^Shark: [1-9][0-9]* compiled' stderr || fail "nothing was compiled" ;;
  esac
}

record() {
  local oracle=(hotspot)
  # A JNI library is built for the target.
  if compgen -G "$folder/lib*.so" >/dev/null; then oracle=(target_hotspot); fi
  # Interpreted, so that the record does not depend on the timing of HotSpot's compilers.
  run "${oracle[@]}" -Xint
  [[ -s stdout ]] || fail "the program prints nothing on HotSpot, so there is nothing to compare"
}

# The classes and the record are the same for every target, so the build trees share them for as long as they hold.
expect() {
  local shared=$THRESHER_RECORDS/$name key
  enter_empty_folder "$folder/hotspot"
  shopt -s nullglob
  key=$(cat "$(dirname "$source")"/*.java "$tests"/java/support/* "$tests"/runners/{*.options,common.sh,program.sh} \
    "$tests"/../api/*/*/*.java "$THRESHER_JDK/release" "$folder"/lib*.so | sha256sum)
  mkdir -p "$shared"
  {
    flock 3
    if [[ -f $shared/key && $(<"$shared/key") == "$key" ]]; then
      rm -rf "$folder/classes"
      cp -r "$shared/classes" "$folder"
      cp "$shared/stdout" .
    else
      rm -rf "$shared"/{key,classes}
      compile
      record
      cp -r "$folder/classes" stdout "$shared"
      echo "$key" >"$shared/key"
    fi
  } 3>"$shared.lock"
}

adopt() {
  enter_empty_folder "$folder/hotspot"
  shopt -s nullglob
  rm -rf "$folder/classes"
  cp -r "$1/classes" "$1"/lib*.so "$folder"
  # The newest JDKs no longer have ASM.
  if grep -rq objectweb/asm "$folder/classes"; then
    "$THRESHER_FIRST_JDK/bin/jimage" extract --include 'regex:/java.base/.*/objectweb/asm/[^/]*' \
      "$THRESHER_FIRST_JDK/lib/modules"
    mv java.base/jdk "$folder/classes"
  fi
  record
}

case $step in
  expect) expect ;;
  adopt) adopt "$1" ;;
  generate)
    mkdir -p "$folder"
    stock_javac -d "$folder/generator" "$tests"/random/*.java
    hotspot -cp "$folder/generator" "$1" "$name" "$2" >"$source"
    expect
    ;;
  compare)
    enter_empty_folder "$folder/$1"
    run_thresher "$@"
    diff --text -U1 "$folder/hotspot/stdout" "$PWD/stdout" | sed -n 1,60p || fail "the output is not HotSpot's"
    ;;
  match)
    enter_empty_folder "$folder/thresher"
    compile
    run_thresher checked "${@:3}"
    "$1" --check-prefixes "$2" --input-file "$PWD/stdout" "$source"
    ;;
  *) fail "no such step: $step" ;;
esac
