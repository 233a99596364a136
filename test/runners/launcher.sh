#!/bin/bash
# Usage: launcher.sh CASE FOLDER
# The JDK's launchers on Thresher, as a user meets them. CMake makes a test of each function named case_*.
# shellcheck source=test/runners/common.sh
source "$(dirname "$0")/common.sh"

programs=$tests/launcher

compile() {
  stock_javac -d . "$programs/$1.java"
}

# Usage: like_hotspot STATUS JAVA-ARGUMENTS...      Both VMs must exit with STATUS, and say the same on both streams.
like_hotspot() {
  local vm status
  for vm in hotspot thresher; do
    status=0
    "$vm" "${@:2}" >"$vm.out" 2>"$vm.err" || status=$?
    ((status == $1)) || fail "$vm exits with $status, and not $1:"$'\n'"$(<"$vm.err")"
  done
  [[ -s hotspot.out || -s hotspot.err ]] || fail "HotSpot says nothing"
  diff -u hotspot.out thresher.out
  diff -u hotspot.err thresher.err
}

# Usage: maps_only_thresher JAVA-COMMAND...      Leaves the process's memory map in ./maps.
maps_only_thresher() {
  compile MemoryMap
  "$@" MemoryMap >maps
  diff <(realpath "$THRESHER_IMAGE/lib/server/libjvm.so") <(grep -o '/.*/libjvm\.so$' maps | sort -u)
  lacks maps '\.jsa$'
}

case_version() {
  thresher -version >out 2>err
  target_hotspot -version 2>stock
  [[ ! -s out ]] || fail "-version writes to standard output"
  (($(wc -l <err) == 3)) || fail "not three lines:"$'\n'"$(<err)"
  diff <(head -n 2 stock) <(head -n 2 err)
  tail -n 1 err >vm
  holds vm '^Thresher (64-Bit )?Server VM \(build .*, mixed mode.*\)$'
  thresher -Xint -version 2>err
  holds err 'interpreted mode'
}

case_arguments() {
  compile Hello
  like_hotspot 0 -Dgreeting='Good day' Hello one 'two words' '' '$*'
}

case_java_home() {
  thresher -XshowSettings:properties -version 2>err
  diff <(realpath "$THRESHER_IMAGE") <(sed -n 's/^ *java\.home = //p' err)
}

case_no_hotspot() {
  maps_only_thresher thresher
}

case_alternative_vm() {
  maps_only_thresher on_target "$THRESHER_TARGET_JDK/bin/java" "-XXaltjvm=$THRESHER_IMAGE/lib/server"
}

case_no_llvm_until_hot() {
  maps_only_thresher thresher
  lacks maps libLLVM
}

case_llvm_when_hot() {
  maps_only_thresher thresher -Xbatch -XX:CompileThreshold=100 -Drounds=100000
  holds maps libLLVM
}

case_source_file() {
  like_hotspot 0 "$programs/Hello.java" source
}

case_javac_and_jar() {
  "$THRESHER_JDK/bin/javac" -d stock "$programs/Hello.java"
  "$THRESHER_IMAGE/bin/javac" -J-XshowSettings:properties -d classes "$programs/Hello.java" 2>err
  holds err 'java.vm.name = Thresher'
  cmp stock/Hello.class classes/Hello.class
  "$THRESHER_IMAGE/bin/jar" -J-XshowSettings:properties --create --file 'a b.jar' --main-class Hello -C classes . 2>err
  holds err 'java.vm.name = Thresher'
  like_hotspot 0 -jar 'a b.jar' packed
}

case_jshell() {
  echo 'System.out.println(System.getProperty("java.vm.vendor") + 6 * 7)' |
    "$THRESHER_IMAGE/bin/jshell" -J-Djava.util.prefs.userRoot=. -s - >out
  holds out '^Thresher42$'
}

case_missing_main_class() {
  like_hotspot 1 NoSuchClass
}

case_missing_main_method() {
  like_hotspot 1 java.lang.Object
}

case_wrong_class_name() {
  compile Hello
  mv Hello.class Other.class
  like_hotspot 1 Other
}

case_bad_jar() {
  like_hotspot 1 -jar absent.jar
  echo 'This is not an archive.' >bad.jar
  like_hotspot 1 -jar bad.jar
}

