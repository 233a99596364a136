"""The Vector API, compiled, does what the library's Java code does, with no boxes and in each port's instructions."""

import os
import sys
from pathlib import Path

import pytest

from harness import build
from harness.cluster import Cluster
from harness.commands import find, holds, javac, lacks, thresher
from harness.programs import WITH_VECTORS, Program
from vectors.generator import Generator

pytestmark = pytest.mark.only_if(build.HAS_SHARK)
prints_any_target = pytest.mark.only_if(not build.IS_CROSS and sys.maxsize > 2**32)

FOLDER = build.TESTS / "vectors"
SEED = int(os.environ.get("THRESHER_VECTOR_SEED", "1"))
SHARE = float(os.environ.get("THRESHER_VECTOR_SHARE", "0.03" if build.IS_QEMU else "0.1"))
MODULE = ["--add-modules=jdk.incubator.vector", *["--enable-preview"] * (build.RELEASE == 21)]
HELPERS = "-XX:SharkCompileOnly=Inputs::*,java.util.Arrays::*"
COMMON = [*MODULE, "-Xbatch", "-XX:CompileThreshold=40", "-XX:+SharkVerify", "-XX:SharkCache=off", *WITH_VECTORS]
RESULT = r"^subject\d+ .*$"

# The flags of both runs, and those of the compiled one.
OPTIMIZED = "-XX:-TieredCompilation"
MODES: dict[str, tuple[list[str], list[str]]] = {
    "optimized": ([], [OPTIMIZED]),
    "quick": ([], []),
}
if not build.IS_QEMU:
    MODES["faulty"] = (["-DfaultsEarly=true"], [OPTIMIZED])
    MODES["stressed"] = ([], [OPTIMIZED, "-XX:DeoptimizeEvery=7", "-XX:CollectEvery=20000"])
if build.TARGET == "amd64":
    MODES["oldest"] = (["-XX:SharkCPU=x86-64"], [OPTIMIZED])
    if "avx2" in Path("/proc/cpuinfo").read_text():
        MODES["avx2"] = (["-XX:SharkCPU=x86-64-v3"], [OPTIMIZED])

# Processors that have vectors, where the port's oldest has none or few.
PROCESSORS = {"amd64": "x86-64-v3", "armhf": "cortex-a53", "mips64el": "i6400", "riscv64": "spacemit-x60",
              "s390x": "z14"}
WITH_AND_WITHOUT = ["armhf", "riscv64", "s390x"]


def generate(seed: int, share: float, flows: int) -> int:
    """Compiles the class Cases, and gives the number of its subjects."""
    generator = Generator(seed, build.RELEASE)
    generator.add_operations(share)
    generator.add_flows(flows)
    Path("Cases.java").write_text(generator.source())
    javac(*MODULE, "--source", str(build.RELEASE), "-nowarn", "-sourcepath", FOLDER, "-d", ".", "Cases.java")
    return len(generator.methods)


@pytest.mark.parametrize("mode", MODES)
def test_differential(mode):
    seed = 10 * SEED + list(MODES).index(mode)
    share = SHARE / 3 if mode == "stressed" else SHARE  # which compiles each method several times
    count = generate(seed, share, round(100 * share))
    shared, own = MODES[mode]
    flags = [*COMMON, *shared, f"-Dseed={seed}"]
    expected = find(thresher(*flags, HELPERS, "Cases").out, RESULT)
    compiled = thresher(*flags, *own, f"{HELPERS},Cases::subject*", "-XX:SharkPrintGraph=Cases::*", "Cases")
    Path("stdout").write_text(compiled.out)
    lacks(compiled.err, "Thresher")
    results = find(compiled.out, RESULT)
    assert len(results) == len(expected) == 2 * count
    assert [ours for ours, theirs in zip(results, expected) if ours != theirs] == []
    # The results would agree if nothing were compiled.
    assert len(set(find(compiled.out, r"^graph Cases::(subject\d+)"))) == count
    holds(compiled.out, r"= Lanewise ", r"= BoxVector ", r"virtual .*Vector")


