"""A few random programs of each family. scripts/fuzz runs more."""

from functools import cache

import pytest

from harness import build
from harness.commands import hotspot
from harness.programs import RECORDS, Program, derive, modes

# Arithmetic22 gathers fields through vectors of addresses. Objects1 has casts between inlined methods, and the other
# two have casts in loops.
FAMILIES = {"Arithmetic": ("Generator", [1, 2, 3, 4, 22]), "Objects": ("ObjectGenerator", [1, 6, 7])}


@cache
def generate(family, seed):
    generator = Program(build.TESTS / f"random/{FAMILIES[family][0]}.java")
    name = f"{family}{seed}"

    def write(folder):
        (folder / f"{name}.java").write_text(hotspot("-cp", generator.classes(), generator.name, name, str(seed)).out)

    return Program(derive(RECORDS / "generated" / name, build.TESTS.glob("random/*.java"), write) / f"{name}.java")


@pytest.mark.parametrize("family, seed, mode", [
    pytest.param(family, seed, mode, id=f"{family}{seed}/{mode}")
    for family, (_, seeds) in FAMILIES.items() for seed in seeds for mode in modes()])
def test_program(family, seed, mode):
    program = generate(family, seed)
    assert program.output_in(mode) == program.expected()
