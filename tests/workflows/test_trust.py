"""Write-back rules 4 and 5: no human slot is ever lost, and no untouched suggestion is ever learned from."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import igtassist
from igtassist.igt import leipzig
from tests import toy
from tests.helpers import SHARED, checked, eaf, needs_shared, words
from tests.workflows.editors import EDITORS, Backslash, Elan, Flextext, Toolbox

KNOWN = toy.sentences(6)
LINES = [*KNOWN, *KNOWN[1:5]]
HUMAN = sum(len(line.words) for line in KNOWN)
every_editor = pytest.mark.parametrize("kind", EDITORS)
numbers = st.integers(0, 99)


def filled(kind, folder, glossed=6):
    editor = kind(folder)
    editor.path.write_text(kind.make(LINES, glossed), "utf-8")
    assert igtassist.suggest(editor.path, engine="lookup").filled
    return editor


def read(path):
    return [sentence.words for text in igtassist.read(path) for sentence in text.sentences]


@dataclass
class Tracked:
    """What the test knows of a word."""

    form: str
    theirs: str = ""  # the glosses that a person gave it, or approved
    untouched: bool = False  # it holds a suggestion that nobody has looked at


class Linguist(RuleBasedStateMachine):
    kind = Backslash

    @initialize()
    def start(self):
        self.folder = tempfile.TemporaryDirectory()
        self.editor, self.serial = self.kind(Path(self.folder.name)), 0
        self.editor.path.write_text(self.kind.make(LINES, 6), "utf-8")
        self.sentences = [
            [Tracked(form, gloss * (n < 6)) for form, gloss in zip(line.forms, line.hyphenated("gloss"), strict=True)]
            for n, line in enumerate(LINES)
        ]
        self.suggest(refresh=False)

    def teardown(self):
        self.folder.cleanup()

    def pairs(self, path=None):
        tracked = [word for sentence in self.sentences for word in sentence]
        return list(zip(tracked, words(path or self.editor.path), strict=True))

    def fresh(self):
        self.serial += 1
        return "".join("abcdefghij"[int(digit)] for digit in str(self.serial))

    def place(self, sentence, word):
        """Mostly among the later sentences, which hold the suggestions."""
        sentence = len(self.sentences) - 1 - sentence % min(6, len(self.sentences))
        return sentence, word % len(self.sentences[sentence])

    @rule(refresh=st.booleans())
    def suggest(self, refresh):
        assert not igtassist.suggest(self.editor.path, engine="lookup", refresh=refresh).failed
        for tracked, word in self.pairs():
            tracked.untouched = not tracked.theirs and bool(word.morphemes)

    @rule()
    def reject(self):
        assert not igtassist.reject(self.editor.path).failed
        for tracked, word in self.pairs():
            assert not word.suggested
            tracked.untouched = tracked.untouched and bool(word.morphemes)

    @rule()
    def accept(self):
        assert not igtassist.accept(self.editor.path).failed
        for tracked, word in self.pairs():
            tracked.theirs, tracked.untouched = tracked.theirs or leipzig.gloss_of(word), False

    @rule(sentence=numbers, word=numbers)
    def correct(self, sentence, word):
        sentence, word = self.place(sentence, word)
        if read(self.editor.path)[sentence][word].morphemes:
            self.editor.correct(sentence, word, "new" + self.fresh())
            tracked = self.sentences[sentence][word]
            tracked.theirs, tracked.untouched = leipzig.gloss_of(read(self.editor.path)[sentence][word]), False

    @rule(sentence=numbers, word=numbers)
    def insert(self, sentence, word):
        sentence, word = self.place(sentence, word)
        self.editor.insert(sentence, word, form := "zu" + self.fresh(), "indeed")
        self.sentences[sentence].insert(word, Tracked(form, "indeed"))

    @rule(sentence=numbers, word=numbers)
    def split(self, sentence, word):
        sentence, word = self.place(sentence, word)
        if word:
            self.editor.split(sentence, word)
            self.sentences[sentence : sentence + 1] = self.sentences[sentence][:word], self.sentences[sentence][word:]

    @rule(sentence=numbers)
    def merge(self, sentence):
        if (sentence := self.place(sentence, 0)[0]) > 0:
            self.editor.merge(sentence - 1)
            self.sentences[sentence - 1] += self.sentences.pop(sentence)

    @rule()
    def renumber(self):
        self.editor.renumber()

    @rule(index=numbers)
    def replace_all(self, index):
        labels = sorted({m.gloss for word in words(self.editor.path) for m in word.morphemes if m.gloss.isupper()})
        old, new = labels[index % len(labels)], "X" + self.fresh().upper()
        self.editor.replace_all(old, new)
        for tracked in (word for sentence in self.sentences for word in sentence):
            tracked.theirs = re.sub(rf"\b{old}\b", new, tracked.theirs)

    @rule(to=st.sampled_from(["eaf", "flextext", "toolbox", "backslash", "json"]))
    def convert(self, to):
        igtassist.write(
            igtassist.read(self.editor.path), copy := self.editor.path.with_name("copy"), to=to, overwrite=True
        )
        self.check(copy)
        assert to == "json" or not igtassist.reject(copy).failed
        self.check(copy)

    @invariant()
    def check(self, path=None):
        for tracked, word in self.pairs(path):
            assert word.form == tracked.form
            assert not tracked.theirs or leipzig.gloss_of(word) == tracked.theirs
            assert not (tracked.untouched and word.glossed)


@every_editor
def test_whatever_a_linguist_does(kind):
    machine = type("Machine", (Linguist,), {"kind": kind})
    run_state_machine_as_test(machine, settings=settings(settings.default, max_examples=25, stateful_step_count=10))


@every_editor
def test_a_label_replaced_throughout_reviews_no_word(run, kind, tmp_path):
    editor = filled(kind, tmp_path)
    editor.replace_all("PST", "PAST")
    [report] = checked(run, editor.path)
    assert (report["glossed"], report["doubtful"]) == (HUMAN, 4) and "no longer match" in report["problems"][0]
    assert "Left 4 flagged words unreviewed" in run("reject", editor.path).stdout
    assert [leipzig.gloss_of(word)[-5:] for word in words(editor.path)[HUMAN:] if word.morphemes] == ["-PAST"] * 4
    editor.correct(9, len(LINES[9].words) - 1, "dance")
    assert checked(run, editor.path)[0]["glossed"] == HUMAN + 1
    run("accept", "--all", editor.path)
    assert checked(run, editor.path)[0]["glossed"] == HUMAN + 4 and b"igtassist" not in editor.path.read_bytes()


@every_editor
def test_merged_sentences_keep_their_suggestions_and_their_corrections(kind, tmp_path):
    editor = filled(kind, tmp_path)
    editor.correct(7, 1, "mine")
    editor.merge(6)
    assert not any(word.doubtful for word in words(editor.path))
    igtassist.reject(editor.path)
    assert [word.morphemes[0].gloss for word in words(editor.path)[HUMAN:] if word.morphemes] == ["mine"]


@pytest.mark.parametrize("new", ["en-GB", "xx"])
def test_a_renamed_gloss_language_leaves_suggestions_as_they_are(tmp_path, new):
    path = filled(Flextext, tmp_path).path
    path.write_bytes(path.read_bytes().replace(b'lang="en"', f'lang="{new}"'.encode()))
    assert all(word.suggested and not word.glossed for word in words(path)[HUMAN:])
    igtassist.reject(path)
    assert not any(word.statuses for word in words(path)[HUMAN:])


def test_a_word_deleted_from_the_text_line_alone_stops_nothing_and_approves_nothing(tmp_path):
    path = filled(Toolbox, tmp_path).path
    head, tx, tail = path.read_text("utf-8").rpartition("\\tx ")
    path.write_text(head + tx + tail.split(None, 1)[1], "utf-8")
    assert sum(word.glossed for word in words(path)) == HUMAN
    assert not igtassist.suggest(path, engine="lookup", refresh=True).failed and not igtassist.reject(path).failed
    assert sum(word.glossed for word in words(path)) == HUMAN and not any(word.suggested for word in words(path))


@every_editor
@pytest.mark.parametrize("damage", [(r'"words":\[\[\d', '"words":[["x"'), (r'"words"', "words"), (r",m=", ",q=")])
def test_a_damaged_record_leaves_its_words_in_doubt(run, kind, tmp_path, damage):
    path = filled(kind, tmp_path).path
    path.write_text(re.sub(*damage, path.read_text("utf-8")), "utf-8")
    run("reject", path)
    assert all(word.doubtful and not word.glossed for word in words(path)[HUMAN:])


@every_editor
def test_the_record_holds_none_of_the_linguist_s_text(kind, tmp_path):
    records = " ".join(re.findall(r'\{"igtassist".*', filled(kind, tmp_path).path.read_text("utf-8")))
    assert records and not any(m.form in records for line in KNOWN for word in line.words for m in word[:1])


def test_a_half_glossed_line_is_restored_from_a_record_without_its_words(tmp_path):
    tiers = [("tx", None, "top", ["evler geldi", "kediler evler"])]
    tiers += [
        ("mb", "tx", "as", ["ev-ler gel-di", "kedi-ler  ev-ler"]),
        ("ge", "tx", "as", ["house-PL come-PST", "SECRET-PL  ***"]),
    ]
    (path := tmp_path / "a.eaf").write_bytes(eaf(tiers))
    assert igtassist.suggest(path, engine="lookup").filled == 1 and path.read_bytes().count(b"SECRET") == 1
    igtassist.reject(path)
    assert path.read_bytes() == eaf(tiers)


@pytest.mark.parametrize("command", [("reject",), ("accept", "--all"), ("suggest", "--refresh", "--engine", "lookup")])
def test_a_remark_in_a_flag_stays(run, tmp_path, command):
    path = filled(Elan, tmp_path).path
    path.write_bytes(re.sub(rb">(unsure|suggested)<", rb">\1 - ask her<", path.read_bytes(), count=1))
    run(*command, path)
    assert b"ask her" in path.read_bytes() and words(path)[HUMAN].glossed == (command[0] == "accept")


@pytest.mark.parametrize("kind", [Toolbox, Flextext])
def test_flags_that_elan_has_imported_keep_their_words_unreviewed(kind, tmp_path):
    text = filled(kind, tmp_path).path.read_text("utf-8")
    flags = re.findall(r"\\rev (.*)" if kind is Toolbox else r">(\[igtassist\][^<]*)", text)
    notes = ("note@A", "ref@A", "as", ["a remark of my own", *[None] * 5, *flags])
    (path := tmp_path / "imported.eaf").write_bytes(eaf([*toy.elan_tiers(LINES), notes]))
    assert [word.glossed for word in words(path)] == [n < HUMAN for n in range(len(words(path)))]


@needs_shared
@pytest.mark.parametrize(
    ("name", "glossed"), [("one.toolbox.eaf", 348), ("one.imported.eaf", 348), ("merged.eaf", 349)]
)
def test_files_that_elan_has_saved(run, name, glossed):
    [report] = checked(run, SHARED / "cases/elan" / name)
    assert report["glossed"] == glossed and (
        name != "merged.eaf" or (report["suggested"], report["doubtful"]) == (36, 0)
    )


def test_a_file_copied_as_a_template_keeps_its_tiers(tmp_path):
    (teacher := tmp_path / "teacher.txt").write_text(toy.backslash(KNOWN), "utf-8")
    (path := tmp_path / "a.eaf").write_bytes(eaf([("tx", None, "top", [line.text for line in KNOWN])]))
    igtassist.suggest(path, train=teacher, engine="lookup")
    path.write_bytes(re.sub(rb"(?s)<ANNOTATION>\s*<REF.*?</ANNOTATION>", b"", path.read_bytes()))
    igtassist.suggest(path, train=teacher, engine="lookup")
    igtassist.reject(path)
    assert path.read_bytes().count(b"<TIER ") == 5
