"""Running programs, in the foreground and the background, and matching what they print."""

import os
import re
import shlex
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from harness import build

Word = str | Path

THRESHER = [build.IMAGE / "bin/java"]
_QUIET = ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UsePerfData"]
HOTSPOT: list[Word] = [build.JDK / "bin/java", *_QUIET]
TARGET_HOTSPOT: list[Word] = [*build.EMULATOR, build.TARGET_JDK / "bin/java", *_QUIET]
EAGER = ["-Xbatch", "-XX:CompileThreshold=100"]


@dataclass
class Output:
    status: int  # negative for a signal
    out: str
    err: str


def _decode(data: bytes | None) -> str:
    return (data or b"").decode(errors="backslashreplace")


def _announce(command: tuple[Word, ...]) -> None:
    print("$", shlex.join(map(str, command)).encode(errors="backslashreplace").decode())


def run(*command: Word, status: int | None = 0, env: dict[str, str] | None = None, stdin: str = "",
        **options: Any) -> Output:
    """Fails the test unless the command exits with `status`. None allows any."""
    _announce(command)
    streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run(command, input=stdin.encode(), env={**os.environ, **(env or {})}, check=False, **streams)
    output = Output(done.returncode, _decode(done.stdout), _decode(done.stderr))
    print(output.err, end="")
    if status not in (None, output.status):
        pytest.fail(f"exit status {output.status}, and not {status}. Its output ends:\n{output.out[-2000:]}")
    return output


def fails(*command: Word, **options: Any) -> Output:
    output = run(*command, status=None, **options)
    if output.status == 0:
        pytest.fail("the command succeeds")
    return output


def thresher(*arguments: Word, **options: Any) -> Output:
    return run(*THRESHER, *arguments, **options)


def hotspot(*arguments: Word, **options: Any) -> Output:
    return run(*HOTSPOT, *arguments, **options)


def javac(*arguments: Word, jdk: Path = build.JDK) -> None:
    run(jdk / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", f"@{build.TESTS}/harness/javac.options",
        *arguments)


def find(text: str, pattern: str) -> list[Any]:
    """Every match. Here ^ and $ match at each line."""
    return re.findall(pattern, text, re.MULTILINE)


def holds(text: str, *patterns: str) -> None:
    for pattern in patterns:
        if not find(text, pattern):
            pytest.fail(f"nothing matches {pattern!r} in:\n{text[-5000:]}")


def lacks(text: str, pattern: str) -> None:
    if lines := find(text, f"^(.*(?:{pattern}).*)$"):
        pytest.fail(f"{pattern!r} matches {lines[0]}")


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + (600 if build.EMULATOR else 60)
    while not condition():
        if time.monotonic() > deadline:
            pytest.fail("the condition never comes true")
        time.sleep(0.02)


class Background:
    """A process whose output goes to NAME.out and NAME.err. It is killed when its test ends."""

    started: list["Background"] = []

    def __init__(self, name: str, *command: Word, env: dict[str, str] | None = None) -> None:
        _announce(command)
        self.name = name
        with open(f"{name}.out", "wb") as out, open(f"{name}.err", "wb") as err:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=err, bufsize=0,
                                            env={**os.environ, **(env or {})})
        self.pid = self.process.pid
        Background.started.append(self)

    @property
    def out(self) -> str:
        return _decode(Path(f"{self.name}.out").read_bytes())

    @property
    def err(self) -> str:
        return _decode(Path(f"{self.name}.err").read_bytes())

    @property
    def maps(self) -> str:
        return Path(f"/proc/{self.pid}/maps").read_text()

    def await_output(self, pattern: str) -> None:
        eventually(lambda: self.process.poll() is not None or find(self.out + self.err, pattern))
        holds(self.out + self.err, pattern)

    def send_line(self) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(b"\n")

    def close_input(self) -> None:
        assert self.process.stdin is not None
        self.process.stdin.close()

    def finish(self, status: int = 0) -> None:
        self.close_input()
        if self.process.wait() != status:
            pytest.fail(f"{self.name} exits with {self.process.returncode}, and not {status}:\n{self.err}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
