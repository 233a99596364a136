"""Checks that includes point one way. The layers are those of the tables in docs/architecture.md.

Usage: layers.py [TREE]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# For each room, the others that it may include.
ROOMS: dict[str, list[str]] = {"tools": ["runtime", "zero", "shark", "vm"], "runtime": ["zero", "shark", "vm"],
                               "zero": ["vm"], "shark": ["vm"], "vm": []}
# A pattern of headers, and the only folder that may include them.
PRIVATE = {r"llvm(-c)?/": "shark/backend", r"gc[/.]|vm/boehm/(?!BoehmCollector\.)": "vm/boehm",
           r"vm/generational/(?!Generational\.)": "vm/generational"}
# What these make must depend only on what the cache's keys cover: see CodeSettings.
CODE_MAKERS = r"shark/(ir|verifier|passes|backend|oracle|inlining|builder|intrinsics|wrappers|frontend)/"


def read_layers(tree: Path) -> dict[str, list[str]]:
    """The folders of each room that has layers, the highest first."""
    layers: dict[str, list[str]] = {}
    for room, folder in re.findall(r"^\| `(\w+)/(\w+)/` \|", (tree / "docs/architecture.md").read_text(), re.MULTILINE):
        layers.setdefault(room, []).append(folder)
    return layers


def fault_in(file: str, header: str, layers: dict[str, list[str]]) -> str | None:
    for pattern, owner in PRIVATE.items():
        if re.match(pattern, header[1:]) and not file.startswith(f"{owner}/"):
            return f"only {owner}/ may"
    room, folder, *_ = file.split("/")
    other_room, other_folder, *_ = header[1:].split("/") + [""]
    if "../" in header or (header[0] == "<" and other_room in ROOMS):
        return "a header of the project is named from the root, in quotes"
    if other_room in (*ROOMS, "test") and other_room not in (room, *ROOMS[room]):
        return f"{other_room}/ is not below {room}/"
    order = layers.get(room, [])
    if other_room == room and other_folder in order[:order.index(folder) if folder in order else 0]:
        return f"{room}/{other_folder}/ is above {room}/{folder}/"
    return None


def faults_in(tree: Path) -> Iterator[str]:
    layers = read_layers(tree)
    for path in sorted(path for room in ROOMS for path in (tree / room).rglob("*")):
        if path.suffix not in (".cpp", ".h", ".def"):
            continue
        file, text = path.relative_to(tree).as_posix(), path.read_text()
        room, folder, *_ = file.split("/")
        if room != "zero" and folder not in layers.get(room, []):
            yield f"{file} is in no layer of docs/architecture.md"
        if re.match(CODE_MAKERS, file) and re.search(r"\bsettings\.\w", text):
            yield f"{file} reads the settings, and not its Strategy"
        for header in re.findall(r'^ *# *include *([<"][^>"]+)', text, re.MULTILINE):
            if fault := fault_in(file, header, layers):
                yield f"{file} includes {header[1:]}: {fault}"


if __name__ == "__main__":
    tree = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    sys.exit("\n".join(faults_in(tree)) or None)