case_truncated_class() {
  compile Hello
  local size
  for size in -1 100 9 0; do
    truncate --size "$size" Hello.class
    like_hotspot 1 Hello
  done
}

case_uncaught_exception() {
  compile Endings
  like_hotspot 1 Endings throw
}

case_failed_initializer() {
  compile Endings
  like_hotspot 1 -Dfail=true Endings
}

case_exit_status() {
  compile Endings
  like_hotspot 42 Endings exit
  like_hotspot 43 Endings halt
}

case_outliving_thread() {
  compile Endings
  like_hotspot 0 Endings outlive
}

case_options_manual() {
  thresher -XX:+PrintOptionsManual -version | diff -u "$tests/../docs/options.md" -
}

case_limits() {
  compile Limits
  thresher -Xmx1g -Xmx64m -Xss256k -XX:ActiveProcessorCount=7 -XX:MaxDirectMemorySize=1m Limits >out
  diff out <(printf '%s\n' 'heap 67108864' 'processors 7' 'property null' 'no direct memory')
  thresher -Xmx64m -XX:MaxDirectMemorySize=1m Limits >default
  thresher -Xmx64m -XX:MaxDirectMemorySize=1m -XX:ActiveProcessorCount=7 -XX:ActiveProcessorCount=-1 Limits | diff default -
  thresher -XX:MaxRAM=2g -XX:MaxRAMPercentage=12.5 Limits >out
  holds out '^heap 268435456$'
  thresher -Djava.vm.name=Impostor --version >out
  holds out '^Thresher'
  thresher -Xmx64m -XX:+PrintFlagsFinal -version >out 2>err
  diff <(grep ' MaxHeapSize' out) <(hotspot -Xmx64m -XX:+PrintFlagsFinal -version 2>err | grep ' MaxHeapSize')
}

case_small_heap_and_stack() {
  compile Exhaustion
  like_hotspot 0 -Xmx8m -Xss160k Exhaustion
  like_hotspot 3 -Xmx16m -XX:+ExitOnOutOfMemoryError Exhaustion
}

case_out_of_memory_actions() {
  compile Exhaustion
  like_hotspot 0 -Xmx16m '-XX:OnOutOfMemoryError=echo 100%%;echo twice' Exhaustion
  thresher -Xmx16m '-XX:OnOutOfMemoryError=echo one' '-XX:OnOutOfMemoryError=echo two' Exhaustion >out
  holds out '^one$'
  holds out '^two$'
  local status=0
  thresher -Xmx16m '-XX:OnOutOfMemoryError=kill -9 %p' Exhaustion >out || status=$?
  ((status == 137)) || fail "kill gives status $status"
  ulimit -c 0
  if thresher -Xmx16m -XX:+CrashOnOutOfMemoryError Exhaustion >out 2>err; then fail "no crash"; fi
  holds out '^Aborting due to java.lang.OutOfMemoryError: Java heap space'
  holds err 'at Exhaustion.main'
}

# Usage: write_class FILE TEXT
write_class() {
  mkdir -p "$(dirname "$1")"
  echo "$2" >"$1"
}

case_modules() {
  write_class app/module-info.java 'module app {}'
  write_class app/p/Main.java 'package p; public class Main { public static void main(String[] a) throws Exception {
    System.out.println(Main.class.getModule() + " " + ModuleLayer.boot().findModule("java.sql").isPresent());
    System.out.println(String.class.getDeclaredField("value").trySetAccessible()); } }'
  stock_javac -d modules/app app/module-info.java app/p/Main.java
  like_hotspot 0 -p modules --limit-modules app -m app/p.Main
  like_hotspot 0 -p modules --add-modules java.sql --add-opens java.base/java.lang=app -m app/p.Main
  like_hotspot 1 -p modules --add-modules absent -m app/p.Main
}

case_boot_paths() {
  write_class patch/java/lang/Extra.java 'package java.lang; public class Extra {}'
  write_class Probe.java 'public class Probe { public static void main(String[] a) throws Exception {
    Class<?> found = Class.forName(a[0]);
    System.out.println(found.getModule().getName() + " " + found.getClassLoader());
    System.out.println(ClassLoader.getPlatformClassLoader().getResource("Probe.class") != null); } }'
  stock_javac --patch-module java.base=patch -d patched patch/java/lang/Extra.java
  stock_javac -d appended Probe.java
  "$THRESHER_JDK/bin/jar" --create --file appended.jar -C appended .
  like_hotspot 0 -Xshare:off -Xbootclasspath/a:absent:appended.jar Probe Probe
  like_hotspot 0 -Xshare:off -Xbootclasspath/a:appended --patch-module java.base=patched Probe java.lang.Extra
}

