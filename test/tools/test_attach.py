"""The JDK's jps, jcmd, jstack and jmap, on a running Thresher."""

import os
import pwd
import signal
from pathlib import Path

import pytest

from harness import build
from harness.commands import THRESHER, Background, eventually, fails, find, holds, lacks, run
from harness.programs import compile_here


def start_idle(*java):
    compile_here("tools/Idle")
    vm = Background("vm", *java, "Idle", "one", "two")
    vm.await_output("ready")
    return vm


def stock(tool):
    return [build.JDK / "bin" / tool, "-J-XX:TieredStopAtLevel=1"]


def counters_of(vm):
    return Path(f"/tmp/hsperfdata_{pwd.getpwuid(os.geteuid()).pw_name}/{vm.pid}")


def socket_of(vm):
    return Path(f"/tmp/.java_pid{vm.pid}")


def test_jps():
    vm = start_idle(*THRESHER, "-Xmx40m")
    holds(run(*stock("jps"), "-mv").out, f"^{vm.pid} Idle one two -Xmx40m$")
    assert counters_of(vm).stat().st_mode & 0o777 == 0o600
    vm.finish()
    assert not counters_of(vm).exists()

    killed = start_idle(*THRESHER)
    killed.kill()
    vm = start_idle(*THRESHER)
    eventually(counters_of(vm).exists)
    assert not counters_of(killed).exists()
    vm.finish()

    vm = start_idle(*THRESHER, "-XX:-UsePerfData")
    vm.process.send_signal(signal.SIGQUIT)  # the thread that answers would have written the file first
    vm.await_output("Full thread dump")
    assert not counters_of(vm).exists()
    vm.finish()


@pytest.mark.only_if(not (build.IS_QEMU and build.TARGET == "armhf"))  # see docs/porting.md
def test_jps_sees_thresher():
    vm = start_idle(*THRESHER, "-Xmx40m")
    holds(run(build.IMAGE / "bin/jps", "-mv").out, f"^{vm.pid} Idle one two -Xmx40m$")
    vm.finish()


@pytest.mark.only_if(not build.IS_CROSS)
def test_jps_sees_hotspot():
    vm = start_idle(build.JDK / "bin/java")
    holds(run(build.IMAGE / "bin/jps", "-m").out, f"^{vm.pid} Idle one two$")
    vm.finish()


def test_jcmd():
    vm = start_idle(*THRESHER, "-Xmx40m", "-XX:-Inline", "-Dcolour=green")
    vm.send_line()
    vm.await_output("kept")
    Path("commands").write_text("GC.run\nVM.version\nVM.flags\nVM.flags -all\nVM.system_properties\nVM.command_line\n"
                                "VM.uptime\nhelp\nThread.print -l\n")
    holds(run(*stock("jcmd"), str(vm.pid), "-f", "commands").out,
          r"^Thresher .*VM version \d", "^JDK 17", "^-XX:-Inline -XX:MaxHeapSize=41943040 $",
          " bool TieredCompilation += true", "^colour=green$", "^java_command: Idle one two$", r"^\d+\.\d{3} s$",
          "^GC.class_histogram$", r"at Idle.main\(Idle.java:\d+\)")
    vm.send_line()
    vm.await_output("collected")

    histogram = run(build.IMAGE / "bin/jcmd", str(vm.pid), "GC.class_histogram").out
    # A stale word may keep a few more.
    holds(histogram, r"^ +\d+: +12[3-9]\d +\d+  Idle\$Marker$", r" java.lang.String \(java.base@17")
    totals = [str(sum(map(int, column))) for column in zip(*find(histogram, r"^ *\d+: +(\d+) +(\d+) "))]
    assert histogram.splitlines()[-1].split() == ["Total", *totals]

    for wrong, message in [("GC.unheard", "no diagnostic command 'GC.unheard'"),
                           ("GC.run now", "has no argument 'now'"), ("help " + "0" * 5000, "over 4096 bytes")]:
        holds(fails(*stock("jcmd"), str(vm.pid), wrong).err, message)
    assert socket_of(vm).stat().st_mode & 0o777 == 0o600
    lacks(vm.out, "thread dump")
    vm.finish()
    assert not socket_of(vm).exists()


@pytest.mark.parametrize("flag", ["-Xmixed", "-Xrs"])
def test_jstack(flag):
    vm = start_idle(*THRESHER, flag)
    holds(run(*stock("jstack"), str(vm.pid)).out, '^"main" #1 ', r"at Idle.main\(Idle.java:\d+\)")
    if flag == "-Xmixed":
        socket_of(vm).unlink()
        holds(run(*stock("jmap"), "-histo", str(vm.pid)).out, r"Idle\$Marker$")
    vm.finish()


def test_attach_disabled():
    vm = start_idle(*THRESHER, "-XX:+DisableAttachMechanism")
    holds(fails(*stock("jstack"), str(vm.pid)).err, "does not support the attach mechanism")
    Path(f".attach_pid{vm.pid}").touch()
    vm.process.send_signal(signal.SIGQUIT)
    vm.await_output("thread dump")
    assert not socket_of(vm).exists()
    vm.finish()


def test_attach_by_another():
    nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    if os.geteuid() != 0:
        pytest.skip("only root can run a VM as another user")
    for file in (build.VM_FOLDER / "libjvm.so", build.TARGET_JDK / "release"):
        if run(*nobody, "test", "-r", file, status=None).status != 0:
            pytest.skip(f"no other user can read {file}")
    vm = start_idle(*nobody, *THRESHER, "-Xint")
    holds(run(*stock("jcmd"), str(vm.pid), "VM.version").out, "^Thresher")
    # The VM asks who its client is, even if the socket lets all in.
    socket_of(vm).chmod(0o666)
    client = ("import socket, sys; s = socket.socket(socket.AF_UNIX); s.connect(sys.argv[1]); "
              r"s.sendall(b'1\0jcmd\0VM.version\0\0\0'); print(s.recv(1000))")
    other = ["setpriv", "--reuid=daemon", "--regid=daemon", "--clear-groups", "/usr/bin/python3", "-c", client]
    refused = run(*other, socket_of(vm), status=None)
    holds(refused.out + refused.err, "answers only|Connection reset|Broken pipe")
    socket_of(vm).chmod(0o600)
    holds(run(*nobody, build.JDK / "bin/jcmd", str(vm.pid), "VM.version").out, "^Thresher")
    vm.finish()
