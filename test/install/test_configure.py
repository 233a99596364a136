"""Plain CMake, on a system that is not Debian."""

from pathlib import Path

import pytest

from harness import build
from harness.commands import fails, holds, lacks, run

pytestmark = pytest.mark.only_if(not build.IS_CROSS)


def test_missing_dependencies():
    said = fails("cmake", "-S", build.ROOT, "-B", ".", "-G", "Ninja", "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON",
                 env={"CC": build.CC[0], "CXX": build.CC[0].replace("clang", "clang++").replace("gcc", "g++"),
                      "PKG_CONFIG_LIBDIR": "/nonexistent"}).err
    holds(said, "libfmt-dev", "libgc-dev", "nettle-dev")
    lacks(said, "cereal")


@pytest.mark.parametrize("triple, name", [
    ("x86_64-redhat-linux", "amd64"), ("ppc64le-redhat-linux", "ppc64el"), ("powerpc64le-suse-linux", "ppc64el"),
    ("armv7hl-suse-linux-gnueabi", "armhf"), ("aarch64_be-unknown-linux-gnu", ""), ("sparc64-unknown-linux-gnu", "")])
def test_row_of_a_triple(triple, name):
    Path("ask.cmake").write_text(f"""
        cmake_policy(VERSION 3.25)
        include([[{build.ROOT}/cmake/Targets.cmake]])
        thresher_multiarch_of(multiarch {triple})
        thresher_find_row(${{multiarch}})
        message("<${{row_name}}>")""")
    assert run("cmake", "-P", "ask.cmake").err == f"<{name}>\n"
