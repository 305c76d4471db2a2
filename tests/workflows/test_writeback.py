"""The write-back rules, on generated documents in every format that can be filled."""

import re
import tempfile
import unicodedata
import xml.etree.ElementTree as plain_xml
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import igtassist
from igtassist.igt import leipzig
from igtassist.igt.model import Status
from tests import helpers
from tests.helpers import eaf, eaf_faults, words

STEMS = {"tokü": "dog", "a'li": "bird", "ме": "tree", "q<r": "R&D"}
SUFFIXES = {"na": "PL", "ɬé": "LOC"}
# A word is a stem and its suffixes. The first sentences show every word that the rest may hold.
WORDS = [(stem, *tail) for stem in STEMS for tail in ((), ("na",), ("na", "ɬé"))]


@dataclass
class Habits:
    newline: str
    encoding: str
    normal_form: str
    empty: str  # how a word lacks its analysis: "absent", "blank" or "segmented"

    def write(self, text, path):
        text = unicodedata.normalize(self.normal_form, text).replace("\n", self.newline)
        path.write_bytes(
            text.replace("UTF-8", "UTF-16" if self.encoding == "utf-16" else "UTF-8").encode(self.encoding)
        )
        return path


def parts(word, glossed, habits):
    """The forms and glosses that a file holds for a word."""
    forms = [word[0], *("-" + suffix for suffix in word[1:])]
    if glossed:
        return forms, [STEMS[word[0]], *(SUFFIXES[suffix] for suffix in word[1:])]
    return {"absent": ([], []), "blank": ([""], [""]), "segmented": (forms, [None] * len(forms))}[habits.empty]


def flextext(sentences, habits):
    def word(pieces, glossed):
        morphs = "".join(
            f'\n\t\t\t<morph><item lang="qaa" type="txt">{escape(form)}</item>'
            + (f"<item type='gls' lang='en'>{escape(gloss)}</item>" if gloss is not None else "")
            + "</morph>"
            for form, gloss in zip(*parts(pieces, glossed, habits), strict=True)
        )
        return (
            f'\n\t\t<word><item type="txt" lang="qaa">{escape("".join(pieces))}</item>'
            + f"<morphemes >{morphs}</morphemes>" * bool(morphs)
            + "</word>"
        )

    phrases = "".join(
        (
            f'\n\t<phrase guid="00000000-0000-4000-8000-{n:012}"><!-- <word> -->'
            f"<words>{''.join(word(w, glossed) for w in sentence)}\n\t</words></phrase>"
        )
        for n, (sentence, glossed) in enumerate(sentences)
    )
    text = (
        '<interlinear-text guid="00000000-0000-4000-8000-111111111111"><paragraphs><paragraph>'
        f"<phrases>{phrases}</phrases></paragraph></paragraphs></interlinear-text>"
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<document version="2">\n{text}\n</document>'


def elan(sentences, habits):
    analysed = [parts(word, glossed, habits) for sentence, glossed in sentences for word in sentence]
    tiers = [
        ("tx@A", None, "top", [escape(" ".join(map("".join, sentence))) for sentence, _ in sentences]),
        ("wd@A", "tx@A", "sub", [[escape("".join(word)) for word in sentence] for sentence, _ in sentences]),
        ("mb@A", "wd@A", "sub", [list(map(escape, forms)) for forms, _ in analysed]),
        ("ge@A", "mb@A", "as", [gloss and escape(gloss) for _, glosses in analysed for gloss in glosses]),
    ]
    return eaf(tiers, '<PROPERTY NAME="lastUsedAnnotationId">3</PROPERTY>').decode()


def marked_lines(sentences, habits, markers, joiner):
    blocks = []
    for sentence, glossed in sentences:
        analysed = [parts(word, glossed, habits) for word in sentence]
        lines = [f"\\{markers[0]} {' '.join(map(''.join, sentence))}"]
        if habits.empty != "absent" or glossed:
            lines.append(f"\\{markers[1]} {' '.join(joiner.join(forms) for forms, _ in analysed)}".rstrip())
            lines.append(
                f"\\{markers[2]} {' '.join((joiner + '-').join(glosses) for _, glosses in analysed) if glossed else ''}"
            )
        blocks.append("\n".join([*lines, f"\\{markers[3]} words"]))
    return blocks


def backslash(sentences, habits):
    return "\n\n".join(marked_lines(sentences, habits, "tmgl", ""))


def toolbox(sentences, habits):
    return "\\_sh v3.0 400 Text\n" + "".join(
        f"\n\\ref {n}\n{b}\n" for n, b in enumerate(marked_lines(sentences, habits, ("tx", "mb", "ge", "ft"), " "))
    )


BUILDERS = {"a.flextext": flextext, "a.eaf": elan, "backslash.txt": backslash, "toolbox.txt": toolbox}
habits = st.builds(
    Habits,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from(["absent", "blank", "segmented"]),
)
sentence = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4)
corpora = st.lists(st.tuples(sentence, st.booleans()), max_size=4).map(
    lambda rest: [(WORDS[:6], True), (WORDS[6:], True), *rest, ([WORDS[1], WORDS[5]], False)]
)
every_format = pytest.mark.parametrize("name", BUILDERS)


