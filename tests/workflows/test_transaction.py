"""What the transaction refuses, and what edits write."""

import re
import unicodedata

import pytest

import igtassist
from igtassist import Morpheme, Status
from igtassist.converters.eaf.document import EafDocument
from igtassist.converters.flex.document import FlexDocument
from igtassist.converters.sfm.document import SfmDocument
from igtassist.igt import leipzig
from tests import toy
from tests.helpers import checked, eaf, eaf_faults, tier_values, words
from tests.workflows.editors import EDITORS

LINES = toy.sentences(4) * 2
GESTURES = ("gesture@A", "ref@A", "as", [f"points {n}" for n in range(8)])
ELAN = eaf([*toy.elan_tiers(LINES, 4), GESTURES], '<PROPERTY NAME="URN">urn:story</PROPERTY>')
ELAN = ELAN.replace(b"</ANNOTATION_DOCUMENT>", b'<LOCALE LANGUAGE_CODE="en"/><!-- draft --></ANNOTATION_DOCUMENT>')
ELAN = ELAN.replace(b"<LINGUISTIC_TYPE ", b'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="spare"/><LINGUISTIC_TYPE ', 1)
ELAN = ELAN.replace(b'<REF_ANNOTATION ANNOTATION_ID="a9"', b'<REF_ANNOTATION LANG_REF="x" ANNOTATION_ID="a9"')
FLEX = toy.flextext(LINES, 4).replace("</words>", '</words><item type="lit" lang="en">word for word</item>')
FLEX = FLEX.replace("<morph>", '<morph guid="stem">').replace("<word>", '<word guid="w">').encode()
TOOLBOX = toy.toolbox(LINES, 4).replace("\\ft", "\\dt 1/Jan/2020\n\\ft").encode()


def last(old, new):
    """In a sentence that is being filled."""
    return lambda data: new.join(data.rsplit(old, 1))


FAULTS = {
    "a whole tier": ("a.eaf", lambda data: re.sub(rb'(?s)<TIER [^>]*"gesture@A">.*?</TIER>', b"", data)),
    "a value on it": ("a.eaf", last(b"points 7", b"points")),
    "a header property": ("a.eaf", last(b"urn:story", b"urn:other")),
    "an unused type": ("a.eaf", last(b'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="spare"/>', b"")),
    "a locale": ("a.eaf", last(b'<LOCALE LANGUAGE_CODE="en"/>', b"")),
    "a comment": ("a.eaf", last(b"<!-- draft -->", b"")),
    "an attribute": ("a.eaf", last(b'LANG_REF="x" ', b"")),
    "a literal translation": ("a.flextext", last(b"word for word", b"freely")),
    "a word's guid": ("a.flextext", last(b' guid="w"', b"")),
    "a morph's guid": ("a.flextext", last(b' guid="stem"', b"")),
    "a field": ("a.txt", last(b"\\dt 1/Jan/2020\n", b"")),
    "its value": ("a.txt", last(b"1/Jan", b"2/Jan")),
    "the heading": ("a.txt", last(b"400  Text", b"400  Story")),
}
KINDS = {"a.eaf": (EafDocument, ELAN), "a.flextext": (FlexDocument, FLEX), "a.txt": (SfmDocument, TOOLBOX)}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_writer_that_harms_what_we_do_not_model_is_not_believed(run, tmp_path, monkeypatch, fault):
    name, harm = FAULTS[fault]
    kind, data = KINDS[name]
    (path := tmp_path / name).write_bytes(data)
    assert harm(data) != data and igtassist.suggest(path, engine="lookup", dry_run=True).filled
    apply = kind.apply
    monkeypatch.setattr(kind, "apply", lambda *arguments: harm(apply(*arguments)))
    assert "would not read back" in run("suggest", path, "--engine", "lookup", status=1).stderr
    assert path.read_bytes() == data


@pytest.mark.parametrize("name", KINDS)
def test_a_writer_that_adapts_an_edit_is_not_believed_and_stops_no_other(tmp_path, monkeypatch, name):
    kind, data = KINDS[name]
    (path := tmp_path / name).write_bytes(data)
    texts, apply = igtassist.read(path), kind.apply
    texts[0].sentences[0].words[0].morphemes[0].gloss = "hound"
    texts[0].sentences[1].words[0].morphemes[0].gloss = "mutt"
    monkeypatch.setattr(kind, "apply", lambda *arguments: apply(*arguments).replace(b"hound", b"Hound"))
    report = igtassist.correct(path, texts)
    assert [str(refusal).partition(":")[0] for refusal in report.refused] == [f"“{LINES[0].forms[0]}” in sentence 1"]
    assert b"mutt" in path.read_bytes() and b"ound" not in path.read_bytes()


