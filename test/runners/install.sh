#!/bin/bash
# Usage: install.sh CASE FOLDER
# Thresher as it is installed. CMake makes a test of each function named case_*.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

build=$(dirname "$THRESHER_IMAGE")
jdk=$THRESHER_JDK

# Usage: runs_thresher FOLDER JAVA-COMMAND...      The VM and its back end are those in FOLDER, and none of the build's.
runs_thresher() {
  [[ -e MemoryMap.class ]] || stock_javac -d . "$tests/launcher/MemoryMap.java"
  "${@:2}" -XX:SharkCache=off -Xbatch -XX:CompileThreshold=100 -XX:SharkCompileLimit=1 -Drounds=1000 MemoryMap >maps
  diff <(realpath "$1") <(sed -nE 's,^[^/]*(/.*)/lib(jvm|thresher-llvm)\.so$,\1,p' maps | sort -u)
  if grep -F "$THRESHER_IMAGE/" maps; then fail "it uses the build"; fi
}

case_tree() {
  cmake --install "$build" --prefix first >log
  mv first 'a second'
  local home
  home=$(echo "$PWD/a second"/lib/jvm/*)
  runs_thresher "$home/lib/server" 'a second/bin/thresher' java
  "$home/bin/javac" -J-Xint -J-XshowSettings:properties -d . "$tests/launcher/Hello.java" 2>err
  holds err 'java.vm.name = Thresher'
  [[ -s Hello.class ]] || fail "javac makes no class"
  'a second/bin/thresher' compare --vm zero --seconds 0 Natives >out
  holds out '^\| Natives +\| +[0-9]'
}

case_another_jdk() {
  cmake --install "$build" --prefix tree >log
  local home wrong
  home=$(echo "$PWD"/tree/lib/jvm/*)
  cp -as "$jdk" 'a copy'
  rm 'a copy/bin/jdb' 'a copy/release'
  touch 'a copy/lib/novelty' "$home/lib/users-own"
  tree/bin/thresher link 'a copy'
  diff <(readlink "$home/lib/modules") - <<<"$PWD/a copy/lib/modules"
  [[ -e $home/lib/novelty && -e $home/lib/users-own ]] || fail "a file is missing"
  [[ ! -e $home/bin/jdb && ! -L $home/release ]] || fail "the first JDK's files are left"

  for wrong in absent tree "$home"; do
    if tree/bin/thresher link "$wrong" 2>err; then fail "$wrong is taken for a JDK"; fi
    holds err 'is not a JDK|name the JDK itself'
  done
  tree/bin/thresher link
  diff <(readlink "$home/lib/modules") - <<<"$PWD/a copy/lib/modules"
  runs_thresher "$home/lib/server" "$home/bin/java" -thresher
}

case_tarball() {
  cpack --config "$build/CPackConfig.cmake" -G TGZ -B . >log
  tar -xf thresher-*.tar.gz
  runs_thresher thresher-*/lib/jvm/*/lib/server thresher-*/bin/thresher java
}

# In a mount namespace of its own, over layers that take what dpkg writes.
case_deb() {
  grep -q DEB "$build/CPackConfig.cmake" || skip "the JDK is not Debian's"
  if ((EUID != 0)) || ! unshare --mount true; then skip "dpkg needs root, and a mount namespace"; fi
  cpack --config "$build/CPackConfig.cmake" -G DEB -B . >log
  dpkg-deb --field thresher_*.deb Depends >depends
  holds depends '^openjdk-[0-9]+-jre-headless, .*libffi'
  unshare --mount --propagation private "$tests/runners/install.sh" --layered
}

state() {
  (cd /usr/lib/jvm && find . -printf '%p %l\n' | sort)
  cat "$jdk/lib/jvm.cfg"
  readlink -f /usr/bin/java
}

install_and_remove() {
  local folder
  mkdir layers
  mount -t tmpfs none layers
  for folder in usr etc var; do
    mkdir layers/{upper,work}-$folder
    mount -t overlay -o "lowerdir=/$folder,upperdir=layers/upper-$folder,workdir=layers/work-$folder" none /$folder ||
      skip "/$folder cannot be overlaid"
  done
  dpkg --purge thresher 2>log
  state >before
  dpkg --install thresher_*.deb >log
  dpkg --install thresher_*.deb >log # as an upgrade
  local home=${jdk/openjdk/thresher}
  runs_thresher "$home/lib/server" /usr/bin/thresher java
  runs_thresher "$home/lib/server" "$jdk/bin/java" -thresher
  "$jdk/bin/java" -version 2>err
  lacks err Thresher
  diff <(dpkg --verify thresher | grep -v /usr/share/doc) /dev/null

  # A package that changes the JDK, as its updates do.
  mkdir -p update/DEBIAN "update$jdk/bin"
  cp "$jdk/bin/java" "update$jdk/bin/novelty"
  printf '%s\n' 'Package: jdk-update' 'Version: 1' 'Architecture: all' 'Maintainer: none' 'Description: a test' \
    >update/DEBIAN/control
  chmod -R go+rX,g-s update
  dpkg-deb --build update >log
  dpkg --install update.deb >log
  runs_thresher "$home/lib/server" "$home/bin/novelty"
  dpkg --purge jdk-update >log
  [[ ! -e $home/bin/novelty ]] || fail "a launcher outlives the JDK's"

  dpkg --remove thresher >log
  state | diff before -
}

if [[ $1 == --layered ]]; then
  install_and_remove
else
  enter_empty_folder "$2"
  "case_$1"
fi
