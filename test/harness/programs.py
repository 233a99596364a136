"""Java programs: their classes, what they print on HotSpot, and running them on Thresher in each mode.

Classes and records are the same for every target, so all build trees share them, in build/records.
"""

import fcntl
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import pytest

from harness import build
from harness.commands import EAGER, HOTSPOT, TARGET_HOTSPOT, THRESHER, Output, Word, find, holds, javac, run

RECORDS = build.ROOT / "build/records" / f"jdk{build.RELEASE}"
SOURCE_PATH = [build.TESTS / "java", build.ROOT / "api", build.ROOT / "benchmarks", build.ROOT / "benchmarks/kernels"]

# docs/testing.md says what each exercises.
COLLECTING = ["-XX:CollectEvery=200", "-XX:+VerifyHeap"]
MODES: dict[str, list[str]] = {
    "interpreted": ["-Xint"],
    "mixed": [],
    "eager": EAGER,
    "cached": [*EAGER, "-XX:SharkCache=../eager/caches/thresher"],
    "drafted": [*EAGER, "-XX:SharkDraftBacklog=0"],
    "compiled": ["-Xcomp"],
    "stressed": [*EAGER, "-XX:DeoptimizeEvery=23", "-XX:SharkStressSeed=1", "-XX:RebiasInterval=2", *COLLECTING],
    "uncompressed": [*EAGER, "-XX:-UseCompressedOops", *COLLECTING],
    "boehm": ["-XX:+UseBoehmGC", "-XX:CollectEvery=1000"],
}
# Not every port's oldest processor has vectors. qemu has s390x's, and does not say so; LLVM takes NEON for granted only
# from ARMv8 on.
WITH_VECTORS = {"s390x": ["-XX:SharkCPU=z13"], "armhf": ["-XX:SharkCPU=cortex-a53"]}.get(build.TARGET, [])
SUBJECTS_ONLY = ["-XX:-TieredCompilation", "-XX:SharkCompileOnly=*::subject*"]


def modes(*left_out: str) -> list[str]:
    """Those that this build has, and that THRESHER_MODES asks for."""
    wanted = os.environ.get("THRESHER_MODES", ",".join(MODES)).split(",")
    if unknown := set(wanted) - set(MODES):
        raise pytest.UsageError(f"THRESHER_MODES names no such mode: {', '.join(unknown)}")
    return [mode for mode in MODES
            if mode in wanted and mode not in left_out and (build.HAS_SHARK or mode == "interpreted")]


def derive(folder: Path, inputs: Iterable[Path], make: Callable[[Path], None]) -> Path:
    """Gives a folder that `make` has filled since the inputs last changed."""
    key = hashlib.sha256(b"".join(path.read_bytes() for path in [Path(__file__), *sorted(inputs)])).hexdigest()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "a+") as stamp:
        fcntl.flock(stamp, fcntl.LOCK_EX)
        stamp.seek(0)
        if stamp.read() != key or not folder.exists():
            stamp.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            stamp.write(key)
    return folder