@pytest.mark.parametrize("kind", EDITORS)
def test_python_corrects_recuts_accepts_and_rejects(tmp_path, kind):
    (path := tmp_path / kind.name).write_text(kind.make(LINES, 4), "utf-8")
    igtassist.suggest(path, engine="lookup")
    before, texts = path.read_bytes(), igtassist.read(path)
    old, recut, accepted, rejected = (texts[0].sentences[n].words[-1] for n in (0, 1, 4, 5))
    old.morphemes[0].gloss = "doze"
    recut.morphemes = [Morpheme(recut.form[:1], "PRE", trail="-"), Morpheme(recut.form[1:], "sing")]
    accepted.segmentation_status = Status.HUMAN
    rejected.declined = True
    report = igtassist.correct(path, texts)
    assert (report.corrected, report.refused) == (4, [])
    found = [igtassist.read(path)[0].sentences[n].words[-1] for n in (0, 1, 4, 5)]
    assert list(map(leipzig.gloss_of, found)) == ["doze-PST", "PRE-sing", leipzig.gloss_of(accepted), ""]
    assert [word.glossed for word in found] == [True, True, True, False] and found[3].declined
    with pytest.raises(igtassist.IgtError, match="Read it again"):
        igtassist.correct(path, texts)
    igtassist.undo(path)
    assert path.read_bytes() == before and not list(tmp_path.glob("*.import.flextext"))


def test_a_value_that_a_line_cannot_hold_is_refused_with_what_to_type(tmp_path):
    (path := tmp_path / "a.txt").write_text(toy.backslash(LINES), "utf-8")
    texts = igtassist.read(path)
    for number, gloss in enumerate(("go out", "-x", "fine")):
        texts[0].sentences[number].words[-1].morphemes[0].gloss = gloss
    report = igtassist.correct(path, texts)
    assert report.corrected == 1 and "type “go_out”" in report.refused[0].reason and "“-x”" in report.refused[1].reason


def test_a_correction_follows_the_vocabulary_and_keeps_what_hangs_beneath(tmp_path):
    entries = "".join(f'<CV_ENTRY_ML CVE_ID="{g}"><CVE_VALUE>{g}</CVE_VALUE></CV_ENTRY_ML>' for g in ("PST", "PRF"))
    notes = ("remark@A", "ge@A", "as", [None, "ask her", *[None] * 30])
    data = eaf([*toy.elan_tiers(LINES), notes]).decode().replace('_ID="ge"', '_ID="ge" CONTROLLED_VOCABULARY_REF="v"')
    data = data.replace(
        "</ANNOTATION_DOC", f'<CONTROLLED_VOCABULARY CV_ID="v">{entries}</CONTROLLED_VOCABULARY></ANNOTATION_DOC'
    )
    (path := tmp_path / "a.eaf").write_text(
        data.replace("><ANNOTATION_VALUE>PST", ' CVE_REF="PST"><ANNOTATION_VALUE>PST'), "utf-8"
    )
    texts = igtassist.read(path)
    morphemes = [m for sentence in texts[0].sentences for word in sentence.words for m in word.morphemes]
    morphemes[1].gloss = "changed"
    first, second, *_ = (m for m in morphemes if m.gloss == "PST")
    first.gloss, second.gloss = "PRF", "REMOTE"
    assert not igtassist.correct(path, texts).refused
    assert re.findall(r'(?: CVE_REF="(\w+)")?><ANNOTATION_VALUE>(PRF|REMOTE)', path.read_text("utf-8")) == [
        ("PRF", "PRF"),
        ("", "REMOTE"),
    ]
    assert tier_values(path, "remark@A") == ["ask her"] and not eaf_faults(path)


def test_a_suggestion_of_which_nothing_is_left_writes_nothing(tmp_path):
    """The words are their own morphemes here, and nothing supports a gloss for the new stem."""
    done = toy.sentences(30)
    tiers = [
        ("tx", None, "top", [*(line.text for line in done), "zuvak"]),
        ("wd", "tx", "sub", [*(line.hyphenated("form") for line in done), ["zuvak"]]),
        ("gl", "wd", "as", toy.hyphenated(done, "gloss")),
    ]
    (path := tmp_path / "a.eaf").write_bytes(eaf(tiers))
    report = igtassist.suggest(path)
    assert report.filled == sum(word.suggested for word in words(path)) == path.read_bytes().count(b">unsure<")
    igtassist.reject(path)
    assert path.read_bytes() == eaf(tiers)


