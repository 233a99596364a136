"""The code cache, over several runs."""

import os
import re
import resource
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import build
from harness.commands import EAGER, THRESHER, Background, fails, find, holds, hotspot, javac, lacks, run, thresher
from harness.programs import SUBJECTS_ONLY, compile_here

pytestmark = pytest.mark.only_if(build.HAS_SHARK and not build.IS_CROSS)

LOGGED = [*EAGER, "-XX:+SharkVerify", "-XX:+SharkPrintCache"]
SOME = "-XX:SharkCompileOnly=java.util.TreeMap::*,java.util.Comparable*,java.lang.Integer::*"
CACHE = Path("caches/thresher")
# The image of another JDK links to the first one, which has the command.
COMMAND = [build.VM_FOLDER.resolve().parents[1] / "bin/thresher", "cache"]


@dataclass
class Log:
    text: str
    err: str = ""

    def was_warm(self):
        holds(self.text, ": used$")
        lacks(self.text, ": compiled: ")

    def was_cold(self):
        holds(self.text, ": compiled: ")
        lacks(self.text, ": used$")


class Subject:
    """A program and its arguments. Each run must print what it does on HotSpot."""

    def __init__(self, name, *arguments):
        if not Path(f"{name}.class").exists():
            compile_here(f"cache/{name}")
        self.command = [name, *arguments]
        self.expected = hotspot(*self.command).out

    def log_in(self, output):
        assert re.sub(r"(?m)^\[cache\] .*\n", "", output.out) == self.expected
        return Log("".join(find(output.out, r"^\[cache\] .*\n")), output.err)

    def run(self, *flags, **options):
        return self.log_in(thresher(*LOGGED, *flags, *self.command, **options))


def test_warm_run_needs_no_llvm():
    worker = Subject("Worker", "work")
    worker.run().was_cold()
    assert CACHE.stat().st_mode & 0o777 == 0o700
    worker.command.append("maps")
    for _ in range(6):
        Path("maps").unlink(missing_ok=True)
        if ": compiled: " not in (log := worker.run()).text:
            break
    log.was_warm()
    holds(Path("maps").read_text(), r"\.shark$")
    lacks(Path("maps").read_text(), "libLLVM|libthresher-llvm")


def test_only_dependents_are_compiled_again():
    first = Subject("Dependents")
    assert first.run(*SUBJECTS_ONLY).text.count(": compiled: ") == 8
    first.run(*SUBJECTS_ONLY).was_warm()
    shutil.copytree(CACHE, "first")
    Path("changed").mkdir()
    source = (build.TESTS / "cache/Dependents.java").read_text()
    for kind in ("Callee", "Layout", "Constant", "Supertype", "Override", "Lambda", "Volatile"):
        # A line that ends in "// Kind: " and a sed command is changed by that command.
        [edit] = find(source, f"// {kind}: (.*)")
        Path("changed/Dependents.java").write_text(run("sed", f"\\|// {kind}: |{edit}", stdin=source).out)
        javac("-Xlint:-overrides", "-d", ".", "changed/Dependents.java")
        shutil.rmtree(CACHE)
        shutil.copytree("first", CACHE)
        log = Subject("Dependents").run(*SUBJECTS_ONLY).text
        assert find(log, r"::(subject\w+) .*: compiled: ") == [f"subject{kind}"]
        holds(log, f"subject{kind} .*: not used: ")


def test_later_run_replaces_a_draft():
    def compiled(calls):
        out = thresher(*EAGER, "-XX:SharkDraftBacklog=0", "-XX:+PrintCompilation",
                       "-XX:SharkCompileOnly=Drafted::call*", f"-Dcalls={calls}", "Drafted").out
        return [" ".join(each).strip() for each in find(out, r" (\d) +Drafted::(\w+) \(.*\) *(.*)")]

    compile_here("cache/Drafted")
    assert "3 caller" in compiled(3000)
    # The callee never runs by itself, and is inlined all the same.
    assert compiled(100_000) == ["3 caller cached", "4 caller"]
    assert compiled(100_000) == ["4 caller cached"]


def test_cached_draft_samples_its_calls():
    def compiled(calls):
        out = thresher(*EAGER, "-XX:+PrintCompilation", "-XX:SharkCompileOnly=Sampled::caller", f"-Dcalls={calls}",
                       "Sampled").out
        holds(out, f"^{2100 + 7 * calls + 27}$")
        return [" ".join(each).strip() for each in find(out, r" (\d) +Sampled::caller \(.*\) *(.*)")]

    compile_here("cache/Sampled")
    assert compiled(3000) == ["1", "3"]
    # Had it sampled under other keys than this run's, another draft would follow.
    assert compiled(100_000) == ["3 cached", "4"]
    assert compiled(100_000) == ["4 cached"]


