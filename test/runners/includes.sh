#!/bin/bash
# Usage: includes.sh FOLDER
# Includes point one way, and the large libraries stay behind one folder each.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

# A pattern of headers, and one of the only files that may include them.
rules='
^"tools/               ^tools/
^"runtime/             ^(tools|runtime)/
^"zero/                ^(tools|runtime|zero)/
^"shark/               ^(tools|runtime|shark)/
^"test/                ^test/
^[<"]llvm(-c)?/        ^shark/backend/
^[<"]gc[/.]            ^vm/heap/
^"vm/heap/(Boehm|Collector)[.]  ^vm/heap/
^"(.*/)?[.][.]/        ^$
^<(tools|runtime|zero|shark|vm|test)/  ^$'

# Usage: offences TREE
offences() {
  (cd "$1" && grep -rE '^ *# *include' --include='*.cpp' --include='*.h' --include='*.def' tools runtime zero shark vm) |
    sed -E 's/: *# *include */ /' |
    awk 'NR == FNR { if (NF) allowed[$1] = $2; next }
      { for (header in allowed) if ($2 ~ header && $1 !~ allowed[header]) print $1, "includes", $2 }' <(echo "$rules") -
}

enter_empty_folder "$1"
mkdir tools runtime zero shark vm
printf '#include %s\n' '"vm/Right.h"' '"shark/Wrong.h"' '<llvm/Wrong.h>' '"../runtime/Wrong.h"' >zero/Sample.h
(($(offences . | grep -c Wrong) == 3 && $(offences . | wc -l) == 3)) || fail "the check misjudges: $(offences .)"

found=$(offences "$tests/..")
[[ -z $found ]] || fail $'\n'"$found"
