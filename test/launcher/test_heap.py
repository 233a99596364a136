"""The heap as an operator sees it, and its verifier."""

import resource

import pytest

from harness import build
from harness.commands import THRESHER, fails, find, holds, thresher
from harness.programs import compile_here

SHAPES = ["--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "HeapShapes"]
natively = pytest.mark.only_if(not build.IS_CROSS)


def test_changing_sizes():
    compile_here("launcher/HeapShapes")
    holds(thresher("-Xmx96m", *SHAPES, "sizes").out, r"^kept \d+$")


def test_dead_cells_on_dirty_cards():
    """They hold 250 MB in all. A concurrent trace must not take them for roots."""
    compile_here("launcher/HeapShapes")
    out = thresher("-Xmx600m", "-XX:ActiveProcessorCount=1", *SHAPES, "neighbours").out
    assert int(find(out, r"^most (\d+)$")[0]) < 170


def test_survivors_lie_together():
    compile_here("launcher/HeapShapes")
    for flag, percentages in (("-XX:+UseEvacuation", range(85, 101)), ("-XX:-UseEvacuation", range(5))):
        assert int(find(thresher(flag, *SHAPES, "closeness").out, r"^close (\d+)$")[0]) in percentages


def test_gaps_between_survivors_are_used():
    compile_here("launcher/HeapShapes")
    holds(thresher("-Xmx64m", *SHAPES, "gaps").out, "^refilled true$")


@natively
def test_memory_goes_back():
    compile_here("launcher/HeapShapes")
    out = thresher("-Xmx400m", "-Xint", "-XX:-UseTransparentHugePages", *SHAPES, "shrink").out
    megabytes = {name: int(figure) for name, figure in find(out, r"^(\w+) (\d+)$")}
    assert megabytes["full"] - megabytes["empty"] > 80
    assert megabytes["huge"] < 50  # the kernel may give them to malloc


@natively
def test_limited_address_space():
    compile_here("launcher/HeapShapes")
    limit = 1500 << 20
    for flags in ([], ["-Xmx400m"]):
        output = thresher(*flags, *SHAPES, "shrink",
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))
        holds(output.out, "^empty ")


@pytest.mark.only_if(build.TARGET == "amd64")
def test_width_of_references():
    compile_here("launcher/HeapShapes")
    for flag, width in (("-Xmx64m", 4), ("-Xmx24g", 4), ("-Xmx40g", 8), ("-XX:-UseCompressedOops", 8),
                        ("-XX:+UseBoehmGC", 8)):
        out = thresher(flag, "-XX:+PrintFlagsFinal", *SHAPES, "width").out
        holds(out, f"^{width}$", f"UseCompressedOops +:?= {'true' if width == 4 else 'false'}")


def test_verifier_finds_faults():
    compile_here("launcher/HeapShapes")
    for damage, fault in (("unmarked", "is to a young object, and its card is clean"),
                          ("dangling", "points at no object")):
        holds(fails(*THRESHER, "-XX:+VerifyHeap", *SHAPES, damage).err, f"heap verification: .*{fault}")
