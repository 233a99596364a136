"""The sampler, and what perf and gdb are told."""

from pathlib import Path

import pytest

from harness import build
from harness.commands import THRESHER, fails, find, holds, lacks, run, thresher
from harness.programs import compile_here

with_shark = pytest.mark.only_if(build.HAS_SHARK)


def assert_mostly_in_inner(file):
    counts = {stack: int(count) for stack, count in find(file.read_text(), r"^(Busy::main.*) (\d+)$")}
    assert 10 <= sum(counts.values()) <= 2 * counts["Busy::main;Busy::outer;Busy::inner"]


def test_stacks_interpreted():
    compile_here("tools/Busy")
    thresher("-Xint", "-XX:SampleStacks=stacks of %p", "Busy", "1500")
    [stacks] = Path().glob("stacks of [1-9]*")
    assert_mostly_in_inner(stacks)
    for line in stacks.read_text().splitlines():
        holds(line, r"^[^;]+(;[^;]+)* [1-9]\d*$")


@with_shark
def test_stacks_compiled():
    """Optimised, inner has no frame, and is known only by the program counter."""
    compile_here("tools/Busy")
    thresher("-Xbatch", "-XX:-TieredCompilation", "-XX:SharkCompileOnly=Busy::*", "-XX:-Inline",
             "-XX:SampleStacks=stacks", "-XX:SampleLog=log", "Busy", "8000")
    assert_mostly_in_inner(Path("stacks"))
    holds(Path("log").read_text(), r"^\d+ code optimised Busy::inner$", r"^\d+ sample optimised Busy::inner$",
          r"^\d+ deoptimisation zero Busy::guess$", r"^\d+ sample compilers -$")


def test_stacks_unwritable():
    assert (fails(*THRESHER, "-XX:SampleStacks=absent/stacks", "-version").err ==
            "Thresher: cannot write absent/stacks: No such file or directory\n")


@with_shark
def test_frame_pointer():
    compile_here("tools/Deep")
    flags = ["-Xcomp", "-XX:SharkCompileOnly=Deep::outer", "-XX:SharkPrintLLVM=Deep::outer", "-XX:SharkCache=off"]
    holds(thresher(*flags, "-XX:+PreserveFramePointer", "Deep").out, '"frame-pointer"="all"')
    lacks(thresher(*flags, "Deep").out, "frame-pointer")


@with_shark
@pytest.mark.only_if(not build.IS_CROSS)
def test_gdb():
    def debug():
        commands = ["set breakpoint pending on", "break JVM_Halt", "run", "backtrace", "info sharedlibrary", "continue"]
        out = run("gdb", "-nx", "-batch", *(f"-ex={command}" for command in commands), "--args", *THRESHER,
                  "-XX:+SharkGdb", "-Xcomp", "-XX:SharkCompileOnly=Deep::*", "Deep").out
        assert find(out, r"^#.*?(Deep::[a-z]+|start_thread)") == ["Deep::inner", "Deep::outer", "Deep::main",
                                                                  "start_thread"]
        return out

    compile_here("tools/Deep")
    holds(debug(), "libLLVM")
    lacks(debug(), "libLLVM")  # the code now comes from the cache
