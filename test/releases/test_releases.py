"""Programs that need a newer library than JDK 17's. One with CHECK lines is a check on generated code."""

import pytest

from harness import build
from harness.programs import in_modes, modes, programs_in

PROGRAMS = [each for each in programs_in("releases") if build.RELEASE >= int(each.words("since")[0])]


def cases():
    for program in PROGRAMS:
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


@pytest.mark.parametrize("stacks", [[], ["-XX:ResidentStacksSize=1"]], ids=["resident", "frozen"])
@in_modes([each for each in PROGRAMS if each.lines("unmounts")], [x for x in modes() if x in ("stressed", "boehm")])
def test_parked_stacks_under_stress(program, mode, stacks):
    assert program.output_in(mode, "-XX:CompileThreshold=1000", *stacks) == program.expected()
