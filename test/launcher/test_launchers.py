"""The JDK's launchers on Thresher, as a user meets them."""

import os
from pathlib import Path

import pytest

from harness import build
from harness.commands import EAGER, TARGET_HOTSPOT, THRESHER, fails, find, holds, javac, lacks, run, thresher
from harness.launching import JNI_HEADERS, SOURCES, compile_library, like_hotspot
from harness.programs import compile_here


def test_version():
    output = thresher("-version")
    *jdk, vm = output.err.splitlines()
    assert output.out == ""
    assert jdk == run(*TARGET_HOTSPOT, "-version").err.splitlines()[:2]
    holds(vm, r"^Thresher (64-Bit )?Server VM \(build .*, mixed mode.*\)$")
    holds(thresher("-Xint", "-version").err, "interpreted mode")


def test_exports():
    """Debian links the JDK's libraries so that one does not load if the VM lacks any function that it imports."""
    def functions(which, *files):
        return set(find(run("nm", "--dynamic", which, *files).out, r" (JVM_\w+)"))

    imported = functions("--undefined-only", *build.TARGET_JDK.glob("lib/*.so"))
    assert "JVM_ActiveProcessorCount" in imported
    assert imported <= functions("--defined-only", build.VM_FOLDER / "libjvm.so")


def test_arguments():
    compile_here("launcher/Hello")
    like_hotspot(0, "-Dgreeting=Good day", "Hello", "one", "two words", "", "$*")


def test_java_home():
    properties = thresher("-XshowSettings:properties", "-version").err
    assert find(properties, r"^ *java\.home = (.*)") == [str(build.IMAGE.resolve())]


def memory_map(*java):
    """It also checks that the process has loaded nothing of HotSpot's."""
    compile_here("launcher/MemoryMap")
    maps = run(*java, "MemoryMap").out
    assert set(find(maps, r"/.*/libjvm\.so$")) == {str((build.VM_FOLDER / "libjvm.so").resolve())}
    lacks(maps, r"\.jsa$")
    return maps


def test_alternative_vm():
    memory_map(*build.EMULATOR, build.TARGET_JDK / "bin/java", f"-XXaltjvm={build.VM_FOLDER}")


def test_no_hotspot_and_no_llvm_until_hot():
    lacks(memory_map(*THRESHER), "libLLVM")


@pytest.mark.only_if(build.HAS_SHARK)
def test_llvm_when_hot():
    holds(memory_map(*THRESHER, *EAGER, "-Drounds=100000"), "libLLVM")


def test_source_file():
    like_hotspot(0, SOURCES / "Hello.java", "source")


def test_javac_and_jar():
    def run_tool(name, *arguments):
        holds(run(build.IMAGE / "bin" / name, "-J-XshowSettings:properties", *arguments).err, "java.vm.name = Thresher")

    run(build.JDK / "bin/javac", "-d", "stock", SOURCES / "Hello.java")
    run_tool("javac", "-d", "classes", SOURCES / "Hello.java")
    assert Path("classes/Hello.class").read_bytes() == Path("stock/Hello.class").read_bytes()
    run_tool("jar", "--create", "--file", "a b.jar", "--main-class", "Hello", "-C", "classes", ".")
    like_hotspot(0, "-jar", "a b.jar", "packed")


def test_jshell():
    line = 'System.out.println(System.getProperty("java.vm.vendor") + 6 * 7)\n'
    holds(run(build.IMAGE / "bin/jshell", "-J-Djava.util.prefs.userRoot=.", "-s", "-", stdin=line).out, "^Thresher42$")


@pytest.mark.only_if(build.HAS_SHARK and (build.IMAGE / "jmods/java.base.jmod").exists())
def test_jlink():
    run(build.IMAGE / "bin/jlink", "--add-modules", "java.base", "--output", "image")
    compile_here("launcher/Hello")
    output = run("image/bin/java", "-showversion", "-Xcomp", "-XX:SharkCompileOnly=Hello::*", "-XX:+PrintCompilation",
                 "Hello")
    holds(output.err, "^Thresher")
    holds(output.out, "Hello::main")
    lacks(output.err, "warning")


def test_no_main():
    like_hotspot(1, "NoSuchClass")
    like_hotspot(1, "java.lang.Object")
    compile_here("launcher/Hello")
    Path("Hello.class").rename("Other.class")
    like_hotspot(1, "Other")


