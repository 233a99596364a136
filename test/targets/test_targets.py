"""The machine code that other targets would get."""

import sys

import pytest

from harness import build
from harness.programs import Program

# Any build prints any target's code, but the checks name the offsets of a 64-bit VM.
pytestmark = [pytest.mark.only_if(build.HAS_SHARK and not build.IS_CROSS and sys.maxsize > 2**32),
              pytest.mark.parametrize("tier", ["-XX:+TieredCompilation", "-XX:-TieredCompilation"],
                                      ids=["quick", "optimized"])]


@pytest.mark.parametrize("target", ["arm64", "armhf", "ppc64el", "riscv64"])
def test_barriers(target, tier):
    prefixes = f"CHECK,{target}" + f",{target}-inlined" * (tier == "-XX:-TieredCompilation")
    Program(build.TESTS / "targets/Barriers.java").check(prefixes, f"-XX:SharkPrintTarget={target}", tier)


@pytest.mark.parametrize("target", [*build.TARGETS, "armhf:cortex-a53"])
def test_operations(target, tier):
    Program(build.TESTS / "targets/Operations.java").check("CHECK", f"-XX:SharkPrintTarget={target}", tier)


def test_whole_stores(tier):
    Program(build.TESTS / "targets/WholeStores.java").check("CHECK", "-XX:SharkPrintTarget=amd64", tier)
