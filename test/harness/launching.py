"""What the tests of test/launcher/ share."""

from typing import Any

from harness import build
from harness.commands import Word, hotspot, run, thresher
from harness.programs import compile_here

SOURCES = build.TESTS / "launcher"
JNI_HEADERS = [f"-I{build.JDK}/include", f"-I{build.JDK}/include/linux"]
WITH_NATIVES = ["--enable-native-access=ALL-UNNAMED", "-Djava.library.path=."]


def like_hotspot(status: int, *arguments: Word, **options: Any) -> str:
    """Both VMs must exit with `status`, and say the same on both streams. Gives the standard output."""
    expected = hotspot(*arguments, status=status, **options)
    assert expected.out or expected.err, "HotSpot says nothing"
    actual = thresher(*arguments, status=status, **options)
    assert actual.out == expected.out
    assert actual.err == expected.err
    return actual.out


def compile_library(name: str, output: str, *options: str) -> None:
    run(*build.CC, "-shared", "-fPIC", *JNI_HEADERS, build.TESTS / f"{name}.c", "-o", output, *options)


def compile_with_library(name: str, *options: str) -> None:
    compile_here(name)
    compile_library(name, f"lib{name.split('/')[1]}.so", *options)
