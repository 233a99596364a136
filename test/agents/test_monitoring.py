"""What operators read: recordings, heap dumps, logs, counters and JMX."""

import os
import resource
import socket
import struct
from collections import Counter
from pathlib import Path

import pytest

from harness import build
from harness.commands import THRESHER, Background, eventually, fails, holds, hotspot, lacks, run, thresher
from harness.programs import MODES, compile_here, modes


def tool(name, *arguments):
    return run(build.JDK / "bin" / name, "-J-XX:TieredStopAtLevel=1", *map(str, arguments)).out


def start_idle(*flags):
    compile_here("tools/Idle")
    vm = Background("vm", *THRESHER, *flags, "Idle")
    vm.await_output("ready")
    return vm


def with_files_of(size):
    """A full disk, as far as one file can tell."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


@pytest.mark.parametrize("mode", modes("interpreted", "eager", "cached", "drafted", "compiled", "stressed",
                                       "uncompressed"))
def test_recording(mode):
    compile_here("agents/Recorded")
    assert thresher(*MODES[mode], "-Djava.io.tmpdir=.", "Recorded").out.splitlines() == [
        "false test.Sale",
        *["20000 [Recorded$Refund main acrossChunks, test.Sale true Recorded$Lock seller sell]"] * 2,
        "[CPULoad , ExecutionSample in grind, GarbageCollection asked for, JavaMonitorEnter on the lock, "
        "JavaMonitorWait on the lock, JavaThreadStatistics , ObjectAllocationSample in grind, ThreadEnd blocked, "
        "ThreadPark on the lock, ThreadSleep , ThreadStart blocked]"]


def test_sampled_copies_keep_their_elements():
    compile_here("agents/SampledCopies")
    assert thresher("-Xmx16m", "-XX:+VerifyHeap", "-Djava.io.tmpdir=.", "SampledCopies").out == "copied\n"


@pytest.mark.only_if(build.RELEASE == 17 and not build.IS_QEMU)
def test_late_events_keep_their_constants():
    compile_here("agents/LateEvents")
    reader = "-XX:SharkCompileOnly=jdk.jfr.consumer*,jdk.jfr.internal.consumer*,java.*"
    assert thresher(reader, "-Djava.io.tmpdir=.", "LateEvents").out == "held up 3\nlost 0\n"


def test_recording_commands():
    vm = start_idle("-XX:StartFlightRecording=filename=exit.jfr,name=whole",
                    "-XX:FlightRecorderOptions=repository=here")
    Path("commands").write_text("JFR.start name=part\nGC.run\nJFR.check\nJFR.configure stackdepth=9\n"
                                f"JFR.stop name=part filename={os.getcwd()}/part.jfr\n")
    holds(tool("jcmd", vm.pid, "-f", "commands"), r"name=whole .*\(running\)", "Stack depth: 9", "Stopped recording")
    vm.finish()
    for name in ("part.jfr", "exit.jfr"):
        holds(tool("jfr", "print", name), 'cause = "Diagnostic Command"', 'jvmName = "Thresher')
    assert not list(Path("here").iterdir())
    output = fails(*THRESHER, "-XX:StartFlightRecording=duration=soon", "Idle")
    holds(output.out + output.err, "parsing error")


def test_recording_on_a_full_disk():
    compile_here("tools/Idle")
    output = thresher("-XX:StartFlightRecording=filename=exit.jfr", "-Djava.io.tmpdir=.", "-XX:SharkCache=off", "Idle",
                      stdin="\n", **with_files_of(50_000))
    holds(output.out, "^(kept|collected)$")
    holds(output.err, "the recording loses events.*File too large")


class HeapDump:
    """Reads every record, and so fails unless each has the length that it claims."""

    def __init__(self, path):
        self.data = Path(path).read_bytes()
        assert self.data.startswith(b"JAVA PROFILE 1.0.2\0")
        self.at = 19
        self.word = self.take(4)
        self.sizes = {2: self.word, 4: 1, 5: 2, 6: 4, 7: 8, 8: 1, 9: 2, 10: 4, 11: 8}
        self.take(8)
        self.strings, self.names, self.instances, self.arrays, self.roots = {}, {}, {}, {}, set()
        while self.at < len(self.data):
            tag, _, length = self.take(1), self.take(4), self.take(4)
            end = self.at + length
            if tag == 1:
                self.strings[self.take()] = self.data[end - length + self.word:end]
            elif tag == 2:
                _, address, _, name = self.take(4), self.take(), self.take(4), self.take()
                self.names[address] = name
            while tag == 0x1C and self.at != end:
                self.read_part()
            self.at = end
        assert tag == 0x2C

    def bytes(self, count):
        self.at += count
        return self.data[self.at - count:self.at]

    def take(self, count=None):
        return int.from_bytes(self.bytes(count or self.word), "big")

    def read_part(self):
        tag, address = self.take(1), self.take()
        roots = {0xFF: 0, 1: self.word, 2: 8, 3: 8, 4: 4, 5: 0, 6: 4, 7: 0, 8: 8}
        if tag in roots:
            self.roots.add(address)
            self.bytes(roots[tag])
        elif tag == 0x20:
            self.bytes(4 + 6 * self.word + 4 + 2)
            for _ in range(self.take(2)):
                self.take()
                self.take(self.sizes[self.take(1)])
            self.bytes(self.take(2) * (self.word + 1))
        elif tag == 0x21:
            _, holder = self.take(4), self.take()
            self.instances[address] = holder, self.bytes(self.take(4))
        else:
            _, length = self.take(4), self.take(4)
            size = self.sizes[self.take(1)] if tag == 0x23 else self.take() and self.word
            self.arrays[address] = self.bytes(length * size)

    def instances_of(self, name):
        return [fields for holder, fields in self.instances.values() if self.strings[self.names[holder]] == name]


def test_heap_dump():
    vm = start_idle()
    holds(tool("jcmd", vm.pid, "GC.heap_dump", Path("a.hprof").resolve()), "Heap dump file created")
    holds(tool("jcmd", vm.pid, "GC.heap_dump", Path("a.hprof").resolve()), "File exists")
    tool("jmap", "-dump:live,file=b.hprof", vm.pid)
    vm.finish()
    for name in ("a.hprof", "b.hprof"):
        assert Path(name).stat().st_mode & 0o777 == 0o600
        dump = HeapDump(name)
        assert 1234 <= len(dump.instances_of(b"Idle$Marker")) < 1400  # a stale word may keep a few more
        assert dump.roots <= {*dump.instances, *dump.arrays, *dump.names}


def test_heap_dump_when_memory_runs_out():
    compile_here("agents/Filled")
    flags = ["-Xmx8m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:SharkCache=off"]
    holds(thresher(*flags, "-XX:HeapDumpPath=full.hprof", "Filled").out, "Heap dump file created", "^went on$")
    dump = HeapDump("full.hprof")
    word = "Q" if dump.word == 8 else "I"
    nodes = [struct.unpack(f">{word}Q{word}", fields) for fields in dump.instances_of(b"Filled")]
    marks = Counter(mark for _, mark, _ in nodes)
    assert marks[0x0102030405060708] == 1 and marks[0x0102030405060709] > 50_000
    assert {dump.arrays[contents] for _, _, contents in nodes if contents} == {struct.pack(">3I", 0x0A0B0C0D, 2, 3)}
    holds(thresher(*flags, "Filled", **with_files_of(100_000)).out, "File too large", "^went on$")


def test_logs():
    compile_here("agents/Filled")
    output = thresher("-Xmx8m", "-Xlog:gc*:file=gc.log:uptime,level,tags:filecount=3,filesize=1k", "-Xlog:class+load",
                      "-Xlog:safepoint:stderr:none", "Filled")
    holds(output.out, r"^\[\d+\.\d{3}s\]\[info\]\[class,load *\] Filled source: file:")
    holds(output.err, '^Safepoint "')
    logs = sorted(Path().glob("gc.log*"))
    assert 2 <= len(logs) <= 4
    holds("".join(log.read_text() for log in logs),
          r"\[info *\]\[gc *\] GC\(\d+\) Pause \w+ \(.*\) \d+M->\d+M\(\d+M\) ")
    for wrong in ("-Xlog:gc=loud", "-Xlog:gc::colour", "-Xlog:gc:file=missing/gc.log"):
        lacks(fails(*THRESHER, wrong, "Filled").out, "went on")


def test_counters_and_flags():
    vm = start_idle("-Xmx40m")
    tool("jcmd", vm.pid, "GC.run")

    def full_collections():
        names, values = map(str.split, tool("jstat", "-gc", vm.pid).splitlines())
        return dict(zip(names, values))["FGC"]

    eventually(lambda: full_collections() != "0")
    tool("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", vm.pid)
    holds(tool("jinfo", "-flags", vm.pid), r"-XX:\+HeapDumpOnOutOfMemoryError", "-XX:MaxHeapSize=41943040")
    holds(tool("jcmd", vm.pid, "GC.heap_info"), r"total \d+K, used \d+K")
    holds(tool("jcmd", vm.pid, "VM.native_memory"), r"Java Heap \(reserved=\d+KB")
    holds(tool("jcmd", vm.pid, "ManagementAgent.status"), "disabled")
    vm.finish()


def test_jmx():
    compile_here("agents/Managed")
    for name, text in (("passwords", "operator secret\n"), ("access", "operator readwrite\n")):
        Path(name).touch(0o600)
        Path(name).write_text(text)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    settings = {"host": "127.0.0.1", "port": port, "ssl": "false", "password.file": "passwords",
                "access.file": "access"}
    program = [*(f"-Dcom.sun.management.jmxremote.{name}={value}" for name, value in settings.items()),
               "-Djava.rmi.server.hostname=127.0.0.1", "Managed", port]
    assert thresher(*program).out == hotspot(*program).out


@pytest.mark.skipif(build.RELEASE < 21, reason="there are no virtual threads")
def test_recording_of_virtual_threads():
    compile_here("virtual/RecordedVirtual")
    expected = sorted(hotspot("--enable-preview", "RecordedVirtual").out.splitlines())
    assert "jdk.VirtualThreadPinned pinned true true" in expected
    seen = thresher("-XX:ResidentStacksSize=1", "--enable-preview", "RecordedVirtual").out
    assert sorted(seen.splitlines()) == expected