case_preview() {
  write_class Preview.java 'public class Preview { public static void main(String[] a) { System.out.println(0); } }'
  stock_javac Preview.java
  # Its minor version: what is a preview differs in each release.
  printf '\377\377' | dd of=Preview.class bs=1 seek=4 conv=notrunc status=none
  like_hotspot 0 --enable-preview Preview
  like_hotspot 1 Preview
}

# A stand-in for libjimage gives the one class that says which release it is.
case_other_release() {
  mkdir -p jdk11/lib
  touch jdk11/lib/modules
  "$THRESHER_CC" -shared -fPIC "$programs/OldImage.c" -o jdk11/lib/libjimage.so
  if thresher "-Djava.home=$PWD/jdk11" -version 2>err; then fail "JDK 11 is accepted"; fi
  holds err "^Thresher runs in JDK 17, 21 or 25, and '.*/jdk11' is JDK 11$"
}

# The C library may copy byte by byte, so it must never be given an array of wider elements.
case_whole_elements() {
  [[ -z ${THRESHER_EMULATE:-} ]] || skip "the emulator would preload the library itself"
  compile WideCopies
  "$THRESHER_CC" -shared -fPIC -fno-builtin "$programs/WatchedMoves.c" -o watched.so
  local mode
  for mode in -Xint -Xcomp; do
    LD_PRELOAD=$PWD/watched.so "$THRESHER_IMAGE/bin/java" $mode '-XX:SharkCompileOnly=WideCopies::*' WideCopies >out 2>&1
    diff -u <(printf '%s\n' bytes 'moved by the C library' wider 'done') out
  done
}

# Usage: compile_with_library NAME
# Usage: compile_with_library NAME [LIBRARY...]
compile_with_library() {
  compile "$1"
  "$THRESHER_CC" -shared -fPIC -I"$THRESHER_JDK/include"{,/linux} "$programs/$1.c" -o "lib$1.so" "${@:2}"
}

case_threads_stop_before_destructors() {
  compile_with_library LateCalls
  local ending
  for ending in system native return; do
    thresher --enable-native-access=ALL-UNNAMED -Djava.library.path=. LateCalls $ending | diff - <(echo stopped)
  done
}

case_unloaded_names() {
  compile UnloadedNames
  thresher -Xmx64m UnloadedNames >out
}

case_other_boehm() {
  compile_with_library OtherBoehm -lgc
  local program=(--enable-native-access=ALL-UNNAMED -Djava.library.path=. OtherBoehm)
  like_hotspot 0 "${program[@]}"
  # As if the program that starts the VM were linked to it.
  [[ -n ${THRESHER_EMULATE:-} ]] || LD_PRELOAD=libgc.so.1 thresher "${program[@]}" | diff hotspot.out -
}

case_library_loads_again() {
  compile_with_library Redeployed
  local program=(--enable-native-access=ALL-UNNAMED -Djava.library.path=. Redeployed)
  like_hotspot 0 "${program[@]}"
  thresher -Xbatch -XX:CompileThreshold=100 "${program[@]}" | diff hotspot.out -
}

case_dropped_references() {
  compile DroppedReferences
  hotspot -Xmx64m -Xint DroppedReferences >hotspot.out
  thresher -Xmx64m -Xbatch -XX:CompileThreshold=100 DroppedReferences | diff hotspot.out -
  # In the other modes, a stale word in one of the VM's C++ frames keeps the list on some ports.
  [[ -z ${THRESHER_EMULATE:-} && $(uname -m) == x86_64 ]] || return 0
  thresher -Xmx64m -Xint DroppedReferences | diff hotspot.out -
  local apart=(-Xmx64m -Xbatch -XX:-Inline '-XX:SharkCompileOnly=DroppedReferences*,!*::keepsVariable')
  thresher "${apart[@]}" -XX:CompileThreshold=100 DroppedReferences | diff hotspot.out -
  thresher "${apart[@]}" -Xcomp DroppedReferences | diff hotspot.out -
}

