"""The command line."""

import resource
import signal
from pathlib import Path

import pytest

from harness import build
from harness.commands import EAGER, THRESHER, fails, find, holds, hotspot, thresher
from harness.launching import like_hotspot
from harness.programs import compile_here


def test_options_manual():
    assert thresher("-XX:+PrintOptionsManual", "-version").out == (build.ROOT / "docs/options.md").read_text()


def test_limits():
    compile_here("launcher/Limits")
    small = ["-Xmx64m", "-XX:MaxDirectMemorySize=1m"]
    assert thresher("-Xmx1g", *small, "-Xss256k", "-XX:ActiveProcessorCount=7", "Limits").out.splitlines() == [
        "heap 67108864", "processors 7", "property null", "no direct memory"]
    assert (thresher(*small, "-XX:ActiveProcessorCount=7", "-XX:ActiveProcessorCount=-1", "Limits").out ==
            thresher(*small, "Limits").out)
    holds(thresher("-XX:MaxRAM=2g", "-XX:MaxRAMPercentage=12.5", "Limits").out, "^heap 268435456$")
    holds(thresher("-Djava.vm.name=Impostor", "--version").out, "^Thresher")
    ours, theirs = (find(vm("-Xmx64m", "-XX:+PrintFlagsFinal", "-version").out, ".* MaxHeapSize.*")
                    for vm in (thresher, hotspot))
    assert ours == theirs != []


def test_small_heap_and_stack():
    compile_here("launcher/Exhaustion")
    like_hotspot(0, "-Xmx8m", "-Xss160k", "Exhaustion")
    like_hotspot(3, "-Xmx16m", "-XX:+ExitOnOutOfMemoryError", "Exhaustion")


def test_out_of_memory_actions():
    compile_here("launcher/Exhaustion")
    action = "-XX:OnOutOfMemoryError="
    like_hotspot(0, "-Xmx16m", action + "echo 100%%;echo twice", "Exhaustion")
    holds(thresher("-Xmx16m", action + "echo one", action + "echo two", "Exhaustion").out, "^one$", "^two$")
    thresher("-Xmx16m", action + "kill -9 %p", "Exhaustion", status=-signal.SIGKILL)
    output = fails(*THRESHER, "-Xmx16m", "-XX:+CrashOnOutOfMemoryError", "Exhaustion")
    holds(output.out, "^Aborting due to java.lang.OutOfMemoryError: Java heap space")
    holds(output.err, "at Exhaustion.main")


def test_finalization():
    compile_here("launcher/Finalized")
    holds(thresher("Finalized").out, "^finalized$")
    holds(thresher("--finalization=disabled", "Finalized").out, "^only collected$")


def test_verbose():
    compile_here("launcher/Exhaustion")
    holds(thresher("-verbose:class", "-verbose:gc", "-verbose:jni", "-Xmx16m", "Exhaustion").out,
          "class,load.* Exhaustion source: file:", r"\[gc *\] GC\(0\)",
          "Dynamic-linking native method java.io.FileOutputStream.writeBytes")


def test_times():
    compile_here("launcher/Exhaustion")
    holds(thresher("-XX:+PrintTimes", "-Xint", "-Xmx16m", "Exhaustion").err,
          "^  Zero .*[1-9].*%$", r"^  Compilers +0\.00 s +0\.0%$")


@pytest.mark.only_if(build.HAS_SHARK)
def test_perf_map():
    compile_here("launcher/OwnPerfMap")
    holds(thresher("-XX:+SharkPerfMap", *EAGER, "OwnPerfMap").out, r"^[0-9a-f]+ [0-9a-f]+ OwnPerfMap::twice \[quick\]$")


