"""Gives each test an empty folder to run in, and tells CTest which tests there are.

A function test_version in test/launcher/ is the CTest test launcher/version, with all its parameters. Only a function
called test_program is one CTest test for each program, such as java/Switches.
"""

import resource
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import build
from harness.commands import Background

pytest.register_assert_rewrite("harness.cluster", "harness.launching", "harness.programs")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--write-ctest", metavar="FILE", help="with --collect-only: list the tests there, for CTest")


def path_of(item: pytest.Item) -> list[str]:
    function, _, parameters = item.name.removesuffix("]").partition("[")
    names = [] if function == "test_program" else [function.removeprefix("test_")]
    return [item.path.parent.name, *names, *filter(None, parameters.split("/"))]


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # pytest marks a function that has no parameters to run with as skipped.
    items[:] = [item for item in items if item.get_closest_marker("skip") is None]
    items[:] = [item for item in items if all(mark.args[0] for mark in item.iter_markers("only_if"))]


def pytest_collection_finish(session: pytest.Session) -> None:
    if listing := session.config.getoption("--write-ctest"):
        tests = defaultdict(list)
        for item in session.items:
            tests["/".join(path_of(item)[:2])].append(f"[=[{item.path}::{item.name}]=]")
        Path(listing).write_text("".join(f"add_pytest({build.PREFIX}{name} {' '.join(nodes)})\n"
                                         for name, nodes in tests.items()))


@pytest.fixture(autouse=True)
def empty_folder(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    folder = build.SCRATCH.joinpath(build.PREFIX, *path_of(request.node))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    print("In", folder)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "caches"))
    for variable in ("CLASSPATH", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "REDISCLI_AUTH"):
        monkeypatch.delenv(variable, raising=False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    yield
    while Background.started:
        Background.started.pop().kill()
