"""Tests run side by side and share what they derive."""

import fcntl
from pathlib import Path

from harness.programs import derive


def test_derived_folder_is_left_alone_until_it_is_locked(monkeypatch):
    folder = Path("records/derived").resolve()
    existed = []
    monkeypatch.setattr(fcntl, "flock", lambda *_: existed.append(folder.exists()))
    derive(folder, [], lambda made: (made / "file").touch())
    assert existed == [False]
    assert (folder / "file").exists()