case_without_membarrier() {
  [[ -z ${THRESHER_EMULATE:-} ]] || skip "the emulator has no seccomp"
  "$THRESHER_CC" "$programs/NoMembarrier.c" -o restricted
  programs=$tests/java compile_with_library UndisturbedNatives
  ./restricted "$THRESHER_IMAGE/bin/java" --enable-native-access=ALL-UNNAMED -Djava.library.path=. -Xmx32m -Xbatch \
    -XX:CompileThreshold=100 UndisturbedNatives >out
  holds out '^20 24260$'
}

case_finalization() {
  compile Finalized
  thresher Finalized >out
  holds out '^finalized$'
  thresher --finalization=disabled Finalized >out
  holds out '^only collected$'
}

case_security_manager() {
  compile Hello
  if (($(release_of_jdk) >= 25)); then
    if thresher -Djava.security.manager Hello >out 2>&1; then fail "a security manager is accepted"; fi
    holds out 'Enabling a Security Manager is not supported'
    return
  fi
  like_hotspot 1 -Djava.security.manager Hello
  echo 'grant { permission java.util.PropertyPermission "*", "read"; };' >policy
  like_hotspot 0 -Djava.security.manager -Djava.security.policy=policy Hello
}

case_verbose() {
  compile Exhaustion
  thresher -verbose:class -verbose:gc -verbose:jni -Xmx16m Exhaustion >out
  holds out 'class,load.* Exhaustion source: file:'
  holds out '\[gc\] GC\(0\)'
  holds out 'Dynamic-linking native method java.io.FileOutputStream.writeBytes'
}

case_times() {
  compile Exhaustion
  thresher -XX:+PrintTimes -Xint -Xmx16m Exhaustion 2>err
  holds err '^  Zero .*[1-9].*%$'
  holds err '^  Compilers +0\.00 s +0\.0%$'
}

case_perf_map() {
  compile OwnPerfMap
  thresher -XX:+SharkPerfMap -Xbatch -XX:CompileThreshold=100 OwnPerfMap >map
  holds map '^[0-9a-f]+ [0-9a-f]+ OwnPerfMap::twice \[quick\]$'
}

case_options_from_environment() {
  compile Hello
  JAVA_TOOL_OPTIONS="-Dgreeting='from the tool' -Xss1m" like_hotspot 0 Hello
  JAVA_TOOL_OPTIONS=-Dgreeting=first like_hotspot 0 -Dgreeting=second Hello
  _JAVA_OPTIONS=-Dgreeting=last like_hotspot 0 -Dgreeting=second Hello
  LC_ALL=C.UTF-8 like_hotspot 0 -Dgreeting=grüß Hello
}

# Usage: compiled_with OPTION...      Prints which of Hello.main and String.valueOf get compiled.
compiled_with() {
  thresher -Xcomp -XX:+PrintCompilation "$@" Hello | grep -oE '(Hello::main|String::valueOf)\b' | sort -u | xargs
}

case_compile_commands() {
  compile Hello
  diff <(compiled_with -XX:CompileOnly=Hel,java/lang/String.valueOf) - <<<'Hello::main String::valueOf'
  diff <(compiled_with '-XX:CompileCommand=compileonly,java.lang.String::val*') - <<<'String::valueOf'
  diff <(compiled_with -XX:CompileOnly=::main,::valueOf -XX:CompileCommand=quiet \
    '-XX:CompileCommand=exclude java/lang/String valueOf (Ljava/lang/Object;)Ljava/lang/String;') - <<<'Hello::main'
}

case_foreign_options() {
  thresher -XX:+UseG1GC -XX:G1HeapRegionSize=4m -Xshare:auto -Xlog:disable -XX:+Unheard --version >out 2>err
  diff err - <<<'Thresher warning: ignoring the unknown option -XX:+Unheard'
}

case_unfulfilled_options() {
  local option
  for option in -XX:MaxMetaspaceSize=64m -XX:+HeapDumpOnOutOfMemoryError -Xlog:gc:file=gc.log -Xlog:safepoint \
    -Dcom.sun.management.jmxremote.port; do
    thresher "$option" --version >out 2>err
    diff err - <<<"Thresher warning: $option is not supported, and has no effect"
  done
  thresher -XX:-HeapDumpOnOutOfMemoryError -Xmaxf0.6 -Xminf0.3 --version 2>&1 >out | diff /dev/null -
  thresher -XX:+Unheard --version >out 2>/dev/full
}

