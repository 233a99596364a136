"""The kernels that the VM borrows from the system's libraries. test/java/Library*.java check their results."""

from pathlib import Path

import pytest

from harness import build
from harness.commands import find, holds, hotspot, lacks, thresher
from harness.programs import compile_here

REPLACED = {
    "AESCrypt::implEncryptBlock", "ElectronicCodeBook::implECBEncrypt", "ElectronicCodeBook::implECBDecrypt",
    "CipherBlockChaining::implEncrypt", "CipherBlockChaining::implDecrypt", "CounterMode::implCrypt",
    "GHASH::processBlocks", "ChaCha20Cipher::chaCha20Transform", "ChaCha20Cipher::authFinalizeData",
    "DigestBase::implCompressMultiBlock0", "MD5::implCompress0", "SHA::implCompress0", "SHA2::implCompress0",
    "SHA5::implCompress0", "SHA3::implCompress0", "CRC32::updateBytes0", "CRC32::updateByteBuffer0",
    "Adler32::updateBytes", "Adler32::updateByteBuffer", "Base64$Encoder::encodeBlock", "Base64$Decoder::decodeBlock",
    "BigInteger::implMultiplyToLen", "BigInteger::implSquareToLen", "BigInteger::implMontgomeryMultiply",
    "BigInteger::implMontgomerySquare", "XECOperations::computePublic", "XECOperations::encodedPointMultiply",
    "String::decodeUTF8_UTF16",
}
HAS_WIDE_KERNELS = (build.TARGET == "amd64" and not build.IS_CROSS
                    and {"avx512vl", "vpclmulqdq"} <= set(Path("/proc/cpuinfo").read_text().split()))


@pytest.fixture(autouse=True)
def classes(empty_folder):
    compile_here("launcher/Kernels")


@pytest.mark.only_if(build.HAS_SHARK)
def test_kernels_are_used():
    """A leaf that refused everything would give right results too. Its method would then run, and get hot."""
    def compiled(*flags):
        only = ",".join(f"*.{method}" for method in REPLACED)
        output = thresher("-Xbatch", "-XX:CompileThreshold=20", f"-XX:SharkCompileOnly={only}", "-XX:+PrintCompilation",
                          *flags, "Kernels", "often")
        return set(find(output.out, r"\.([\w$]+::\w+)"))

    assert compiled("-XX:-UseLibraryKernels") == REPLACED
    assert compiled() == set()
    assert compiled("-Xcomp") == set()


def test_kernels_are_private():
    """A library is opened when it is first needed, and a program that loads it gets another copy."""
    expected = hotspot("Kernels", "once").out.strip()
    assert thresher("-Xint", "Kernels", "list", "once", "list", "load", "list").out.splitlines() == [
        "[0, 0, 0, 0]", expected, "[1, 1, 1, 1]", "[1, 1, 2, 1]"]
    assert thresher("-Xint", "-XX:-UseLibraryKernels", "Kernels", "once", "list").out.splitlines() == [
        expected, "[0, 0, 0, 0]"]


@pytest.mark.only_if(not build.IS_CROSS)
def test_kernels_are_missing(monkeypatch):
    expected = hotspot("Kernels", "once").out
    Path("libgcrypt.so.20").touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path.cwd()))
    output = thresher("Kernels", "once")
    assert output.out == expected
    holds(output.err, r"^Thresher warning: .*libgcrypt\.so\.20")


def hide_intels_library(monkeypatch):
    for major in 1, 2:
        Path(f"libIPSec_MB.so.{major}").touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path.cwd()))


@pytest.mark.only_if(HAS_WIDE_KERNELS)
def test_kernels_for_long_messages(monkeypatch):
    """Intel's library is opened only for them, and nothing is said if it is missing."""
    short, long = hotspot("Kernels", "once", "long").out.splitlines()
    assert thresher("Kernels", "once", "wide", "long", "wide").out.splitlines() == [short, "0", long, "1"]
    hide_intels_library(monkeypatch)
    output = thresher("Kernels", "once", "long", "wide")
    assert (output.out.splitlines(), output.err) == ([short, long, "0"], "")


@pytest.mark.only_if(HAS_WIDE_KERNELS and build.HAS_SHARK and build.RELEASE >= 21)
def test_kernels_do_gcm_in_one_pass(monkeypatch):
    command = ["-Xbatch", "-XX:CompileThreshold=20", "-XX:SharkCompileOnly=*.GaloisCounterMode::implGCMCrypt",
               "-XX:+PrintCompilation", "Kernels", "seal"]
    lacks(thresher(*command).out, "implGCMCrypt")
    hide_intels_library(monkeypatch)
    holds(thresher(*command).out, "implGCMCrypt")


def test_kernels_let_the_world_stop():
    assert thresher("-Xmx256m", "Kernels", "stop").out == "stopped\n"
