"""The JDK image under test. CMake describes each in build/test/<image>.json, and THRESHER_TEST_IMAGE names one."""

import json
import os
import re
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
ROOT = TESTS.parent

_facts = json.loads(Path(os.environ.get("THRESHER_TEST_IMAGE", ROOT / "build/test/jdk.json")).read_text())

IMAGE = Path(_facts["image"])
VM_FOLDER = IMAGE / "lib/server"
JDK = Path(_facts["jdk"])  # this machine's stock JDK: it compiles the programs, and its HotSpot says what they print
TARGET_JDK = Path(_facts["targetJdk"])  # what the image is made from
FIRST_JDK = Path(_facts["firstJdk"])  # this machine's JDK 17 or 21, if it has one
RELEASE = int(re.findall(r'JAVA_VERSION="(\d+)', (JDK / "release").read_text())[0])
PREFIX: str = _facts["prefix"]  # of the tests' names
LIBRARIES = Path(_facts["libraries"])  # where CMake builds the tests' JNI libraries
SCRATCH = Path(_facts["scratch"])
TARGET: str = _facts["target"]  # a name in cmake/targets.txt
TARGETS: list[str] = _facts["targets"].split()
CC: list[str] = [word for word in _facts["cc"].split(";") if word]  # compiles C for the target
EMULATOR: list[str] = [word for word in _facts["emulator"].split(";") if word]  # runs a program of the target's
FILECHECK: str = _facts["fileCheck"]
HAS_SHARK = bool(FILECHECK)
IS_CROSS = _facts["cross"] == "TRUE"
IS_QEMU = any(word.startswith("qemu-") for word in EMULATOR)