def test_classes_read_ahead_load_as_before():
    def loaded(*more):
        out = thresher("-Xbatch", "-XX:SharkCompileOnly=none", "-verbose:class", "-XX:ActiveProcessorCount=2", *more,
                       "Hello").out
        return "\n".join(sorted(line.partition(" ")[2] for line in out.splitlines()))

    compile_here("launcher/Hello")
    first = loaded()
    holds(run(*COMMAND, "stats").out, "^Entries: +2$")
    assert loaded() == first

    # A patch still comes before what was read from the image.
    run(build.JDK / "bin/jimage", "extract", "--dir", "patch", "--include", "/java.base/java/lang/Shutdown.class",
        build.JDK / "lib/modules")
    holds(loaded("--patch-module", "java.base=patch/java.base"), "java.lang.Shutdown source: .*patch")


@pytest.mark.parametrize("path", ["classes", "classes.jar"])
def test_class_path_is_read_ahead_as_it_is_now(path):
    def build_greeter(word):
        Path("Greeter.java").write_text(
            f'public class Greeter {{ public static void main(String[] a) {{ System.out.println("{word}"); }} }}')
        javac("-d", "classes", "Greeter.java")
        run(build.JDK / "bin/jar", "cf", "classes.jar", "-C", "classes", ".")

    def is_kept(cache):
        return any(Path("classes/Greeter.class").read_bytes() in pack.read_bytes() for pack in cache.glob("*.shark"))

    command = ["-XX:ActiveProcessorCount=2", "-cp", path, "Greeter"]
    build_greeter("first")
    assert [thresher(*command).out for _ in range(2)] == ["first\n"] * 2
    assert is_kept(CACHE)
    build_greeter("later")
    assert thresher(*command).out == "later\n"

    Path("open").mkdir()
    Path("open").chmod(0o755)
    thresher("-XX:SharkCache=open", *command)
    assert list(Path("open").glob("*.shark")) and not is_kept(Path("open"))

    # A constant makes the file a large part of a small cache.
    build_greeter("x" * 60000)
    thresher("-XX:SharkCache=small", "-XX:SharkCacheSize=400k", *command)
    assert list(Path("small").glob("*.shark")) and not is_kept(Path("small"))


def test_locking_is_checked_in_classes_read_ahead():
    source = build.TESTS / "launcher/Unbalanced.java"
    javac("-d", ".", source)
    # Its only monitorexit on the way to a return becomes a pop.
    before = Path("Unbalanced$Holder.class").read_bytes()
    after = before.replace(b"\xc3\xa7", b"\x57\xa7")
    assert before.count(b"\xc3\xa7") == 1
    Path("Unbalanced$Holder.class").write_bytes(after)
    expected = hotspot("Unbalanced").out
    holds(expected, "IllegalMonitorStateException")
    assert [thresher("-XX:ActiveProcessorCount=2", "Unbalanced").out for _ in range(2)] == [expected] * 2


def test_entry_waits_for_its_class():
    worker = Subject("Worker", "late")
    worker.run(*SUBJECTS_ONLY, "-XX:CompileThreshold=1000")
    log = worker.run(*SUBJECTS_ONLY, "-XX:CompileThreshold=1000")
    holds(log.text, "subjectRare .*: not yet: ")
    log.was_warm()


def test_values_of_one_run_are_not_folded():
    worker = Subject("Worker", "perRun")
    worker.run(*SUBJECTS_ONLY)
    holds(worker.run(*SUBJECTS_ONLY).text, "subjectPerRun .*: not used: a final field ")
    worker.run(*SUBJECTS_ONLY).was_warm()


def test_class_of_another_loader():
    log = Subject("Worker", "plugin", "plugin", "plugin").run(*SUBJECTS_ONLY).text
    assert log.count(": compiled: ") == 1
    assert len(find(log, ": used$")) == 2


def test_other_program_and_other_options():
    subject = Subject("Dependents")
    subject.run(*SUBJECTS_ONLY)
    subject.run(*SUBJECTS_ONLY, "-cp", ".:elsewhere").was_warm()
    subject.run(*SUBJECTS_ONLY, "-XX:-Inline").was_cold()
    subject.run(*SUBJECTS_ONLY, "-XX:+PreserveFramePointer").was_cold()
    assert subject.run(*SUBJECTS_ONLY, "-XX:SharkCache=off").text == ""


