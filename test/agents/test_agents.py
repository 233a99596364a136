"""Java agents, native agents and the debugger, beside HotSpot."""

import zipfile

import pytest

from harness import build
from harness.commands import HOTSPOT, TARGET_HOTSPOT, THRESHER, Background, fails, find, holds, hotspot, run, thresher
from harness.launching import compile_with_library
from harness.programs import COLLECTING, MODES, SUBJECTS_ONLY, Program, compile_here, modes

JDWP = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0"


def write_agent(name):
    compile_here(f"agents/{name}")
    with zipfile.ZipFile("agent.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Premain-Class: {name}\nAgent-Class: {name}\n"
                                             "Can-Redefine-Classes: true\nCan-Retransform-Classes: true\n")


@pytest.mark.parametrize("mode", modes("cached", "drafted", "compiled", "uncompressed"))
def test_redefinition(mode):
    write_agent("Redefined")
    program = ["-XX:-OmitStackTraceInFastThrow", "-javaagent:agent.jar=loading", "Redefined"]
    expected = hotspot(*program).out
    holds(expected, "^load-2$", "^running-1 callee-2", "^java.lang.VerifyError$", "^Nothing is there$")
    assert thresher(*MODES[mode], "-XX:+SharkVerify", *program).out == expected


@pytest.mark.parametrize("mode", modes("cached", "drafted", "compiled", "uncompressed", "boehm"))
def test_redefinition_that_writes_a_final(mode):
    write_agent("LateWrite")
    program = ["-javaagent:agent.jar", "LateWrite"]
    assert thresher(*MODES[mode], *program).out == hotspot("-Xint", *program).out == "1000\n2000\n3000\n"


def test_retransformation():
    write_agent("Retransformed")
    program = ["-javaagent:agent.jar", "Retransformed"]
    expected = hotspot(*program).out
    holds(expected, r"^admin\[", r"^root\[NEW, BLOCKED\]71", "^AAAA-BBBB$", r"^Retransformed\$Needed$",
          "^the new body ran$")
    assert thresher(*MODES["eager"], "-XX:SharkCompileOnly=sun.security.ec.XDH*::*", *program).out == expected


@pytest.mark.skipif(build.RELEASE < 21, reason="there are no virtual threads")
def test_suspending_every_virtual_thread():
    compile_with_library("agents/AllSuspended")
    program = ["--enable-native-access=ALL-UNNAMED", "-agentpath:./libAllSuspended.so",
               "-Djdk.virtualThreadScheduler.parallelism=1", "AllSuspended"]
    assert thresher(*program).out == "false 0 true\n"


@pytest.mark.only_if(build.HAS_SHARK)
def test_cache_under_an_agent():
    write_agent("Redefined")
    flags = [*MODES["eager"], "-XX:+SharkPrintStatistics"]
    for agent, word in [("", "load-1"), ("=loading", "load-2"), ("", "load-1"), ("=loading", "load-2")]:
        output = thresher(*flags, f"-javaagent:agent.jar{agent}", "Redefined", "briefly")
        assert output.out == f"{word}\n"
    holds(output.err, r"^Shark: .*, [1-9]\d* from the cache")


def test_attaching_an_agent():
    write_agent("Attached")
    program = ["-Djdk.attach.allowAttachSelf", "Attached"]
    assert thresher(*program).out == hotspot(*program).out != ""


def test_native_agent():
    compile_with_library("agents/Inspected")
    program = ["--enable-native-access=ALL-UNNAMED", "-agentpath:./libInspected.so", "Inspected"]
    expected = run(*TARGET_HOTSPOT, *program).out
    holds(expected, "^99 references, 100 objects, 1 tagged$", "^death$")
    assert thresher(*program).out == expected


def test_bad_agents():
    compile_with_library("agents/Inspected")
    for agent, message in [("-agentpath:./libInspected.so=fail", "libInspected.so"), ("-agentlib:missing", "missing"),
                           ("-javaagent:missing.jar", "missing.jar")]:
        output = run(*THRESHER, agent, "Inspected", status=1)
        holds(output.out + output.err, message)


def debug(*java, debuggee="Debuggee"):
    vm = Background("vm", *java, JDWP, debuggee)
    vm.await_output(r"address: \d+\n")
    seen = hotspot("Debugger", find(vm.out, r"address: (\d+)")[0], debuggee).out
    vm.finish()
    return seen, [line for line in vm.out.splitlines() if not line.startswith("Listening")]