def test_options_from_environment():
    compile_here("launcher/Hello")
    like_hotspot(0, "Hello", env={"JAVA_TOOL_OPTIONS": "-Dgreeting='from the tool' -Xss1m"})
    like_hotspot(0, "-Dgreeting=second", "Hello", env={"JAVA_TOOL_OPTIONS": "-Dgreeting=first"})
    like_hotspot(0, "-Dgreeting=second", "Hello", env={"_JAVA_OPTIONS": "-Dgreeting=last"})
    like_hotspot(0, "-Dgreeting=grüß", "Hello", env={"LC_ALL": "C.UTF-8"})


@pytest.mark.only_if(build.HAS_SHARK)
def test_compile_commands():
    def compiled_with(*options):
        log = thresher("-Xcomp", "-XX:+PrintCompilation", *options, "Hello").out
        return set(find(log, r"(Hello::main|String::valueOf)\b"))

    compile_here("launcher/Hello")
    assert compiled_with("-XX:CompileOnly=Hel,java/lang/String.valueOf") == {"Hello::main", "String::valueOf"}
    assert compiled_with("-XX:CompileCommand=compileonly,java.lang.String::val*") == {"String::valueOf"}
    assert compiled_with(
        "-XX:CompileOnly=::main,::valueOf", "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=exclude java/lang/String valueOf (Ljava/lang/Object;)Ljava/lang/String;") == {"Hello::main"}


def test_foreign_options():
    output = thresher("-XX:+UseG1GC", "-XX:G1HeapRegionSize=4m", "-Xshare:auto", "-Xlog:disable", "-XX:+Unheard",
                      "--version")
    assert output.err == "Thresher warning: ignoring the unknown option -XX:+Unheard\n"


def test_unfulfilled_options():
    for option in ("-XX:MaxMetaspaceSize=64m", "-XX:+HeapDumpAfterFullGC", "-Xlog:codecache"):
        assert thresher(option, "--version").err == f"Thresher warning: {option} is not supported, and has no effect\n"
    assert thresher("-XX:-HeapDumpOnOutOfMemoryError", "-Xmaxf0.6", "-Xminf0.3", "--version").err == ""
    with open("/dev/full", "w") as full:
        thresher("-XX:+Unheard", "--version", stderr=full)


def test_malformed_options():
    for option in ("-Xmx1x", "-Xmx99999999999t", "-Xss", "-Xunheard", "-XX:MaxRAMPercentage=101",
                   "-XX:CompileThreshold=-1", "-XX:+CompileThreshold", "-XX:PrintCompilation",
                   "-XX:CompileCommand=exclude"):
        assert option.split(":")[-1].lstrip("+") in thresher(option, "-version", status=1).err


def test_start_scripts():
    def allow_few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    compile_here("launcher/Probes")
    like_hotspot(0, "Probes", "files", preexec_fn=allow_few_files)
    like_hotspot(0, "Probes", "version")
    like_hotspot(0, "--add-opens=java.base/java.lang=ALL-UNNAMED", "-XX:-CompactStrings", "Probes", "strings")
    like_hotspot(0, "-XX:+UnlockDiagnosticVMOptions", "-XX:+ShowHiddenFrames", "Probes", "frames")
    Path("options").write_bytes(b"\xef\xbb\xbf-Xmx100m\r\n")
    assert thresher("-XX:VMOptionsFile=options", "Probes", "arguments").out == "[-Xmx100m]\n"
    Path("flags").write_bytes(b"# The heap\r\nMaxRAM=1g  # of the machine\r\nMaxRAMFraction=8\r\n")
    assert thresher("-XX:Flags=flags", "Probes", "heap").out == "128\n"
    assert thresher("-XX:MaxRAMFraction=2", "-XX:Flags=flags", "Probes", "heap").out == "512\n"
    output = thresher("-Xmx64m", "Probes", "heap", env={"GC_MAXIMUM_HEAP_SIZE": "300000", "GC_PRINT_STATS": "1"})
    assert (output.out, output.err) == ("64\n", "")
    holds(thresher("-XX:+PrintFlagsFinal", "-version").out, " InitialHeapSize += [1-9].*ergonomic")
