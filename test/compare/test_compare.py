"""The thresher command, and its comparison."""

import json
import os
import statistics
from pathlib import Path

import pytest

from harness import build
from harness.commands import Background, find, holds, javac, lacks, run
from harness.programs import compile_here

COMMAND = build.IMAGE / "bin/thresher"
REPORTS = ["--json", "figures.json", "--html", "page.html"]

beside_hotspot = pytest.mark.only_if(not build.IS_CROSS)


@pytest.fixture(autouse=True)
def leaves_no_temporary_files(empty_folder, monkeypatch):
    os.mkdir("scratch")
    monkeypatch.setenv("TMPDIR", os.path.abspath("scratch"))
    yield
    assert os.listdir("scratch") == []


def compare(vms, *arguments, status=0):
    return run(COMMAND, "compare", *(f"--vm={vm}" for vm in vms.split()), *arguments, status=status)


def figures():
    return json.loads(Path("figures.json").read_text())


def page():
    return Path("page.html").read_text(errors="replace")


def test_help():
    commands = find(run(COMMAND, "--help").out, r"^  ([a-z]+)")
    assert len(commands) >= 2
    for command in commands:
        holds(run(COMMAND, command, "--help").out, f"^Usage: (thresher )?{command}")
    holds(run(COMMAND, "unheard", status=2).err, "no command is called 'unheard'")
    run(COMMAND, status=2)


def test_java():
    compile_here("tools/Telltale")
    assert run(COMMAND, "java", "-Xint", "Telltale", "status", status=3).out == "first\n"


@beside_hotspot
def test_own_program():
    compile_here("tools/Busy")
    output = compare("zero shark warm hotspot", "--runs", "2", *REPORTS, "--", "Busy", "1000")
    estimate = r" +[\d.]+ ± [\d.]+"
    holds(output.out, rf"^\| Zero +\|{estimate} m?s \|( +[\d.]+( m?s|%| MiB) \|){{3}} +1\.00x \|{estimate} \|$",
          "printed the same, and exited with status 0")
    assert find(output.err, r"^\[.*\] (.*): run ") == ["Zero", "Shark", "Shark, warm", "HotSpot",
                                                       "Shark", "Shark, warm", "HotSpot", "Zero"]
    [comparison] = figures()["comparisons"]
    assert comparison["agree"] and comparison["arguments"] == ["Busy", "1000"]
    zero, shark, _, hotspot = comparison["vms"]
    assert all(len(vm["runs"]) == 2 and vm["peakBytes"] > 1e7 and vm["cpuSeconds"] > 0 for vm in comparison["vms"])
    times = [each["seconds"] for each in zero["runs"]]
    assert zero["seconds"] == pytest.approx(statistics.mean(times))
    assert zero["secondsError"] == pytest.approx(12.706 * statistics.stdev(times) / 2**0.5)
    assert hotspot["speedUp"] == pytest.approx(zero["seconds"] / hotspot["seconds"])
    assert zero["overHotSpot"]["seconds"] == pytest.approx({"value": hotspot["speedUp"],
                                                            "error": hotspot["speedUpError"]})
    assert all(method["samples"] >= 10 for method in shark["profile"]["methods"])
    holds(page(), r"JDK: .* 17\.", r"Machine: .*\d+ processors", "Runs of each VM: 2")
    lacks(page(), r"<script|src=|href=|url\(|\{\{")
    assert not Path("caches").exists(), "the user's own cache is touched"


def test_noise():
    """Its first run is by far the longest."""
    Path("Uneven.java").write_text("""public class Uneven { public static void main(String[] a) throws Exception {
        if (new java.io.File("has run").createNewFile()) Thread.sleep(3000); } }""")
    javac("Uneven.java")
    holds(compare("zero", "--runs", "2", "--", "Uneven").out, "^- Zero is NOISY")
    out = compare("zero", "--runs", "1", "--", "Uneven").out
    holds(out, "^- One run cannot show its noise")
    lacks(out, "±|NOISY")


@pytest.mark.only_if(build.HAS_SHARK)
def test_caches():
    """With -Xbatch, the program waits for each compilation."""
    compile_here("tools/Busy")
    compare("shark warm", "--runs", "1", *REPORTS, "--", "-Xbatch", "-XX:SharkCompileOnly=Busy::*", "Busy", "8000")
    cold, warm = (vm["profile"] for vm in figures()["comparisons"][0]["vms"])
    assert cold["cpuSeconds"]["compilers"] > 4 * warm["cpuSeconds"]["compilers"]
    for hottest in (cold["methods"][0], warm["methods"][0]):
        assert hottest["name"].startswith("Busy::") and hottest["tier"] == "optimised" and hottest["compilations"] > 0