@pytest.mark.parametrize("mode", modes("mixed", "cached", "compiled", "uncompressed", "boehm"))
def test_debugger(mode):
    compile_here("agents/Debuggee")
    compile_here("agents/Debugger")
    expected = debug(*HOTSPOT, "-Xint")
    holds(expected[0], " wide=7000000000 ", "^42$", "^0 becomes -2$")
    assert debug(*THRESHER, *MODES[mode], "-XX:+SharkVerify") == expected


@pytest.mark.skipif(not build.HAS_SHARK, reason="only Shark removes objects")
def test_debugger_sees_removed_objects():
    Program(build.TESTS / "agents/Removed.java").check_graphs("CHECK", f"{JDWP},suspend=n,quiet=y")
    compile_here("agents/Removed")
    compile_here("agents/Debugger")
    expected = debug(*HOTSPOT, "-Xint", debuggee="Removed")
    assert expected[1] == ["81765"]
    assert debug(*THRESHER, "-Xbatch", *SUBJECTS_ONLY, "-XX:+SharkVerify", debuggee="Removed") == expected


@pytest.mark.skipif(not build.HAS_SHARK, reason="only Shark removes boxes")
def test_debugger_sees_vectors():
    program = Program(build.TESTS / "vectors/Unboxed.java")
    program.check_graphs("CHECK", f"{JDWP},suspend=n,quiet=y")
    compile_here("vectors/Unboxed")
    compile_here("agents/Debugger")
    expected = debug(*HOTSPOT, "-Xint", *program.words("flags"), debuggee="Unboxed")
    assert expected[1] == ["42135"]
    assert debug(*THRESHER, "-Xbatch", *SUBJECTS_ONLY, "-XX:+SharkVerify", *program.words("flags"),
                 debuggee="Unboxed") == expected


@pytest.mark.skipif(build.RELEASE < 21, reason="there are no virtual threads")
@pytest.mark.parametrize("stacks", [[], ["-XX:ResidentStacksSize=1", *COLLECTING]], ids=["resident", "frozen"])
def test_debugger_sees_parked_threads(stacks):
    compile_here("virtual/Parked")
    compile_here("agents/Debugger")
    expected = debug(*HOTSPOT, "-Xint", "--enable-preview", debuggee="Parked")
    assert expected[1][0] == "text 0 label-1" and expected[1][-1] == "text 9 label-2"
    expected[1][0] = "set label-1"
    assert debug(*THRESHER, *stacks, "--enable-preview", debuggee="Parked") == expected


@pytest.mark.parametrize("name", ["HeldMonitors", "LoopEntry", "RebuiltValues"])
@pytest.mark.parametrize("mode", modes("interpreted", "mixed", "cached", "drafted", "compiled", "uncompressed",
                                       "boehm"))
def test_debuggable_code(name, mode):
    program = Program(build.TESTS / f"java/{name}.java")
    assert program.output_in(mode, f"{JDWP},suspend=n,quiet=y") == program.expected()


MISTAKES = {"overrun": "failed bounds check", "deleted": "Bad global or local ref", "kind": "Invalid global JNI handle",
            "class": "is not a class", "field": r"Field type \(instance\) mismatch", "holder": "Wrong field ID",
            "static": "Static field ID", "method": "Static method ID", "string": "non-string",
            "elements": "element type mismatch", "twice": "had not given, or has released"}
WARNINGS = {"pending": "with exception pending", "critical": "in the scope of Get/ReleasePrimitiveArrayCritical",
            "unchecked": "without checking exceptions when required to from CallStaticVoidMethod"}


def test_checked_jni():
    compile_with_library("agents/Mistakes")
    java = [*THRESHER, *MODES["eager"], "-Xcheck:jni", "--enable-native-access=ALL-UNNAMED", "-Djava.library.path=.",
            "Mistakes"]
    assert run(*java, "none").out == ""
    for mistake, message in MISTAKES.items():
        output = fails(*java, mistake)
        holds(output.out + output.err, f"^FATAL ERROR in native method: .*{message}", r"at Mistakes\.make")
    for mistake, message in WARNINGS.items():
        holds(run(*java, mistake).out, f"^WARNING in native method: .*{message}", r"at Mistakes\.make")


def test_checked_jni_passes_right_code():
    program = Program(build.TESTS / "java/JniFunctions.java")
    lines = program.run_on_thresher("-Xcheck:jni").out.splitlines()
    assert [line for line in lines if not line.startswith(("WARNING in", "\tat "))] == program.expected().splitlines()
