"""The VM as a process: its memory, its signals, its end, and the native code that shares it."""

import signal
from pathlib import Path

import pytest

from harness import build
from harness.commands import EAGER, TARGET_HOTSPOT, THRESHER, Background, fails, holds, hotspot, run, thresher
from harness.launching import SOURCES, WITH_NATIVES, compile_library, compile_with_library
from harness.programs import compile_here

natively = pytest.mark.only_if(not build.IS_CROSS)


@natively
def test_whole_elements():
    """The C library may copy byte by byte, so it must never be given an array of wider elements."""
    compile_here("launcher/WideCopies")
    compile_library("launcher/WatchedMoves", "watched.so", "-fno-builtin")
    for mode in ("-Xint", "-Xcomp"):
        with open("both", "w") as both:
            thresher(mode, "-XX:SharkCompileOnly=WideCopies::*", "WideCopies", stdout=both, stderr=both,
                     env={"LD_PRELOAD": str(Path("watched.so").resolve())})
        assert Path("both").read_text().splitlines() == ["bytes", "moved by the C library", "wider", "done"]


def test_threads_stop_before_destructors():
    compile_with_library("launcher/LateCalls")
    for ending in ("system", "native", "return"):
        assert thresher(*WITH_NATIVES, "LateCalls", ending).out.split() in (["stopped"], ["stopped"] * 2)


def test_unloaded_names():
    """The program fails if its native memory grows."""
    compile_here("launcher/UnloadedNames")
    thresher("-Xmx64m", "UnloadedNames")


def test_other_boehm():
    compile_with_library("launcher/OtherBoehm", "-lgc")
    expected = run(*TARGET_HOTSPOT, *WITH_NATIVES, "OtherBoehm")
    flags = ["-XX:+UseBoehmGC", *WITH_NATIVES]
    assert thresher(*flags, "OtherBoehm") == expected
    if not build.IS_CROSS:  # as if the program that starts the VM were linked to it
        assert thresher(*flags, "OtherBoehm", env={"LD_PRELOAD": "libgc.so.1"}) == expected


def test_library_loads_again():
    compile_with_library("launcher/Redeployed")
    expected = run(*TARGET_HOTSPOT, *WITH_NATIVES, "Redeployed").out
    for flags in ([], EAGER):
        assert thresher(*flags, *WITH_NATIVES, "Redeployed").out == expected


def test_dropped_references():
    compile_here("launcher/DroppedReferences")
    expected = hotspot("-Xmx64m", "-Xint", "DroppedReferences").out
    apart = ["-Xbatch", "-XX:-Inline", "-XX:SharkCompileOnly=DroppedReferences*,!*::keepsVariable"]
    # In these, a stale word in one of the VM's C++ frames keeps the list on some ports.
    stricter = [["-Xint"], [*apart, "-XX:CompileThreshold=100"], [*apart, "-Xcomp"]] if build.TARGET == "amd64" else []
    for flags in (EAGER, *stricter):
        assert thresher("-Xmx64m", *flags, "DroppedReferences").out == expected


# On some ports, another stale word keeps the object.
@pytest.mark.only_if(build.TARGET == "amd64" and build.HAS_SHARK)
def test_narrow_spills():
    compile_here("launcher/NarrowSpills")
    apart = [*EAGER, "-XX:-Inline", "-XX:-TieredCompilation", "-XX:SharkCompileOnly=*::subject*"]
    assert thresher(*apart, "NarrowSpills").out == hotspot("NarrowSpills").out


@natively
def test_without_membarrier():
    run(*build.CC, SOURCES / "NoMembarrier.c", "-o", "restricted")
    compile_with_library("java/UndisturbedNatives")
    holds(run("./restricted", *THRESHER, *WITH_NATIVES, "-Xmx32m", *EAGER, "UndisturbedNatives").out, "^20 24260$")


def test_membarrier_is_registered_at_load():
    compile_library("launcher/EarlyBarrier", "libEarlyBarrier.so")
    assert thresher("-agentpath:./libEarlyBarrier.so", "-version").out == "early\n"


@natively
def test_processors_follow_affinity():
    compile_here("launcher/Probes")
    assert thresher("Probes", "processors").out == "1\n"


def test_library_keeps_arithmetic():
    compile_here("launcher/Probes")
    compile_library("launcher/FastMath", "libFastMath.so", "-lm")
    assert thresher(*WITH_NATIVES, "Probes", "denormals").out == "true\n"


def test_signals():
    compile_here("launcher/Signals")
    vm = Background("vm", *THRESHER, "Signals")
    vm.await_output("ready")
    vm.process.send_signal(signal.SIGQUIT)
    vm.await_output("Found 1 deadlock")
    vm.process.terminate()
    vm.finish(143)
    holds(vm.out, r"at Signals.cross\(Signals.java:\d+\)", 'which is held by "two"', "^hook$")


def test_crash():
    compile_here("launcher/Signals")
    crash = ["--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "Signals", "crash"]
    holds(fails(*THRESHER, *crash).err, "SIGSEGV at address 0x1000,", "at Signals.main", "Being compiled")
    [report] = Path().glob("hs_err_pid*.log")
    holds(report.read_text(), "at Signals.main")
    with open("/dev/full", "w") as full:
        fails(*THRESHER, "-XX:ErrorFile=named-%p", *crash, stderr=full)
    [report] = Path().glob("named-[0-9]*")
    holds(report.read_text(), r"/libjvm\.so$")
