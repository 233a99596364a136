"""Code snippets. HotSpot cannot run these programs, so they check themselves."""

import shutil
from pathlib import Path

import pytest

from harness import build
from harness.commands import EAGER, HOTSPOT, THRESHER, fails, find, holds, javac, lacks, thresher
from harness.programs import MODES, RECORDS, SUBJECTS_ONLY, WITH_VECTORS, derive, file_check

pytestmark = pytest.mark.only_if(build.HAS_SHARK)

JAR = build.VM_FOLDER / "thresher-snippets.jar"
# Only the subjects are compiled, since an emulator may be running LLVM.
SUBJECTS = [*EAGER, *SUBJECTS_ONLY]
UNFIT_PROCESSOR = 77


def classes():
    sources = list(build.TESTS.glob("snippets/*.java"))
    inputs = [*sources, *build.TESTS.glob("java/support/*"), *build.ROOT.glob("api/**/*.java")]
    return derive(RECORDS / "snippets", inputs,
                  lambda folder: javac("-cp", JAR, "-sourcepath", build.TESTS / "java", "-d", folder, *sources))


def run_with_snippets(*arguments):
    output = thresher("-XX:+EnableCodeSnippets", "-XX:+SharkVerify", "-cp", f"{JAR}:{classes()}",
                      "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED", *arguments, status=None)
    if output.status == UNFIT_PROCESSOR:
        pytest.skip("the processor lacks the snippets' instructions")
    assert output.status == 0
    return output


def run_quietly(*arguments):
    """A warning would mean that a method or a snippet was not compiled."""
    output = run_with_snippets(*arguments)
    assert output.err == ""
    return output.out


def cases():
    for name in ("Examples", "Handles", "VectorBoxes"):
        for mode in ("interpreted", "mixed", "eager"):
            yield f"{name}/{mode}", [*MODES[mode], name]
    yield "KeptAddresses/mixed", ["KeptAddresses"]
    yield "Examples/compiled", ["-Xcomp", "-XX:SharkCompileOnly=Examples::*,thresher.*", "Examples"]
    yield "VectorBoxes/stressed", [*MODES["stressed"], "-XX:-TieredCompilation", "-XX:SharkCompileOnly=VectorBoxes::*",
                                   "VectorBoxes"]
    has_vectors = build.TARGET in ("amd64", "arm64", "armhf", "ppc64el", "s390x")
    yield "Ports/inlined", [*SUBJECTS, *WITH_VECTORS, "Ports", "128" if has_vectors else "0"]
    if build.TARGET == "s390x":
        yield "Ports/scalar", [*SUBJECTS, "-XX:SharkCPU=z196", "Ports", "0"]


@pytest.mark.parametrize("arguments", [pytest.param(arguments, id=name) for name, arguments in cases()])
def test_program(arguments):
    run_quietly(*arguments)


GENERATED = {"GRAPH": "-XX:SharkPrintGraph=*", "LLVM": "-XX:SharkPrintLLVM=*", "CODE": "-XX:SharkPrintAssembly=*",
             "PRINT": "-XX:+PrintCodeSnippets"}


@pytest.mark.parametrize("prefix", GENERATED)
def test_generated(prefix):
    out = run_quietly("-Xbatch", *SUBJECTS_ONLY, GENERATED[prefix], "Generated")
    file_check(out, build.TESTS / "snippets/Generated.java", prefix)


def test_mistakes():
    output = run_with_snippets(*SUBJECTS, "Mistakes")
    assert output.out == ""
    lacks(output.err, "stays interpreted|LLVM ERROR")
    if build.TARGET == "amd64":
        holds(output.err, r"^Thresher: warning: Mistakes::subjectBoth does not inline its snippets: .*\.error")


def test_unavailable():
    def refuses(reason, *java):
        holds(fails(*java, "-cp", f"{JAR}:{classes()}", "Cached").err, f"UnsupportedOperationException: {reason}")

    refuses(r".* they need -XX:\+EnableCodeSnippets$", *THRESHER)
    refuses("code snippets need the Thresher VM .* this is OpenJDK", *HOTSPOT, "-XX:+EnableCodeSnippets")
    Path("alone").mkdir()
    for library in ("libjvm.so", "libthresher-gc.so"):
        shutil.copy(build.VM_FOLDER / library, "alone")
    refuses("code snippets need LLVM: .*libthresher-llvm", *THRESHER, f"-XXaltjvm={Path('alone').resolve()}",
            "-XX:+EnableCodeSnippets", "-Xint")


def test_module():
    out = run_quietly(*SUBJECTS, "-cp", classes(), "--module-path", JAR, "--add-modules", "thresher.snippets", "Cached")
    holds(out, r"^Long2\[l0=9, l1=13\] ")


def test_cache():
    results = {"add": "Long2[l0=9, l1=13] 9 Long2[l0=5, l1=7]", "mul": "Long2[l0=16, l1=81] 16 Long2[l0=4, l1=9]"}
    for instruction, outcome in [("add", "compiled"), ("add", "used"), ("mul", "compiled"), ("mul", "used"),
                                 ("add", "used")]:
        out = run_quietly(*SUBJECTS, "-XX:+SharkPrintCache", f"-Dstep={instruction}", "Cached")
        assert find(out, r"^(?!\[cache\] ).+$") == [results[instruction]]
        assert find(out, r"^\[cache\] Cached::subject \(optimised\): (compiled|used)") == [outcome]