@pytest.mark.only_if(not build.IS_CROSS)
def test_server(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", os.getcwd())
    cluster = Cluster()
    cluster.start_server()
    cluster.start_worker()
    count = generate(SEED, SHARE / 4, 3)
    flags = [*COMMON, OPTIMIZED, f"-Dseed={SEED}"]
    cluster.expected = thresher(*flags, HELPERS, "Cases").out
    vm = cluster.start_vm("vm", *flags, f"{HELPERS},Cases::subject*", "Cases")
    vm.finish()
    assert vm.out == cluster.expected
    assert len(set(find(cluster.worker.err, r'compiled "Cases::(subject\d+)'))) > count / 2  # some graphs are the same


@prints_any_target
@pytest.mark.parametrize("target", [*build.TARGETS, *(f"{each}:{PROCESSORS[each]}" for each in WITH_AND_WITHOUT)])
def test_selection(target):
    """LLVM ends the process at an operation that it cannot select."""
    count = generate(100 * SEED + sum(target.encode()) % 100, SHARE / 10, 0)
    output = thresher(*COMMON, OPTIMIZED, "-Dseed=1", f"{HELPERS},Cases::subject*", "-XX:SharkPrintAssembly=Cases::*",
                      *["-XX:SharkCPU=x86-64"] * (build.TARGET == "amd64"),  # so that no call takes a wide vector
                      f"-XX:SharkPrintTarget={target}", "Cases")
    assert len(set(find(output.out, r'^"?Cases::(subject\d+)"?:'))) == count


@prints_any_target
@pytest.mark.parametrize("target", build.TARGETS)
def test_instructions(target):
    printed = f"-XX:SharkPrintTarget={target}:{PROCESSORS.get(target, '')}"
    Program(FOLDER / "DotProduct.java").check(f"CHECK,{target}", printed)


@pytest.mark.parametrize("prefix, flag", [("CHECK", "-XX:+EnableVectorSupport"), ("OFF", "-XX:-EnableVectorSupport")],
                         ids=["on", "off"])
def test_graphs(prefix, flag):
    Program(FOLDER / "Graphs.java").check_graphs(prefix, flag)


def test_preferred():
    def run(*flags):
        output = Program(FOLDER / "Preferred.java").run_on_thresher("-XX:SharkCache=cache", *flags)
        facts = dict(line.split() for line in output.out.splitlines())
        assert int(facts["bytes"]) == 8 * int(facts["lanes"])
        return facts, find(output.err, r"^Shark: .*, (\d+) from the cache")

    facts, _ = run()
    assert facts["bytes"] == facts["MaxVectorSize"] and facts["EnableVectorSupport"] == "true"
    if build.TARGET == "amd64":
        features = Path("/proc/cpuinfo").read_text().split()
        wanted = ("64", "3") if "avx512bw" in features else ("32", "2") if "avx2" in features else ("16", "0")
        assert (facts["bytes"], facts["UseAVX"]) == wanted
        assert facts["UseFMA"] == str("fma" in features).lower()
        assert run("-XX:SharkCPU=x86-64")[0]["bytes"] == "16"
    assert run()[1] == ["1"]
    # The cached code is for another species.
    narrow, from_cache = run("-XX:MaxVectorSize=8")
    assert narrow["bytes"] == "8" and from_cache == ["0"]


@pytest.mark.only_if(not build.IS_QEMU)
def test_pinning_by_a_masked_access():
    javac(*MODULE, "--source", str(build.RELEASE), "-nowarn", "-d", ".", FOLDER / "Overhang.java")
    flags = [*COMMON, OPTIMIZED, "-Xmx32m", "-XX:SharkCompileOnly=Overhang::subject"]
    assert thresher(*flags, "Overhang").out == f"{[200_000] * 4}\n"