def filled(folder, name, sentences, habits):
    path = habits.write(BUILDERS[name](sentences, habits), Path(folder, name))
    before = path.read_bytes()
    report = igtassist.suggest(path, engine="lookup")
    assert not report.failed and report.filled == sum(len(sentence) for sentence, glossed in sentences if not glossed)
    return path, before


def resave(path, habits):
    """As another program would: new quotes, spacing and encoding, and no comments."""
    if path.suffix == ".txt":
        path.write_text(re.sub(r"(?m) +$", "", path.read_text(habits.encoding)) + "\n", "utf-8")
    else:
        tree = plain_xml.parse(path)
        plain_xml.indent(tree, "    ")
        tree.write(path, "utf-8", xml_declaration=True)


def edit_last_word(path, how):
    """Do to the last word's suggestion what a linguist might. That word is `a'linaɬé`."""
    if path.suffix == ".txt":
        head, marker, tail = path.read_text("utf-8").rpartition("\n\\g")
        changes = {
            "correct": (r"LOC", "DAT"),
            "blank": (r"bird *-PL *-LOC", "***" if tail[0] == " " else "*** *** ***"),
            "confirm": (r"(\\rev[^{]*) 2\b", r"\1"),
        }
        path.write_text(head + marker + re.sub(*changes[how], tail, count=1), "utf-8")
        return
    root = etree.parse(path).getroot()
    if path.suffix == ".eaf":
        last = {
            tier.get("TIER_ID"): [value for value in tier.iter("ANNOTATION_VALUE") if value.text]
            for tier in root.iter("TIER")
        }
        for element in {"correct": last["ge@A"][-1:], "blank": last["ge@A"][-3:], "confirm": last["review@A"][-1:]}[
            how
        ]:
            element.text = {"correct": "DAT", "blank": None, "confirm": "ok"}[how]
    else:
        word = root.findall(".//word")[-1]
        for element in word.iter():
            if how == "confirm":
                element.attrib.pop("analysisStatus", None)
            elif element.get("type") == "gls" and (how == "blank" or element.text == "LOC"):
                element.text = "DAT" if how == "correct" else None
    helpers.write_xml(root, path)


@every_format
@given(corpora, habits)
def test_suggest_twice_changes_nothing_and_reject_gives_back_the_bytes(name, sentences, habits):
    with tempfile.TemporaryDirectory() as folder:
        path, before = filled(folder, name, sentences, habits)
        after = path.read_bytes()
        expected = [
            (not glossed, "-".join(parts(w, True, habits)[1])) for sentence, glossed in sentences for w in sentence
        ]
        assert [(word.suggested, leipzig.gloss_of(word)) for word in words(path)] == expected
        text = after.decode(habits.encoding)
        assert unicodedata.is_normalized(habits.normal_form, text) and text.count("\n") == text.count(habits.newline)
        assert name != "a.eaf" or not eaf_faults(path)
        igtassist.suggest(path, engine="lookup")
        assert path.read_bytes() == after
        igtassist.suggest(path, engine="lookup", refresh=True)
        assert path.read_bytes() == after
        assert not igtassist.reject(path).failed
        assert path.read_bytes() == before == helpers.backups(path)[0].read_bytes()


