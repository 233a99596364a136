"""Programs that need a newer library than JDK 17's. One with CHECK lines is a check on generated code."""

import pytest

from harness import build
from harness.programs import modes, programs_in


def cases():
    for program in programs_in("releases"):
        if build.RELEASE < int(program.words("since")[0]):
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