case_start_scripts() {
  compile Probes
  (ulimit -Sn 128 && like_hotspot 0 Probes files)
  like_hotspot 0 Probes version
  like_hotspot 0 --add-opens=java.base/java.lang=ALL-UNNAMED -XX:-CompactStrings Probes strings
  like_hotspot 0 -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames Probes frames
  printf '\357\273\277-Xmx100m\r\n' >options
  thresher -XX:VMOptionsFile=options Probes arguments | diff - <(echo '[-Xmx100m]')
  printf '# The heap\r\nMaxRAM=1g  # of the machine\r\nMaxRAMFraction=8\r\n' >flags
  thresher -XX:Flags=flags Probes heap | diff - <(echo 128)
  thresher -XX:MaxRAMFraction=2 -XX:Flags=flags Probes heap | diff - <(echo 512)
  GC_MAXIMUM_HEAP_SIZE=300000 GC_PRINT_STATS=1 thresher -Xmx64m Probes heap 2>&1 | diff - <(echo 64)
  thresher -XX:+PrintFlagsFinal -version >out 2>err
  holds out ' InitialHeapSize += [1-9].*ergonomic'
}

case_processors_follow_affinity() {
  [[ -z ${THRESHER_EMULATE:-} ]] || skip "the emulator cannot start this machine's programs"
  compile Probes
  thresher Probes processors | diff - <(echo 1)
}

case_library_keeps_arithmetic() {
  compile Probes
  "$THRESHER_CC" -shared -fPIC "$programs/FastMath.c" -lm -o libFastMath.so
  thresher --enable-native-access=ALL-UNNAMED -Djava.library.path=. Probes denormals | diff - <(echo true)
}

case_jlink() {
  [[ -f $THRESHER_IMAGE/jmods/java.base.jmod ]] || skip "the image has no modules to link"
  "$THRESHER_IMAGE/bin/jlink" --add-modules java.base --output image
  compile Hello
  image/bin/java -showversion -Xcomp '-XX:SharkCompileOnly=Hello::*' -XX:+PrintCompilation Hello >out 2>err
  holds err '^Thresher'
  holds out 'Hello::main'
  lacks err warning
}

case_malformed_options() {
  local option status
  for option in -Xmx1x -Xmx99999999999t -Xss -Xunheard -XX:MaxRAMPercentage=101 -XX:CompileThreshold=-1 \
    -XX:+CompileThreshold -XX:PrintCompilation -XX:CompileCommand=exclude -agentlib:jdwp -javaagent:a.jar; do
    status=0
    thresher "$option" -version 2>err || status=$?
    ((status == 1)) || fail "$option gives status $status"
    option=${option#*:}
    holds err "${option#+}"
  done
}

case_signals() {
  compile Signals
  : >out
  "$THRESHER_IMAGE/bin/java" Signals >out &
  local vm=$! status=0
  await out ready
  kill -QUIT "$vm"
  await out 'Found 1 deadlock'
  kill -TERM "$vm"
  wait "$vm" || status=$?
  ((status == 143)) || fail "SIGTERM gives status $status"
  holds out 'at Signals.cross\(Signals.java:[0-9]+\)'
  holds out 'which is held by "two"'
  holds out '^hook$'
}

case_crash() {
  compile Signals
  ulimit -c 0
  if thresher --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED Signals crash 2>err; then fail "no crash"; fi
  holds err 'SIGSEGV at address 0x1000,'
  holds err 'at Signals.main'
  holds err 'Being compiled'
  holds hs_err_pid*.log 'at Signals.main'
  if thresher -XX:ErrorFile=named-%p --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED Signals crash 2>/dev/full; then
    fail "no crash"
  fi
  holds named-[0-9]* '/libjvm\.so$'
}

# Usage: embed JAVA-HOME
embed() {
  "$THRESHER_CC" -I"$THRESHER_JDK/include"{,/linux} "$programs/Embedding.c" -L"$1/lib/server" -ljvm -pthread \
    -Wl,-rpath,"$1/lib/server" -o embedding
  on_target ./embedding
}

case_embedding() {
  compile Hello
  embed "$THRESHER_TARGET_JDK" >hotspot.out
  embed "$THRESHER_IMAGE" >thresher.out
  holds thresher.out '^destroyed 0$'
  diff -u hotspot.out thresher.out
}

enter_empty_folder "$2"
"case_$1"