def test_bad_jar():
    like_hotspot(1, "-jar", "absent.jar")
    Path("bad.jar").write_text("This is not an archive.\n")
    like_hotspot(1, "-jar", "bad.jar")


def test_truncated_class():
    compile_here("launcher/Hello")
    for size in (os.path.getsize("Hello.class") - 1, 100, 9, 0):
        os.truncate("Hello.class", size)
        like_hotspot(1, "Hello")


def test_endings():
    compile_here("launcher/Endings")
    like_hotspot(1, "Endings", "throw")
    like_hotspot(1, "-Dfail=true", "Endings")
    like_hotspot(42, "Endings", "exit")
    like_hotspot(43, "Endings", "halt")
    like_hotspot(0, "Endings", "outlive")


def write_source(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def test_modules():
    write_source("app/module-info.java", "module app {}")
    write_source("app/p/Main.java", """package p;
        public class Main { public static void main(String[] a) throws Exception {
          System.out.println(Main.class.getModule() + " " + ModuleLayer.boot().findModule("java.sql").isPresent());
          System.out.println(String.class.getDeclaredField("value").trySetAccessible()); } }""")
    javac("-d", "modules/app", "app/module-info.java", "app/p/Main.java")
    like_hotspot(0, "-p", "modules", "--limit-modules", "app", "-m", "app/p.Main")
    like_hotspot(0, "-p", "modules", "--add-modules", "java.sql", "--add-opens", "java.base/java.lang=app",
                 "-m", "app/p.Main")
    like_hotspot(1, "-p", "modules", "--add-modules", "absent", "-m", "app/p.Main")


def test_boot_paths():
    write_source("patch/java/lang/Extra.java", "package java.lang; public class Extra {}")
    write_source("Probe.java", """public class Probe { public static void main(String[] a) throws Exception {
        Class<?> found = Class.forName(a[0]);
        System.out.println(found.getModule().getName() + " " + found.getClassLoader());
        System.out.println(ClassLoader.getPlatformClassLoader().getResource("Probe.class") != null); } }""")
    javac("--patch-module", "java.base=patch", "-d", "patched", "patch/java/lang/Extra.java")
    javac("-d", "appended", "Probe.java")
    run(build.JDK / "bin/jar", "--create", "--file", "appended.jar", "-C", "appended", ".")
    like_hotspot(0, "-Xshare:off", "-Xbootclasspath/a:absent:appended.jar", "Probe", "Probe")
    like_hotspot(0, "-Xshare:off", "-Xbootclasspath/a:appended", "--patch-module", "java.base=patched",
                 "Probe", "java.lang.Extra")


def test_preview():
    compile_here("launcher/Hello")
    # The minor version of a class that uses a preview. What is a preview differs in each release.
    original = Path("Hello.class").read_bytes()
    Path("Hello.class").write_bytes(original[:4] + b"\xff\xff" + original[6:])
    like_hotspot(0, "--enable-preview", "Hello")
    like_hotspot(1, "Hello")


def test_other_release():
    """A mock of libjimage gives the one class that says which release it is."""
    write_source("jdk11/lib/modules", "")
    compile_library("launcher/OldImage", "jdk11/lib/libjimage.so")
    holds(fails(*THRESHER, f"-Djava.home={Path('jdk11').resolve()}", "-version").err,
          "^Thresher runs in JDK 17, 21 or 25, and '.*/jdk11' is JDK 11$")


def test_security_manager():
    compile_here("launcher/Hello")
    if build.RELEASE >= 25:
        output = fails(*THRESHER, "-Djava.security.manager", "Hello")
        holds(output.out + output.err, "Enabling a Security Manager is not supported")
        return
    like_hotspot(1, "-Djava.security.manager", "Hello")
    Path("policy").write_text('grant { permission java.util.PropertyPermission "*", "read"; };')
    like_hotspot(0, "-Djava.security.manager", "-Djava.security.policy=policy", "Hello")


def test_embedding():
    def embed(home):
        run(*build.CC, *JNI_HEADERS, SOURCES / "Embedding.c", f"-L{home}/lib/server", "-ljvm", "-pthread",
            f"-Wl,-rpath,{home}/lib/server", "-o", "embedding")
        return run(*build.EMULATOR, "./embedding").out

    compile_here("launcher/Hello")
    out = embed(build.IMAGE)
    holds(out, "^destroyed 0$")
    assert out == embed(build.TARGET_JDK)
