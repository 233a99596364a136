"""The check on includes passes the tree, and finds each kind of fault."""

import sys
from pathlib import Path

from harness import build
from harness.commands import fails, find, run

CHECK = [sys.executable, build.ROOT / "scripts/layers.py"]


def test_includes():
    run(*CHECK)


def test_wrong_includes():
    for name, text in {
        "docs/architecture.md": "| `vm/high/` | x |\n| `vm/low/` | x |\n| `shark/passes/` | x |\n",
        "vm/high/Right.h": '#include "vm/low/Right.h"\n#include "vm/high/Other.h"\n#include <vector>\n',
        "vm/low/Up.h": '#include "vm/high/Right.h"\n',
        "vm/low/Room.h": '#include "zero/Zero.h"\n',
        "vm/low/Relative.h": '#include "../high/Right.h"\n',
        "vm/unlisted/Layer.h": "",
        "zero/Llvm.h": "#include <llvm/IR/Module.h>\n",
        "shark/passes/Setting.cpp": "bool on = settings.verboseGc;\n",
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    named = find(fails(*CHECK, ".").err, r"^\S+/(\w+)\.")
    assert sorted(named) == ["Layer", "Llvm", "Relative", "Room", "Setting", "Up"]
