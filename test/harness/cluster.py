"""VMs and workers around a real redis-server on loopback. The workers are this machine's, also in a cross build."""

import base64
import os
import random
import shutil
from pathlib import Path

import pytest

from harness import build
from harness.commands import THRESHER, Background, Word, eventually, find, holds, run
from harness.programs import Program, compile_here

WORKER: list[Word] = [(build.ROOT / "build/jdk" if build.IS_CROSS or build.PREFIX else build.IMAGE) / "bin/thresher",
                      "worker"]
# With these, Paced is three compilations, each at a known moment.
PACED_ONLY = ["-XX:-TieredCompilation", "-XX:SharkCompileOnly=Paced::first,Paced::second,Paced::third"]
PACED = ["-Xbatch", *PACED_ONLY]


def write_key(path: Path, text: bytes) -> None:
    path.touch(0o600)
    path.write_bytes(text + b"\n")


class Cluster:
    server: Background
    worker: Background
    prefix: str  # of the keys that the worker uses

    def __init__(self) -> None:
        os.mkdir("thresher")
        write_key(Path("thresher/server.key"), base64.b64encode(os.urandom(32)))
        compile_here("server/Paced")
        self.expected = Program(build.TESTS / "server/Paced.java").expected()

    def start_server(self, *options: str) -> None:
        for self.port in random.SystemRandom().sample(range(10000, 30000), 20):
            self.url = f"redis://127.0.0.1:{self.port}"
            if self.restart_server(*options):
                return
        pytest.fail(f"redis-server does not start:\n{self.server.out}")

    def restart_server(self, *options: str) -> bool:
        """False if the port is taken."""
        self.server = Background("redis", "redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "",
                                 "--dir", os.getcwd(), *options)
        eventually(lambda: "Ready to accept" in self.server.out or self.server.process.poll() is not None)
        return "Ready to accept" in self.server.out

    def redis(self, *command: str) -> str:
        return run("redis-cli", "-h", "127.0.0.1", "-p", str(self.port), *command).out.strip()

    def keys(self, pattern: str) -> list[str]:
        return self.redis("KEYS", pattern).split()

    def queued(self) -> int:
        return int(self.redis("XLEN", f"{self.prefix}requests"))

    def start_worker(self, jobs: int = 1) -> None:
        self.worker = Background("worker", *WORKER, "--verbose", "--jobs", str(jobs), self.url)
        self.worker.await_output("serving")
        self.prefix = find(self.worker.err, "thresher:[0-9a-f]+:")[0]

    def pretend_worker(self) -> None:
        """Leaves the stream as workers make it, and their sign of life, with nobody to take a request."""
        self.start_worker()
        self.worker.kill()
        eventually(lambda: all("cmd=client" in line
                               for line in self.redis("CLIENT", "LIST", "TYPE", "normal").split("\n")))
        self.redis("SET", f"{self.prefix}alive", "nobody")

    def compilations(self) -> int:
        return self.worker.err.count(": compiled ")

    def start_vm(self, name: str, *arguments: str) -> Background:
        """It has no cache unless it is told to."""
        return Background(name, *THRESHER, "-XX:SharkCache=off", f"-XX:SharkServer={self.url}", "-XX:+SharkVerify",
                          "-XX:SharkServerTimeout=120000", "-XX:-OmitStackTraceInFastThrow", *arguments)

    def start_paced(self, *options: str) -> Background:
        """It stops after each phase until it is sent a line."""
        vm = self.start_vm("vm", *options, "Paced")
        vm.await_output("phase 0")
        return vm

    def launch_paced(self, name: str, *options: str) -> Background:
        vm = self.start_vm(name, *PACED, *options, "Paced")
        vm.close_input()
        return vm

    def finish(self, vm: Background, warning: str | None = None) -> None:
        """The VM must have printed what HotSpot does, and on standard error nothing but that warning."""
        vm.finish()
        assert [line for line in vm.out.splitlines() if "Paced::" not in line] == self.expected.splitlines()
        assert len(vm.err.splitlines()) == (warning is not None), vm.err
        if warning is not None:
            holds(vm.err, f"^Thresher: warning: .*{warning}")

    def run_paced(self, *options: str, warning: str | None = None) -> str:
        vm = self.launch_paced("vm", *options)
        self.finish(vm, warning)
        return vm.out

    def compiles_here(self, warning: str, *options: str) -> None:
        log = self.run_paced("-XX:+PrintCompilation", *options, warning=warning)
        assert log.count("Paced::") == 3 and "SKIPPED" not in log


def without_backend() -> str:
    """The option that chooses a copy of the VM with no LLVM."""
    shutil.copytree(build.VM_FOLDER, "bare", ignore=shutil.ignore_patterns("libthresher-llvm.so"), dirs_exist_ok=True)
    return f"-XXaltjvm={os.path.abspath('bare')}"
