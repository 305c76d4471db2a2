"""Respelling, splitting and joining words, and correcting translations."""

import re
import shutil

import pytest

import igtassist
from tests import helpers, toy
from tests.helpers import CORPORA, analyses, eaf_faults, needs_shared, schema_errors, words
from tests.workflows.editors import EDITORS, Elan
from tests.workflows.test_journal import LINES, LOOKUP, correct, made

every_editor = pytest.mark.parametrize("kind", EDITORS)
LONG = next(number for number, line in enumerate(LINES) if len(line.words) > 2)


def sentence(path, number):
    return [own for text in igtassist.read(path) for own in text.sentences][number]


@every_editor
@pytest.mark.parametrize("number", [LONG, LONG + 6], ids=["glossed", "suggested"])
def test_words_are_respelled_split_and_joined_and_the_others_stay_as_they_were(run, tmp_path, kind, number):
    path = made(kind, tmp_path).path
    run("suggest", path, *LOOKUP)
    data, old = path.read_bytes(), sentence(path, number).words
    first, second, *rest = forms = [word.form for word in old]
    for spelling, count, expected, kept in (
        ("ŋa<b&", 1, ["ŋa<b&", second, *rest], forms),
        ("ka ta", 1, ["ka", "ta", second, *rest], forms[1:]),
        (first + second, 2, [first + second, *rest], rest),
    ):
        igtassist.respell(path, number, 0, spelling, count=count)
        new = sentence(path, number)
        assert [word.form for word in new.words] == new.text.split() == expected
        analysed = [(word.morphemes, word.statuses) for word in new.words if word.morphemes]
        assert analysed == [(word.morphemes, word.statuses) for word in old[-len(kept) :]]
        assert kind is not Elan or not eaf_faults(path)
        run("undo", path)
        assert path.read_bytes() == data


@pytest.mark.parametrize("name", ["a.txt", "b.txt", "a.flextext", "a.eaf"])
def test_a_translation_is_corrected(run, tmp_path, name):
    path = tmp_path / name
    content = {"a.txt": toy.toolbox, "b.txt": toy.backslash, "a.flextext": toy.flextext}.get(name)
    path.write_bytes(data := content(LINES).encode() if content else helpers.eaf(toy.elan_tiers(LINES)))
    igtassist.set_translation(path, 0, "He said \\ft <no>\n& left.")
    written = b"He said \\ft <no> & left." if name.endswith("txt") else b"He said \\ft &lt;no&gt; &amp; left."
    assert path.read_bytes() == data.replace(LINES[0].english.encode(), written, 1)
    run("undo", path)
    assert path.read_bytes() == data


@every_editor
def test_a_split_that_a_stale_save_has_lost_comes_back(run, tmp_path, kind):
    path = made(kind, tmp_path).path
    stale = path.read_bytes()
    igtassist.respell(path, LONG, 0, "ka ta")
    expected = analyses(path)
    path.write_bytes(stale)
    assert analyses(path) == expected


STEM = LINES[LONG].words[1][0].form
STEPS = {
    "gloss": lambda path: correct(path, (LONG, 1, "mine")),
    "respell": lambda path: igtassist.respell(path, LONG, 1, sentence(path, LONG).words[1].form + "h"),
    "split": lambda path: igtassist.respell(path, LONG, 2, "ka ta"),
    "elsewhere": lambda path: igtassist.respell(path, LONG + 1, 0, "zu"),
    "translate": lambda path: igtassist.set_translation(path, LONG, "Mine."),
    "replace": lambda path: igtassist.replace(path, "spelling", STEM, STEM + "n"),
}


@pytest.mark.parametrize("kind", EDITORS[:3])
@pytest.mark.parametrize(
    "steps",
    [
        "gloss replace",
        "gloss respell respell",
        "translate replace",
        "elsewhere split replace",
        "replace gloss",
        "gloss split translate respell",
    ],
)
def test_a_stale_save_loses_no_decision_whatever_was_reworded_since(run, tmp_path, kind, steps):
    path = made(kind, tmp_path).path
    stale = path.read_bytes()

    def state():
        own = sentence(path, LONG)
        return own.words, own.translations, sentence(path, LONG + 1).words[0].form

    states = [state()]
    for step in steps.split():
        if step == "gloss" and states[1:]:
            stale = path.read_bytes()  # a command that touched no decision does not come back
        STEPS[step](path)
        states.append(state())
        assert states[-1] != states[-2] and not igtassist.check(path, quick=True).notes
    latest = path.read_bytes()
    path.write_bytes(stale)
    assert state() == states[-1]
    path.write_bytes(latest)
    run("undo", path)
    path.write_bytes(stale)
    assert state() == states[-2]


@every_editor
def test_a_respelling_that_cannot_come_back_is_named(run, tmp_path, kind):
    editor = made(kind, tmp_path)
    stale = editor.path.read_bytes()
    igtassist.respell(editor.path, LONG, 1, "kata")
    editor.path.write_bytes(stale)
    editor.insert(LONG, 0, "zu", "indeed")
    assert "(you had “kata”)" in run("check", "--quick", editor.path).output


@every_editor
def test_undo_takes_a_split_back_after_other_sentences_have_been_edited(run, tmp_path, kind):
    editor = made(kind, tmp_path)
    editor.correct(5, 0, "theirs")
    expected = analyses(editor.path)
    editor = made(kind, tmp_path)
    igtassist.respell(editor.path, LONG, 0, "ka ta")
    editor.correct(5, 0, "theirs")
    run("undo", editor.path)
    assert analyses(editor.path) == expected


def test_a_word_with_times_of_its_own_is_not_split(tmp_path):
    tiers = [("tx@A", None, "top", [line.text for line in LINES]), ("mot@A", "tx@A", "in", [s.forms for s in LINES])]
    (path := tmp_path / "a.eaf").write_bytes(data := helpers.eaf(tiers + toy.elan_tiers(LINES)[4:]))
    with pytest.raises(igtassist.IgtError, match="times of their own"):
        igtassist.respell(path, 0, 0, "ka ta")
    assert path.read_bytes() == data
    igtassist.respell(path, 0, 0, "kata")
    assert re.findall(rb'TIME_\w+="\w+', path.read_bytes()) == re.findall(rb'TIME_\w+="\w+', data)
    assert words(path)[0].form == "kata"


@needs_shared
@pytest.mark.parametrize("name", ["toolbox/tuwari.txt", "elan/corpa-beja-conv.eaf", "flex/aingae-chicha.flextext"])
def test_a_real_file_stays_valid(tmp_path, name):
    path = shutil.copyfile(CORPORA / name, tmp_path / name.partition("/")[2])
    data, before = path.read_bytes(), analyses(path)
    number = next(number for number, own in enumerate(igtassist.read(path)[0].sentences) if number and own.words[3:])
    igtassist.respell(path, number, 1, "ka ta")
    igtassist.respell(path, number, 1, "kata", count=2)
    igtassist.set_translation(path, number, "Something else.")
    assert [new for old, new in zip(before, analyses(path), strict=True) if old != new] == [("kata", "", "")]
    assert sentence(path, number).translation() == "Something else."
    assert path.suffix == ".txt" or schema_errors(path) <= schema_errors(CORPORA / name)
    for _ in range(3):
        igtassist.undo(path)
    assert path.read_bytes() == data