def test_names_stay_text():
    """A class file may have a name that Java's grammar does not allow."""
    name = '<i x="&{{a">'
    Path("Twelve_bytes.java").write_text((build.TESTS / "tools/Busy.java").read_text().replace("Busy", "Twelve_bytes"))
    javac("Twelve_bytes.java")
    Path(f"{name}.class").write_bytes(Path("Twelve_bytes.class").read_bytes().replace(b"Twelve_bytes", name.encode()))
    compare("shark", "--runs", "1", *REPORTS, "--", "-Xint", name, "1500", os.fsdecode(b"\xff</h2>"))
    assert figures()["comparisons"][0]["vms"][0]["profile"]["methods"][0]["name"] == f"{name}::inner"
    holds(page(), r"<td>&lt;i x=&quot;&amp;\{\{a&quot;&gt;::inner</td>", "&lt;/h2&gt;")
    lacks(page(), "<i ")


def test_disagreement():
    def outcome(*arguments, status=1):
        return compare("zero shark", "--runs", "2", *arguments, status=status).out

    compile_here("tools/Telltale")
    holds(outcome(*REPORTS, "--", "Telltale", "output"), "DO NOT AGREE",
          r'^- Zero differs from Shark: line 2 is "<b>\?\[2Jslow", not "fast"\.$')
    holds(page(), "line 2 is &quot;&lt;b&gt;")
    assert not figures()["comparisons"][0]["agree"]
    holds(outcome("--", "Telltale", "status"), "Zero exits with status 3, and Shark with 0")
    holds(outcome("--", "Telltale", "time"), r"Shark differs from its own first run \(run 2\): line 2 is")
    holds(outcome("--", "Absent", status=0),
          'Zero exits with status 1, saying "Error: Could not find or load main class Absent"')


def test_input():
    compile_here("tools/Telltale")
    Path("an input").write_text("A\n")
    holds(compare("zero", "--runs", "2", "--input", "an input", "--", "Telltale", "input").out, "exited with status 65")


@beside_hotspot
def test_stopping():
    compile_here("tools/Telltale")
    output = compare("zero hotspot", "--runs", "2", "--timeout", "4", "--json", "figures.json", "--", "Telltale",
                     "stall")
    holds(output.out, "Zero took over 4 s, and was stopped")
    zero, hotspot = figures()["comparisons"][0]["vms"]
    assert not zero["measured"] and hotspot["speedUp"] == 1

    Path("figures.json").write_text("earlier")
    command = Background("compare", COMMAND, "compare", "--vm=zero", "--json=figures.json", "--", "Telltale", "stall")
    command.await_output("run 1")
    command.process.terminate()
    command.finish(1)
    assert Path("figures.json").read_text() == "earlier"


@beside_hotspot
def test_benchmarks():
    out = compare("shark hotspot", "Natives", "--seconds", "0.1", "Sieve", "StartBare", "--runs", "2",
                  "--json", "figures.json").out
    holds(out, r"^\| Benchmark +\| +Shark, ms \| +HotSpot, ms \| Shark / HotSpot \|$",
          r"^\| Steady, mean +\|( +\d+\.\d\d ± \d+\.\d\d \|){3}$")
    natives, sieve, start = figures()["comparisons"]
    assert [(each["name"], each["steady"]) for each in (natives, sieve, start)] == [
        ("Natives", True), ("Sieve", True), ("StartBare", False)]
    assert all(0 < vm["seconds"] < 60 and 0 < vm["firstSeconds"] < 60 for vm in sieve["vms"])
    ratios = [each["vms"][0]["overHotSpot"]["seconds"]["value"] for each in (natives, sieve)]
    mean = figures()["meansOverHotSpot"]["shark"]["seconds"]["value"]
    assert mean == pytest.approx(statistics.geometric_mean(ratios))


def test_mistakes():
    for mistake, message in [
        ("Hello", "no benchmark is called Hello.* Sieve"),
        ("--vm graal", "graal"),
        ("--runs 0", "--runs"),
        ("--runs -1", "--runs"),
        ("--seconds nan", "not a number"),
        ("--timeout soon", "not a number"),
        ("--json absent/figures.json -- Hello", "cannot write absent/figures.json"),
        ("--html . -- Hello", "not a file's name"),
        ("--input absent -- Hello", "not a plain file"),
        (f"--jdk {build.JDK}", "not a JDK image of Thresher's"),
        ("--suite absent", "absent"),
        ("Hello -- more", "Hello belongs after --"),
        ("--", "must follow"),
    ]:
        err = compare("", *mistake.split(), status=2).err
        holds(err, message)
        lacks(err, "run 1")