@pytest.mark.only_if(build.RELEASE != 17)
def test_releases_apart():
    """The class files and libjvm.so are the same."""
    javac("-d", ".", build.TESTS / "cache/Dependents.java", jdk=build.FIRST_JDK)
    subject = Subject("Dependents")
    subject.log_in(run(build.FIRST_JDK / "bin/java", f"-XXaltjvm={build.VM_FOLDER}", *LOGGED, *SUBJECTS_ONLY,
                       "Dependents")).was_cold()
    subject.run(*SUBJECTS_ONLY).was_cold()
    subject.run(*SUBJECTS_ONLY).was_warm()


def test_other_build():
    subject = Subject("Dependents")
    subject.run(*SUBJECTS_ONLY)
    other = Path(shutil.copytree(build.VM_FOLDER, "other")).resolve()
    subject.run(*SUBJECTS_ONLY, f"-XXaltjvm={other}").was_warm()
    # The build's id follows the first note that has a digest of 20 bytes.
    library = other / "libjvm.so"
    library.write_bytes(re.sub(rb"(?s)((?:\x14\0\0\0\x03\0\0\0|\0\0\0\x14\0\0\0\x03)GNU\0)....", rb"\1else",
                               library.read_bytes(), count=1))
    subject.run(*SUBJECTS_ONLY, f"-XXaltjvm={other}").was_cold()


def test_damage():
    worker = Subject("Worker", "work")
    worker.run(SOME)
    holds(run(*COMMAND, "verify").out, r"^Sound entries: [1-9]\d*; damaged entries: 0; unreadable files: 0$")
    [pack] = CACHE.glob("*.shark")
    content = pack.read_bytes()
    third = len(content) // 3
    pack.write_bytes(content[:third] + b"y" * third + content[2 * third:])
    (CACHE / "other.shark").write_text("rubbish\n")
    holds(fails(*COMMAND, "verify").out, r"damaged entries: [1-9]\d*; unreadable files: 1$")
    holds(worker.run(SOME).text, ": not used: it is damaged$", ": used$")


def test_cut_short_while_mapped():
    worker = Subject("Worker", "wait", "work")
    worker.run(SOME)
    vm = Background("vm", *THRESHER, *LOGGED, SOME, *worker.command)
    vm.await_output("^waiting")
    for pack in CACHE.glob("*.shark"):
        os.truncate(pack, 0)
    vm.finish()
    holds(worker.log_in(vm).text, ": compiled: ")


def test_no_room():
    log = Subject("Dependents").run(*SUBJECTS_ONLY,
                                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    holds(log.text, "new entries are not kept: File too large$")
    assert list(CACHE.iterdir()) == []


def test_refused_directories():
    subject = Subject("Dependents")
    subject.run(*SUBJECTS_ONLY, "-XX:SharkCache=shared")
    Path("shared").chmod(0o702)
    log = subject.run(*SUBJECTS_ONLY, "-XX:SharkCache=shared")
    log.was_cold()
    holds(log.err, "^Thresher: warning: the code cache 'shared' is not used: another user could write to it")
    Path("file").touch()
    holds(subject.run(*SUBJECTS_ONLY, "-XX:SharkCache=file").err,
          "^Thresher: warning: the code cache 'file' is not used: Not a directory$")


def test_system_cache_is_only_read():
    def contents():
        return {path: path.read_bytes() for path in Path("for all/users").iterdir()}

    subject = Subject("Dependents")
    subject.run(*SUBJECTS_ONLY, "-XX:SharkCache=~/for all/users/", env={"HOME": os.getcwd()})
    before = contents()
    subject.run(*SUBJECTS_ONLY, "-XX:SharkSystemCache=for all/users").was_warm()
    assert contents() == before


def test_size_and_commands():
    holds(run(*COMMAND, "stats").out, "^Entries: +0$")
    Subject("Worker", "work").run("-XX:SharkCacheSize=64k")
    report = run(*COMMAND, "stats").out
    holds(report, "^Entries: +[1-9]")
    assert int(find(report, r"^Bytes: *(\d+)")[0]) <= 65536
    (CACHE / "notes.txt").touch()
    run(*COMMAND, "clear")
    assert os.listdir(CACHE) == ["notes.txt"]
    holds(fails(*COMMAND, "stats", "missing").err, "No such file or directory")


def test_sixteen_at_once_and_some_killed():
    """Each has other options or another class path, so all write. The small limit keeps them merging and evicting."""
    worker = Subject("Worker", "work", "late", "plugin")
    vms = [Background(f"vm{i}", *THRESHER, "-Xbatch", SOME, f"-XX:CompileThreshold={500 + i % 4}",
                      "-XX:SharkCacheSize=300k", "-cp", f".:{i}", *worker.command) for i in range(16)]
    for i, vm in enumerate(vms[:12]):
        vm.finish()
        assert vm.out == worker.expected
        if i < 4:
            vms[12 + i].kill()
    holds(run(*COMMAND, "verify").out, "^Sound entries: [1-9]")