@every_format
@given(corpora, habits, st.sampled_from(["correct", "blank", "confirm"]))
def test_what_the_linguist_does_to_a_suggestion_is_final(name, sentences, habits, how):
    gloss = {"correct": "bird-PL-DAT", "blank": "", "confirm": "bird-PL-LOC"}[how]
    with tempfile.TemporaryDirectory() as folder:
        path, _ = filled(folder, name, sentences, habits)
        resave(path, habits)
        edit_last_word(path, how)
        steps = [
            lambda: igtassist.suggest(path, engine="lookup", refresh=True),
            lambda: igtassist.reject(path),
            lambda: igtassist.suggest(path, engine="lookup"),
        ]
        for step, others_suggested in zip(steps, (True, False, True), strict=True):
            assert not step().failed
            *_, before_last, last = words(path)
            assert (leipzig.gloss_of(last), last.suggested, last.glossed) == (gloss, False, how != "blank")
            assert before_last.suggested == others_suggested == bool(leipzig.gloss_of(before_last))
            assert name != "a.eaf" or not eaf_faults(path)


@every_format
@given(corpora, habits)
def test_after_another_programs_save_reject_restores_the_content_and_accept_keeps_it(name, sentences, habits):
    with tempfile.TemporaryDirectory() as folder:
        path, before = filled(folder, name, sentences, habits)
        resave(path, habits)
        saved, suggested = path.read_bytes(), helpers.analyses(path)
        igtassist.accept(path)
        assert helpers.analyses(path) == suggested and all(word.glossed for word in words(path))
        path.write_bytes(saved)
        igtassist.reject(path)
        rejected = helpers.analyses(path)
        assert b"igtassist" not in path.read_bytes()
        path.write_bytes(before)
        assert rejected == helpers.analyses(path)


@pytest.mark.parametrize("imported", ["a.notes.flextext", "a.flextext"])
@given(corpora, st.sampled_from(["dog", "hound"]))
def test_flexs_own_guesses_beside_our_old_notes_are_not_ours(imported, sentences, guessed):
    with tempfile.TemporaryDirectory() as folder:
        path, before = filled(folder, "a.flextext", sentences, Habits("\n", "utf-8", "NFC", "absent"))
        notes = {
            p.get("guid"): p.findtext("item[@type='note']") for p in etree.parse(Path(folder, imported)).iter("phrase")
        }
        export = etree.fromstring(before)
        for phrase in export.iter("phrase"):
            if note := notes.get(phrase.get("guid")):
                etree.SubElement(phrase, "item", type="note", lang="en").text = note
        morphs = "".join(
            (
                f'<morph guid="d7f713e8-e8cf-11d3-9764-00c04f186933"><item type="txt" lang="qaa">{form}</item><item '
                f'type="gls" lang="en">{gloss}</item></morph>'
            )
            for form, gloss in (("tokü", guessed), ("-na", "PL"))
        )
        export.findall(".//word")[-2].append(
            etree.fromstring(f'<morphemes analysisStatus="guess">{morphs}</morphemes>')
        )
        helpers.write_xml(export, path)
        for step in (
            lambda: igtassist.suggest(path, engine="lookup"),
            lambda: igtassist.accept(path),
            lambda: igtassist.reject(path),
        ):
            assert not step().failed
            *_, guess, last = words(path)
            assert (guess.statuses, leipzig.gloss_of(guess)) == ({Status.GUESS}, f"{guessed}-PL")
            assert leipzig.gloss_of(last) == "bird-PL-LOC"
            assert all(len(phrase.findall("item[@type='note']")) <= 1 for phrase in etree.parse(path).iter("phrase"))