def test_a_blank_that_a_category_hangs_from_comes_back(tmp_path):
    tiers = [
        ("tx", None, "top", ["evler"] * 4),
        ("wd", "tx", "sub", [["evler"]] * 4),
        ("mb", "wd", "sub", [["ev", "-ler"]] * 4),
        ("ge", "mb", "as", ["house", "PL"] * 3 + [[""], "PL"]),
        ("ps", "ge", "as", ["n", "sfx"] * 3),
    ]
    (path := tmp_path / "a.eaf").write_bytes(eaf(tiers))
    assert igtassist.suggest(path, engine="lookup").filled == 1 and tier_values(path, "ps")[6:] == ["n", "sfx"]
    igtassist.reject(path)
    assert path.read_bytes() == eaf(tiers)


def nfd(text):
    return unicodedata.normalize("NFD", text)


def test_each_line_is_written_in_the_form_that_the_file_has_for_it(tmp_path):
    glossed = nfd("\\t kélúnà\n\\m kélú-nà\n") + "\\g árbol-PL\n\n"
    (teacher := tmp_path / "teacher.txt").write_text(
        "\\t mírànà\n\\m mírà-nà\n" + nfd("\\g león-PL\n\n") + glossed, "utf-8"
    )
    (path := tmp_path / "a.txt").write_text(
        glossed * 3 + "\\t José\n\\m José\n\\g José\n\n" + nfd("\\t mírànà\n"), "utf-8"
    )
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert [(m.form, m.gloss) for m in words(path)[-1].morphemes] == [(nfd("mírà"), "león"), (nfd("nà"), "PL")]


def test_a_new_morph_has_the_letters_of_its_own_word(tmp_path):
    """This `ẹ́` is in neither normal form."""
    odd = "k\u00e9\u0323lu"
    (teacher := tmp_path / "teacher.txt").write_text(nfd(f"\\t {odd}na\n\\m {odd}-na\n\\g house-PL\n"), "utf-8")
    (path := tmp_path / "a.txt").write_text(f"\\t {odd}na\n", "utf-8")
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert words(path)[0].morphemes[0].form == odd


@pytest.mark.parametrize("new", ["dromedary", "camel.F"])
@pytest.mark.parametrize("kind", EDITORS)
def test_a_new_stem_corrected_in_all_its_places_is_the_linguist_s(run, tmp_path, kind, new):
    camel = toy.Morph("gamala", "camel", "camello", "n")
    lines = [toy.Line([[camel], line.words[-1]], "A camel.", "Un camello.") for line in LINES[:3]]
    (teacher := tmp_path / "teacher.txt").write_text(toy.backslash(lines), "utf-8")
    editor = kind(tmp_path)
    editor.path.write_text(kind.make([*LINES, *lines], len(LINES)), "utf-8")
    before = checked(run, editor.path)[0]["glossed"]
    igtassist.suggest(editor.path, train=teacher, engine="lookup")
    for number in range(3):
        editor.correct(len(LINES) + number, 0, new)
    assert checked(run, editor.path)[0]["glossed"] == before + 3


def test_a_guess_that_was_converted_can_be_corrected(tmp_path):
    text = toy.backslash(LINES).replace("\n\n", "\n\\rev guess: 1 2\n\n", 1)
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    texts = igtassist.read(path)
    texts[0].sentences[0].words[0].morphemes[0].gloss = "hound"
    igtassist.correct(path, texts)
    assert "\\rev guess: 2\n" in path.read_text("utf-8") and words(path)[0].glossed and not words(path)[1].glossed


def test_a_writer_that_drops_a_vocabulary_link_beside_an_edit_is_not_believed(example, monkeypatch):
    path, link = example("eaf"), b' CVE_REF="cve8"'
    path.write_bytes(data := re.sub(rb"(?=>\s*<ANNOTATION_VALUE>LOC<)", link, path.read_bytes(), count=1))
    texts, apply = igtassist.read(path), EafDocument.apply
    texts[0].sentences[0].words[3].morphemes[0].gloss = "hamlet"
    monkeypatch.setattr(EafDocument, "apply", lambda *arguments: apply(*arguments).replace(link, b""))
    with pytest.raises(igtassist.IgtError, match="would not read back"):
        igtassist.correct(path, texts)
    assert path.read_bytes() == data
