"""Thresher as it is installed."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest

from harness import build
from harness.commands import EAGER, Background, fails, find, holds, lacks, run
from harness.programs import compile_here

pytestmark = pytest.mark.only_if(not build.IS_CROSS)

TREE = build.IMAGE.parent
CPACK = TREE / "CPackConfig.cmake"


def assert_runs_thresher(home, *java):
    """The VM and its back end are those of that JAVA_HOME, and none of the build's."""
    compile_here("launcher/MemoryMap")
    maps = run(*java, "-XX:SharkCache=off", *EAGER, "-XX:SharkCompileLimit=1", "-Drounds=1000", "MemoryMap").out
    assert set(find(maps, r"^[^/\n]*(/.*)/lib(?:jvm|thresher-llvm)\.so$")) == {os.path.realpath(home / "lib/server")}
    assert f"{build.IMAGE}/" not in maps


def home_in(tree):
    [home] = Path(tree).resolve().glob("lib/jvm/*")
    return home


def test_tree():
    run("cmake", "--install", TREE, "--prefix", "first")
    Path("first").rename("a second")
    home = home_in("a second")
    assert_runs_thresher(home, "a second/bin/thresher", "java")
    holds(run(home / "bin/javac", "-J-Xint", "-J-XshowSettings:properties", "-d", ".",
              build.TESTS / "launcher/Hello.java").err, "java.vm.name = Thresher")
    assert Path("Hello.class").stat().st_size > 0
    holds(run("a second/bin/thresher", "compare", "--vm", "zero", "--seconds", "0", "Natives").out,
          r"^\| Natives +\| +\d")


def test_another_jdk():
    run("cmake", "--install", TREE, "--prefix", "tree")
    home = home_in("tree")
    copy = Path("a copy").resolve()
    run("cp", "-as", build.JDK, copy)
    (copy / "bin/jdb").unlink()
    (copy / "release").unlink()
    (copy / "lib/novelty").touch()
    (home / "lib/users-own").touch()
    run("tree/bin/thresher", "link", "a copy")
    assert (home / "lib/modules").readlink() == copy / "lib/modules"
    assert (home / "lib/novelty").exists() and (home / "lib/users-own").exists()
    assert not (home / "bin/jdb").exists() and not (home / "release").is_symlink()

    for wrong in ("absent", "tree", home):
        holds(fails("tree/bin/thresher", "link", wrong).err, "is not a JDK|name the JDK itself")
    run("tree/bin/thresher", "link")
    assert (home / "lib/modules").readlink() == copy / "lib/modules"
    assert_runs_thresher(home, home / "bin/java", "-thresher")


def test_tarball():
    run("cpack", "--config", CPACK, "-G", "TGZ", "-B", ".")
    [tarball] = Path().glob("thresher-*.tar.gz")
    run("tar", "-xf", tarball)
    tree = Path(tarball.name.removesuffix(".tar.gz"))
    assert_runs_thresher(home_in(tree), tree / "bin/thresher", "java")


def test_module_of_a_jdk_with_only_zero():
    with zipfile.ZipFile("zero.zip", "w") as module:
        module.writestr("lib/zero/libjvm.so", "Zero")
    Path("zero.jmod").write_bytes(b"JM\1\0" + Path("zero.zip").read_bytes())
    run(build.JDK / "bin/java", build.ROOT / "packaging/image/BaseModule.java", "zero.jmod", build.VM_FOLDER,
        "new.jmod")
    with zipfile.ZipFile("new.jmod") as module:
        assert module.read("lib/zero/libjvm.so") == (build.VM_FOLDER / "libjvm.so").read_bytes()
        assert not [name for name in module.namelist() if name.endswith("/")], "jlink takes a folder for a file"


@pytest.fixture
def layered():
    """The start of a command that runs in a mount namespace of its own, over layers that take what dpkg writes."""
    if os.geteuid() != 0 or run("unshare", "--mount", "true", status=None).status != 0:
        pytest.skip("dpkg needs root, and a mount namespace")
    holder = Background("holder", "unshare", "--mount", "--propagation", "private", "sh", "-c", "echo ready; exec cat")
    holder.await_output("ready")
    enter = ["nsenter", f"--target={holder.pid}", "--mount", "--root", "--wd"]
    os.mkdir("layers")
    run(*enter, "mount", "-t", "tmpfs", "none", "layers")
    for folder in ("usr", "etc", "var"):
        upper, work = f"layers/upper-{folder}", f"layers/work-{folder}"
        run(*enter, "mkdir", upper, work)
        if run(*enter, "mount", "-t", "overlay", "-o", f"lowerdir=/{folder},upperdir={upper},workdir={work}", "none",
               f"/{folder}", status=None).status != 0:
            pytest.skip(f"/{folder} cannot be overlaid")
    return enter


def make_package(folder, name, version):
    os.makedirs(f"{folder}/DEBIAN")
    Path(f"{folder}/DEBIAN/control").write_text(
        f"Package: {name}\nVersion: {version}\nArchitecture: all\nMaintainer: none\nDescription: a test\n")
    run("chmod", "-R", "go+rX,g-s", folder)
    run("dpkg-deb", "--build", folder)
    return f"{folder}.deb"


@pytest.mark.only_if(CPACK.exists() and "DEB" in CPACK.read_text())
def test_deb(layered):
    def state():
        return (sorted(run(*layered, "find", "/usr/lib/jvm", "-printf", "%p %l\\n").out.splitlines()),
                run(*layered, "cat", build.JDK / "lib/jvm.cfg").out,
                run(*layered, "readlink", "-f", "/usr/bin/java").out)

    run("cpack", "--config", CPACK, "-G", "DEB", "-B", ".")
    [package] = Path().glob("thresher_*.deb")
    holds(run("dpkg-deb", "--field", package, "Depends").out, r"^openjdk-\d+-jre-headless, .*libffi.*libgcrypt")
    run(*layered, "dpkg", "--purge", "thresher")
    before = state()
    for _ in ("installation", "upgrade"):
        run(*layered, "dpkg", "--install", package)
    home = Path(str(build.JDK).replace("openjdk", "thresher"))
    assert_runs_thresher(home, *layered, "/usr/bin/thresher", "java")
    assert_runs_thresher(home, *layered, build.JDK / "bin/java", "-thresher")
    lacks(run(*layered, build.JDK / "bin/java", "-version").err, "Thresher")
    assert find(run(*layered, "dpkg", "--verify", "thresher", status=None).out, "^(?!.*/usr/share/doc).+") == []

    # A package that changes the JDK, as its updates do.
    launchers = Path(f"update{build.JDK}/bin")
    launchers.mkdir(parents=True)
    shutil.copy(build.JDK / "bin/java", launchers / "novelty")
    run(*layered, "dpkg", "--install", make_package("update", "jdk-update", "1"))
    assert_runs_thresher(home, *layered, home / "bin/novelty")
    run(*layered, "dpkg", "--purge", "jdk-update")
    fails(*layered, "test", "-e", home / "bin/novelty")

    run(*layered, "dpkg", "--remove", "thresher")
    assert state() == before

    # The package for another release takes its place.
    run(*layered, "dpkg", "--install", package)
    run(*layered, "dpkg", "--install", make_package("other", "thresher", "1-jdk99"))
    assert state() == before