class Program:
    """A source file with a main method. docs/testing.md describes the `// name:` lines that it may have."""

    def __init__(self, source: Path) -> None:
        self.source = source
        self.name = source.stem
        self.id = f"{source.parent.name}/{self.name}"
        self.libraries = build.LIBRARIES / (build.PREFIX if self.lines("since") else "") / self.id
        self._has_run_eagerly = False

    def lines(self, name: str) -> list[str]:
        return find(self.source.read_text(), rf"^// {name}: *(.*)$")

    def words(self, name: str) -> list[str]:
        return " ".join(self.lines(name)).split()

    def _inputs(self) -> list[Path]:
        shared = ["test/java/support/*", "test/harness/javac.options", "api/**/*.java", "benchmarks/*.java",
                  "benchmarks/kernels/*.java"]
        return [build.JDK / "release", *self.source.parent.glob("*.java"),
                *(path for pattern in shared for path in build.ROOT.glob(pattern))]

    def _compile(self, classes: Path) -> None:
        options = self.words("javac")
        if self.lines("since"):
            # Some of what is final in one release is a preview in the one before.
            options += ["--enable-preview", "--source", str(build.RELEASE), "-nowarn"]
        # The programs of test/java/ use the ASM inside JDK 17, which the newest JDKs no longer have.
        jdk = build.FIRST_JDK if self.source.parent.name == "java" else build.JDK
        javac(*options, "-sourcepath", ":".join(map(str, [self.source.parent, *SOURCE_PATH])), "-d", classes,
              self.source, jdk=jdk)
        if jdk != build.JDK and any(b"objectweb/asm" in each.read_bytes() for each in classes.rglob("*.class")):
            run(jdk / "bin/jimage", "extract", "--dir", classes, "--include", "regex:/java.base/.*/objectweb/asm/[^/]*",
                jdk / "lib/modules")
            (classes / "java.base/jdk").rename(classes / "jdk")

    def classes(self) -> Path:
        return derive(RECORDS / self.id / "classes", self._inputs(), self._compile)

    def _run(self, *vm: Word, cwd: Path | None = None, libraries: Path | None = None) -> Output:
        preview = ["--enable-preview", "--enable-native-access=ALL-UNNAMED"] if self.lines("since") else []
        # When a VM starts to leave out stack traces depends on when it compiles.
        return run(*vm, "-XX:-OmitStackTraceInFastThrow", *self.words("flags"), *preview,
                   f"-Djava.library.path={libraries or self.libraries}", "-cp", self.classes(), self.name,
                   status=int((self.words("status") or ["0"])[0]), cwd=cwd)

    def expected(self) -> str:
        """What HotSpot's interpreter prints. A program with a JNI library needs the target's HotSpot.

        If that is OpenJDK's Zero, it has no continuations. So those of test/releases/ get a library for this machine.
        """
        libraries = list(self.libraries.glob("lib*.so"))
        on_target = bool(libraries) and not (build.IS_CROSS and self.lines("since"))

        def record(folder: Path) -> None:
            if libraries and not on_target:
                run(build.CC[0], "-shared", "-fPIC", f"-I{build.JDK}/include", f"-I{build.JDK}/include/linux",
                    self.source.with_suffix(".c"), "-o", folder / libraries[0].name)
            out = self._run(*(TARGET_HOTSPOT if on_target else HOTSPOT), "-Xint", cwd=folder,
                            libraries=None if on_target else folder).out
            assert out, "the program prints nothing on HotSpot, so there is nothing to compare"
            (folder / "stdout").write_bytes(out.encode())

        folder = RECORDS / self.id / (build.TARGET if libraries else "hotspot")
        return (derive(folder, [*self._inputs(), *libraries], record) / "stdout").read_bytes().decode()

    def run_on_thresher(self, *flags: str, cwd: Path | None = None) -> Output:
        """The output would be right even if Shark did nothing, so this fails at a refusal that is not declared."""
        output = self._run(*THRESHER, "-XX:+SharkVerify", "-XX:+SharkPrintStatistics", *flags, cwd=cwd)
        declared = "|".join([".*: the VM runs it itself", *self.lines("refused")])
        undeclared = [each for each in find(output.err, "^Shark: refused (.*)$") if not re.fullmatch(declared, each)]
        assert not undeclared, f"Shark refused what the program does not declare: {undeclared}"
        return output

    def output_in(self, mode: str, *more: str) -> str:
        if mode == "cached" and not self._has_run_eagerly:
            self.run_on_thresher(*MODES["cached"], *more)
        output = self.run_on_thresher(*MODES[mode], *more)
        self._has_run_eagerly |= mode == "eager"
        if mode == "cached":
            holds(output.err, r"^Shark: .*, [1-9]\d* from the cache")
        elif mode not in ("interpreted", "mixed", "boehm"):  # it may end before the compiler threads have made anything
            holds(output.err, r"^Shark: [1-9]\d* compiled")
        return output.out

    def check(self, prefixes: str, *flags: str) -> None:
        """Matches what it prints on Thresher against its own lines with those FileCheck prefixes."""
        output = self.run_on_thresher(*flags)
        holds(output.err, r"^Shark: [1-9]\d* compiled")
        file_check(output.out, self.source, prefixes)

    def check_graphs(self, prefixes: str, *flags: str) -> None:
        self.check(prefixes, *WITH_VECTORS, "-Xbatch", *SUBJECTS_ONLY, "-XX:SharkPrintGraph=*", *flags)


def file_check(text: str, source: Path, prefixes: str) -> None:
    Path("stdout").write_text(text)
    run(build.FILECHECK, "--check-prefixes", prefixes, "--input-file", Path("stdout").resolve(), source)


def programs_in(folder: str) -> list[Program]:
    return [Program(source) for source in sorted((build.TESTS / folder).glob("*.java"))]


def in_modes(programs: Iterable[Program], chosen: list[str]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize(
        "program, mode", [pytest.param(each, mode, id=f"{each.name}/{mode}") for each in programs for mode in chosen])


def compile_here(name: str) -> None:
    """Puts the classes of test/NAME.java in the current folder."""
    shutil.copytree(Program(build.TESTS / f"{name}.java").classes(), ".", dirs_exist_ok=True)
