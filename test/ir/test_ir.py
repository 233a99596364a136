"""The graph of each program here matches its CHECK lines, and with its optimisation off its OFF lines."""

import pytest

from harness import build
from harness.programs import programs_in

pytestmark = pytest.mark.only_if(build.HAS_SHARK)

UNFIT = ["Vectorization"] if build.TARGET in ("mips64el", "riscv64") else []  # their baselines have no vectors


@pytest.mark.parametrize("program, prefix", [
    pytest.param(each, prefix, id=f"{each.name}/{prefix}")
    for each in programs_in("ir") if each.name not in UNFIT
    for prefix in (["CHECK", "OFF"] if each.lines("off") else ["CHECK"])])
def test_program(program, prefix):
    program.check_graphs(prefix, *(program.words("off") if prefix == "OFF" else []))
