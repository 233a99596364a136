"""Programs that need a newer library than JDK 17's. One with CHECK lines is a check on generated code."""

import pytest

from harness import build
from harness.commands import EAGER, THRESHER, holds, run
from harness.programs import Program, compile_here, in_modes, modes, programs_in

PROGRAMS = [each for each in programs_in("releases") if build.RELEASE >= int(each.words("since")[0])]

# On some targets the library's own linker makes every call, through libffi.
CALLS_DIRECTLY = build.HAS_SHARK and build.TARGET not in ("armhf", "i386", "mips64el")
APPLIES = {
    "DirectDowncall": CALLS_DIRECTLY,
    "ForeignCalls": build.TARGET != "i386",  # that linker fails at its upcalls there: see docs/releases.md
    "SegmentLoops": build.TARGET != "riscv64",  # which has no vectors
}


def cases():
    for program in PROGRAMS:
        if not APPLIES.get(program.name, True):
            continue
        # These use too much of the library to compile all of it.
        for mode in ["graph"] * build.HAS_SHARK if program.lines("CHECK-LABEL") else modes("compiled", "stressed"):
            yield pytest.param(program, mode, id=f"{program.name}/{mode}")


@pytest.mark.parametrize("program, mode", cases())
def test_program(program, mode):
    if mode == "graph":
        program.check_graphs("CHECK")
    else:
        threshold = ["-XX:CompileThreshold=1000"] if mode in ("eager", "cached") else []
        assert program.output_in(mode, *threshold) == program.expected()


@pytest.mark.only_if(build.RELEASE >= 21 and CALLS_DIRECTLY)
def test_compiled_downcalls():
    """Shark compiles nothing else, so under an emulator too every shape is soon called from its code."""
    program = Program(build.TESTS / "releases/ForeignCalls.java")
    output = program.run_on_thresher(*EAGER, "-XX:SharkCompileOnly=*::downcall*")
    holds(output.err, r"^Shark: [1-9]\d+ compiled")
    assert output.out == program.expected()


@pytest.mark.parametrize("stacks", [[], ["-XX:ResidentStacksSize=1"]], ids=["resident", "frozen"])
@in_modes([each for each in PROGRAMS if each.lines("unmounts")], [x for x in modes() if x in ("stressed", "boehm")])
def test_parked_stacks_under_stress(program, mode, stacks):
    assert program.output_in(mode, "-XX:CompileThreshold=1000", *stacks) == program.expected()


def crowd(*command, most):
    compile_here("releases/Crowd")
    return run(*command, "--enable-preview", f"-Dmost={most}", "Crowd").out.splitlines()


ALL_WELL = ["a mapping for each: false", "all ran: true", "one more"]


@pytest.mark.skipif(build.RELEASE < 21 or build.IS_CROSS, reason="it needs virtual threads, and a 64-bit host")
def test_more_virtual_threads_than_the_kernel_has_mappings():
    assert crowd(*THRESHER, "-Xmx256m", most=70_000) == ALL_WELL


@pytest.mark.skipif(build.RELEASE < 21 or build.IS_CROSS, reason="the limit would be the emulator's")
def test_address_space_runs_out():
    message, *rest = crowd("prlimit", f"--as={4 << 30}", *THRESHER, "-Xmx128m", most=1_000_000)
    assert message.startswith("unable to create virtual thread") and rest == ALL_WELL


@pytest.mark.only_if(build.RELEASE >= 21 and build.HAS_SHARK and build.TARGET == "amd64")
def test_bits_move_without_bmi2():
    program = Program(build.TESTS / "releases/BitIntrinsics.java")
    assert program.output_in("eager", "-XX:SharkCPU=x86-64") == program.expected()
