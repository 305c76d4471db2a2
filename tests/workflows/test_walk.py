"""Short random walks through the review. `walk.py` says how to take many long ones."""

import pytest

from tests import helpers, toy
from tests.helpers import CORPORA, IS_LONG_RUN, eaf, every_other, needs_shared
from tests.workflows import flex_invariants
from tests.workflows.backup_walk import BackupWalk
from tests.workflows.walk import walk

LINES = toy.sentences(8) * 2
ROWS = (("mb", "form"), ("ge", "gloss"), ("ps", "category"))
WHOLE_LINES = [
    ("tx", None, "top", [line.text for line in LINES]),
    *((name, "tx", "as", [" ".join(line.hyphenated(its)) for line in LINES[:8]]) for name, its in ROWS[:2]),
]
FILES = {
    "a.flextext": toy.flextext(LINES, 8).encode(),
    "a.eaf": eaf(toy.elan_tiers(LINES, 8, more=["ps"]), '<PROPERTY NAME="lastUsedAnnotationId">3</PROPERTY>'),
    "lines.eaf": eaf(WHOLE_LINES),
    "toolbox.txt": toy.toolbox(LINES, 8, ROWS).encode(),
    "backslash.txt": toy.backslash(LINES, 8).encode(),
}
REAL = ["flex/sena.xml", "elan/poio-turkish.eaf", "elan/slexil-wholeline-shaman.eaf", "toolbox/tuwari.txt"]


@pytest.mark.parametrize("seed", [0, 1] if IS_LONG_RUN else [1])
@pytest.mark.parametrize("name", FILES)
def test_whatever_is_shown_is_kept_and_undoing_it_all_gives_back_the_bytes(tmp_path, name, seed):
    (path := tmp_path / name).write_bytes(FILES[name])
    counts = walk(path, seed)
    assert counts["refused"] < 10 and counts["stale save"] + counts["restart"] + counts["read-only"] > 3


@needs_shared
@pytest.mark.parametrize(("seed", "name"), every_other(list(enumerate(REAL))[::-1]))
def test_the_same_on_real_files(tmp_path, seed, name):
    assert walk(helpers.stripped(CORPORA / name, tmp_path), seed)["refused"] < 10


@pytest.mark.parametrize("seed", range(6) if IS_LONG_RUN else [1])
@pytest.mark.parametrize("make", flex_invariants.BACKUPS)
def test_the_same_on_flex_backups(tmp_path, monkeypatch, make, seed):
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / "cache"))
    counts = walk(make(tmp_path), seed, steps=24, kind=BackupWalk)
    assert counts["refused"] < 12 and counts["entries"] and counts["stale save"] + counts["restart"]
