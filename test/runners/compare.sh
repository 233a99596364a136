#!/bin/bash
# Usage: compare.sh CASE FOLDER
# The thresher command, and its comparison. CMake makes a test of each function named case_*.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

compile() {
  stock_javac -d . "$tests/tools/$1.java"
}

# Usage: gives STATUS ARGUMENTS...      Leaves ./out and ./err.
gives() {
  local status=0
  TMPDIR=$PWD/scratch "$THRESHER_IMAGE/bin/thresher" "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "thresher ${*:2} exits with $status, and not $1:"$'\n'"$(cat out err)"
  rmdir scratch && mkdir scratch
}

# Usage: says EXPRESSION      Of ./figures.json.
says() {
  jq -e "$1" figures.json >/dev/null || fail "not $1 in:"$'\n'"$(<figures.json)"
}

case_help() {
  gives 0 --help
  local command commands
  mapfile -t commands < <(awk '/^  [a-z]/ { print $1 }' out)
  ((${#commands[@]} >= 2)) || fail "no commands are listed"
  for command in "${commands[@]}"; do
    gives 0 "$command" --help
    holds out "^Usage: (thresher )?$command"
  done
  gives 2 unheard
  holds err "no command is called 'unheard'"
  gives 2
}

case_java() {
  compile Telltale
  gives 3 java -Xint Telltale status
  diff out - <<<first
}

case_program() {
  compile Busy
  gives 0 compare --vm zero --vm shark --vm warm --vm hotspot --runs 2 --json figures.json --html page.html -- Busy 1000
  holds out '^\| Zero +\|( +[0-9.]+( m?s|%| MiB) \|){4} +1\.00x \|$'
  holds out 'printed the same, and exited with status 0'
  diff <(sed -n 's/^\[.*\] \(.*\): run .*/\1/p' err | paste -sd/) - \
    <<<'Zero/Shark/Shark, warm/HotSpot/Shark/Shark, warm/HotSpot/Zero'
  says '.comparisons[0] | .agree and .arguments == ["Busy", "1000"]'
  says '.comparisons[0].vms | length == 4 and all((.runs | length) == 2 and .peakBytes > 1e7 and .cpuSeconds > 0)'
  says '.comparisons[0].vms | (.[0].seconds / .[3].seconds - .[3].speedUp | fabs) < 1e-9'
  says '.comparisons[0].vms[0] | (([.runs[].seconds] | add / 2) - .seconds | fabs) < 1e-9'
  says '.comparisons[0].vms[1].profile | .methods[0].name | startswith("Busy::")'
  holds page.html '<td>Busy::'
  lacks page.html '<script|src=|href=|url\(|\{\{'
  [[ ! -e caches ]] || fail "the user's own cache is touched"
}

# With -Xbatch, the program waits for each compilation.
case_caches() {
  compile Busy
  gives 0 compare --vm shark --vm warm --runs 1 --json figures.json --html page.html -- \
    -Xbatch '-XX:SharkCompileOnly=Busy::*' Busy 4000
  says '.comparisons[0].vms | .[0].profile.cpuSeconds.compilers > 4 * .[1].profile.cpuSeconds.compilers'
  says '.comparisons[0].vms | all(.profile.methods[0] | .tier == "optimised" and .compilations > 0)'
}

# A class file may have a name that Java's grammar does not allow.
case_names_stay_text() {
  sed 's/Busy/Twelve_bytes/' "$tests/tools/Busy.java" >Twelve_bytes.java
  stock_javac Twelve_bytes.java
  LC_ALL=C sed 's/Twelve_bytes/<i x="\&{{a">/g' Twelve_bytes.class >'<i x="&{{a">.class'
  gives 0 compare --vm shark --runs 1 --json figures.json --html page.html -- -Xint '<i x="&{{a">' 500 $'\xff</h2>'
  says '.comparisons[0].vms[0].profile.methods[0].name == "<i x=\"&{{a\">::inner"'
  holds page.html '<td>&lt;i x=&quot;&amp;\{\{a&quot;&gt;::inner</td>'
  holds page.html '&lt;/h2&gt;'
  lacks page.html '<i '
}

case_disagreement() {
  compile Telltale
  local compare=(compare --vm zero --vm shark --runs 2 --json figures.json)
  gives 1 "${compare[@]}" --html page.html -- Telltale output
  holds out 'DO NOT AGREE'
  holds out '^- Zero differs from Shark: line 2 is "<b>\?\[2Jslow", not "fast"\.$'
  holds page.html 'line 2 is &quot;&lt;b&gt;'
  says '.comparisons[0].agree == false'
  gives 1 "${compare[@]}" -- Telltale status
  holds out 'Zero exits with status 3, and Shark with 0'
  gives 1 "${compare[@]}" -- Telltale time
  holds out 'Shark differs from its own first run \(run 2\): line 2 is'
  gives 0 "${compare[@]}" -- Absent
  holds out 'Zero exits with status 1, saying "Error: Could not find or load main class Absent"'
}

case_input() {
  compile Telltale
  echo A >'an input'
  gives 0 compare --vm zero --runs 2 --input 'an input' -- Telltale input
  holds out 'exited with status 65'
}

case_stopping() {
  compile Telltale
  gives 0 compare --vm zero --vm hotspot --runs 2 --timeout 4 --json figures.json -- Telltale stall
  holds out 'Zero took over 4 s, and was stopped'
  says '.comparisons[0].vms | .[0].measured == false and .[1].speedUp == 1'

  echo earlier >figures.json
  : >err
  TMPDIR=$PWD/scratch "$THRESHER_IMAGE/bin/thresher" compare --vm zero --json figures.json -- Telltale stall 2>err &
  await err 'run 1'
  kill -TERM $!
  if wait $!; then fail "it succeeds"; fi
  rmdir scratch
  diff figures.json - <<<earlier
}

case_benchmarks() {
  gives 0 compare Natives --vm shark --seconds 0.1 Sieve StartBare --vm hotspot --runs 1 --json figures.json
  holds out '^\| Benchmark +\| Shark, ms \| HotSpot, ms \| Shark / HotSpot \|$'
  holds out '^\| Steady, mean +\|( +[0-9]+\.[0-9]{2} \|){3}$'
  says '.comparisons | map(.name) == ["Natives", "Sieve", "StartBare"] and map(.steady) == [true, true, false]'
}

case_mistakes() {
  local mistake
  while IFS='|' read -r mistake message; do
    read -ra words <<<"$mistake"
    gives 2 compare "${words[@]}"
    holds err "$message"
    lacks err 'run 1'
  done <<'END'
Hello|no benchmark is called Hello.* Sieve
--vm graal|graal
--runs 0|--runs
--runs -1|--runs
--seconds nan|not a number
--timeout soon|not a number
--json absent/figures.json -- Hello|cannot write absent/figures.json
--html . -- Hello|not a file's name
--input absent -- Hello|not a plain file
Hello -- more|Hello belongs after --
--|must follow
END
}

enter_empty_folder "$2"
mkdir scratch
"case_$1"
