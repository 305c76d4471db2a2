"""Each kind of replacement on real corpora, against what a pattern on each line of the files gives."""

import re
import shutil
from typing import NamedTuple

import pytest

import igtassist
from tests.helpers import CORPORA, IS_LONG_RUN, needs_shared, strip_toolbox, stripped, words
from tests.workflows.revising.plain_readers import sentences_in

pytestmark = needs_shared


class Corpus(NamedTuple):
    files: str
    lines: dict[str, str]  # for each kind of replacement, a pattern of the lines that it changes
    replacements: dict[str, tuple[str, str]]


def lines(*, glosses, category, morphs, spelled):
    return {"label": glosses, "gloss": glosses, "category": category, "analysis": morphs, "spelling": spelled}


CORPORA_BY_NAME = {
    "kakabe": Corpus(
        "toolbox/kakabe.txt",
        lines(glosses="g[erfn]", category="ps", morphs="mb", spelled="tx|mot|mb") | {"gloss": "ge"},
        {
            "label": ("INTR", "ITR"),
            "gloss": ("crocodile", "caiman"),
            "category": ("pron", "prn"),
            "spelling": ("háa", "hâa"),
            "analysis": ("tága-ta", "tág-ata"),
        },
    ),
    "daakaka": Corpus(
        "daakaka/texts.sfm",
        lines(glosses="gl", category="ps", morphs="mb", spelled="tx|mb"),
        {
            "label": ("$poss", "$psr"),
            "gloss": ("stay", "remain"),
            "category": ("v", "verb"),
            "spelling": ("kyun", "kyuun"),
            "analysis": ("ko-p", "k-op"),
        },
    ),
    "beja": Corpus(
        "elan/corpa-beja-conv.eaf",
        lines(glosses="ge", category="rx", morphs="mb", spelled="tx|mot|mb"),
        {
            "label": ("ACC", "OBJ"),
            "gloss": ("thing", "matter"),
            "category": ("CONJ", "CNJ"),
            "spelling": ("mmm", "hmm"),
            "analysis": ("awwal=iː", "awwa=liː"),
        },
    ),
    "aingae": Corpus(
        "flex/aingae-*",
        lines(glosses="(morph|word) gls", category="morph msa|word pos", morphs="morph txt", spelled=r"\w+ (txt|cf)"),
        {
            "label": ("ANA", "ANAPH"),
            "gloss": ("say", "speak"),
            "category": ("dem", "demonstr"),
            "spelling": ("nane", "naane"),
            "analysis": ("sû=ye", "sûy=e"),
        },
    ),
}
FILLED = (False, True) if IS_LONG_RUN else (True,)  # four fifths of a filled file are as they were
# A short run tries each kind on the small Beja file, and on one of the large corpora.
IN_SHORT_RUNS = {
    "label": "aingae",
    "gloss": "daakaka",
    "category": "daakaka",
    "spelling": "kakabe",
    "analysis": "daakaka",
}
FLAGS = re.compile("rev|review|igtassist.*|phrase note")


def expected(kind, old, new, line):
    if kind == "label":
        return re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", new, line)
    if kind in ("spelling", "analysis") and old.islower():
        line = expected(kind, old.capitalize(), new.capitalize(), line)
    if kind == "spelling":
        return re.sub(rf"(?<![\w\u0300-\u036f]){old}(?![\w\u0300-\u036f'])", new, line)
    whole = r"(?<![^\s=-]){}(?![^\s=,.!?-]|\.\w)"
    if kind == "analysis":
        (first, mark, second), (left, _, right) = re.split("([-=])", old), re.split("([-=])", new)
        return re.sub(whole.format(rf"{first}( ?{mark} ?| ){second}"), rf"{left}\1{right}", line)
    return re.sub(whole.format(re.escape(old)), new, line)


@pytest.fixture(scope="module", params=[(name, filled) for name in CORPORA_BY_NAME for filled in FILLED], ids=str)
def corpus(request, tmp_path_factory):
    name, filled = request.param
    folder = tmp_path_factory.mktemp(name)
    for source in CORPORA.glob(CORPORA_BY_NAME[name].files):
        path = shutil.copyfile(source, folder / source.name)
        if filled and name == "daakaka":  # its end has each kind of line, and the whole takes long to fill
            path.write_bytes(b"\\ref" + b"\\ref".join(path.read_bytes().split(b"\\ref")[-1000:]))
            strip_toolbox(path, path, "mb|gl|ps")
        elif filled:
            stripped(source, folder)
    if filled:
        assert igtassist.suggest(folder, engine="lookup").files
    return folder, CORPORA_BY_NAME[name], filled


@pytest.mark.parametrize("kind", ["label", "gloss", "category", "spelling", "analysis"])
def test_exactly_the_expected_places_change_and_undo_gives_the_bytes_back(corpus, kind):
    folder, about, filled = corpus
    if not IS_LONG_RUN and about not in (CORPORA_BY_NAME["beja"], CORPORA_BY_NAME[IN_SHORT_RUNS[kind]]):
        pytest.skip("it is run with IGTASSIST_LONG_TESTS=1")
    old, new = about.replacements[kind]
    paths = [folder / source.name for source in CORPORA.glob(about.files)]
    data, before = [path.read_bytes() for path in paths], [own for path in paths for own in sentences_in(path)]
    statuses = [word.statuses for word in words(paths)] if filled else None

    report = igtassist.replace(folder, kind, old, new)
    after = [own for path in paths for own in sentences_in(path)]
    statuses_after = [word.statuses for word in words(paths)] if filled else None
    igtassist.undo(folder)
    assert [path.read_bytes() for path in paths] == data and statuses_after == statuses

    changed, left = 0, {}
    is_meant = re.compile(about.lines[kind]).fullmatch
    for number, (was, now) in enumerate(zip(before, after, strict=True)):
        for name in (name for name in was | now if not FLAGS.fullmatch(name)):
            wanted = expected(kind, old, new, was[name]) if is_meant(name) else was[name]
            if now[name] == wanted:
                changed += wanted != was[name]
            else:
                # Only a line that does not align may keep the old value, and then the report names its sentence.
                assert is_meant(name) and expected(kind, old, new, now[name]) == wanted
                left[number] = was.get("ref")
    listed = {name for file in report.files for name in file.misaligned.values()}
    refused = {refusal.edit.place.sentence for file in report.files for refusal in file.refused}
    assert changed > 4 * len(left) and not report.failed
    # A record with no reference is named by its line.
    named_by_line = listed - {own.get("ref") for own in before}
    unlisted = [number for number, reference in left.items() if reference not in listed]
    assert len(unlisted) <= len(refused) + len(named_by_line) and len(refused) <= 1 and len(named_by_line) <= 3
    assert paths[0].suffix in (".txt", ".sfm") or not (left or listed or refused)
