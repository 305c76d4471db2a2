"""The roles of real ELAN files, alone and in their folder, with and without their names."""

import fnmatch
import re

import pytest
from lxml import etree

from tests.helpers import CORPORA, checked, needs_shared, renamed, sources

pytestmark = needs_shared
ROLES = ("text", "word", "morph", "gloss", "category", "translation")
DORECO = dict(zip(ROLES, ("tx@*", "wd@*", "mb@*", "gl@*", "ps@*", "ft@*"), strict=True))
# Tiers that have one of those names, but belong to the depositor's older analysis.
OLDER = re.compile(r".*_tok|ps@MP|ft@(unknown|Lirong1818)")


def true_roles(folder, row):
    """The filled tiers of each role."""
    root = etree.parse(CORPORA / folder / row["file"]).getroot()
    filled = [
        t.get("TIER_ID") for t in root.iter("TIER") if re.search(r"\w", "".join(t.itertext()).replace("<p:>", ""))
    ]
    patterns = DORECO if folder == "doreco" else {role: row[f"{role}_tier"] for role in ROLES if role != "category"}
    if patterns["morph"] == "Ortografía vieja":  # which divides the words, but has a fuller spelling below it
        patterns["morph"] = "Morfema"
    names = [name for name in filled if not OLDER.fullmatch(name) and name != "-"]
    return {role: set(fnmatch.filter(names, pattern)) for role, pattern in patterns.items()}, set(filled)


def mistakes(folder, row, read, names):
    """Each true role that is missed, and each that is given wrongly. A file may have further translations."""
    true, filled = true_roles(folder, row)
    wrong = []
    for role, wanted in true.items():
        found = {names.get(name, name) for name in read["roles"].get(role, ())} & filled
        wrong += [(role, name) for name in (wanted - found if role == "translation" else wanted ^ found)]
    return wrong, sum(map(len, true.values()))


@pytest.mark.parametrize("together", [False, True], ids=["alone", "in the folder"])
@pytest.mark.parametrize("folder", ["elan", "doreco"])
def test_every_file_gets_its_true_roles(run, folder, together):
    rows = sorted(sources(folder), key=lambda row: row["file"])
    files = (
        checked(run, CORPORA / folder)
        if together
        else [checked(run, CORPORA / folder / row["file"])[0] for row in rows]
    )
    wrong = {row["file"]: mistakes(folder, row, read, {})[0] for row, read in zip(rows, files, strict=True)}
    assert {name: its for name, its in wrong.items() if its} == {}


@pytest.mark.parametrize("together", [False, True], ids=["alone", "in the folder"])
def test_without_names_nearly_all_are_right_and_none_is_wrong_in_silence(run, tmp_path, together):
    rows = sorted(
        ((folder, row) for folder in ("elan", "doreco") for row in sources(folder)), key=lambda pair: pair[1]["file"]
    )
    copies = [renamed(CORPORA / folder / row["file"], tmp_path / row["file"]) for folder, row in rows]
    files = checked(run, tmp_path) if together else [checked(run, path)[0] for path, _ in copies]
    wrong, silent, total = [], [], 0
    for (folder, row), (_, names), read in zip(rows, copies, files, strict=True):
        own, count = mistakes(folder, row, read, names)
        warned = any("looks like" in problem or "--tier" in problem for problem in read["problems"])
        wrong += [(row["file"], *its) for its in own]
        silent += [(row["file"], *its) for its in own if not warned]
        total += count
    assert len(wrong) <= 0.05 * total and not silent, (wrong, total)
