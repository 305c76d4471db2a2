"""Every line that a project keeps is filled, in each format, and taken out again."""

import json
import re
from collections import Counter

import pympi
import pytest
from lxml import etree

import igtassist
from igtassist import Status
from igtassist.igt import slots
from igtassist.igt.spelling import fold, nfc
from tests import helpers, toy
from tests.helpers import CORPORA, checked, eaf, eaf_faults, needs_shared, schema_errors, tier_values, words

LINES = toy.sentences(10) * 2
ROWS = (("mb", "form"), ("ge", "gloss"), ("gn", "spanish"), ("ps", "category"))
BUILDERS = {
    "a.eaf": lambda glossed: eaf(toy.elan_tiers(LINES, glossed, more=("gs", "ps"))).decode(),
    "a.txt": lambda glossed: toy.toolbox(LINES, glossed, ROWS),
    "a.flextext": lambda glossed: toy.flextext(LINES, glossed),
}


def saved(path, text):
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def content(path):
    return [slots.values(word) for word in words(path)]


def assert_in_byte_columns(path):
    """As a reader that knows only columns: each morpheme is under its word, and each gloss under its morpheme."""
    records = [
        record for record in re.split(rb"(?m)^\\ref", path.read_bytes()) if b"\\rev" in record or b"\\mb" in record
    ]
    for bundle in (bundle for record in records for bundle in re.split(rb"(?m)^(?=\\tx)", record)[1:]):
        lines = dict(re.findall(rb"(?m)^\\(tx|mb|ge) ([^\r\n]*)", bundle))
        starts = {marker: {token.start() for token in re.finditer(rb"[^ ]+", line)} for marker, line in lines.items()}
        if b"mb" in lines:
            assert starts[b"tx"] <= starts[b"mb"] == starts[b"ge"], bundle
            for start in starts[b"tx"]:
                word, morph = (lines[marker][start:].decode().split()[0] for marker in (b"tx", b"mb"))
                assert morph == "***" or fold(word)[0] == fold(morph)[0], bundle


@pytest.mark.parametrize("name", BUILDERS)
def test_categories_and_further_glosses_are_filled(tmp_path, name):
    whole, path = saved(tmp_path / f"whole-{name}", BUILDERS[name](None)), saved(tmp_path / name, BUILDERS[name](10))
    before = path.read_bytes()
    igtassist.suggest(path, engine="lookup")
    assert content(path) == content(whole) and {"gloss:es", "gloss:spa"} & {slot.line for slot in content(path)[-1]}
    assert words(path)[-1].statuses == {Status.SUGGESTED}
    igtassist.reject(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("to", ["eaf", "flextext", "toolbox", "json"])
@pytest.mark.parametrize("name", BUILDERS)
def test_they_stay_suggestions_in_every_other_format(tmp_path, name, to):
    igtassist.suggest(path := saved(tmp_path / name, BUILDERS[name](10)), engine="lookup")
    igtassist.write(igtassist.read(path), tmp_path / "out", to=to)
    last = words(tmp_path / "out")[-1]
    assert last.statuses == {Status.SUGGESTED}
    assert [(m.category, *m.other_glosses.values()) for m in last.morphemes] == [
        (m.category, m.spanish) for m in LINES[-1].words[-1]
    ]


def test_a_line_that_the_project_does_not_keep_is_not_added(tmp_path):
    teacher = saved(tmp_path / "teacher.txt", toy.toolbox(LINES, None, ROWS))
    igtassist.suggest(path := saved(tmp_path / "a.txt", toy.toolbox(LINES, 10)), train=teacher, engine="lookup")
    assert "\\rev" in path.read_text("utf-8") and not re.search(r"\\(ps|gn)", path.read_text("utf-8"))


def test_a_corrected_word_is_filled_and_a_new_one_repeated(tmp_path):
    text = "\\ref 1\n\\tx ta  kenso\n\\mot tà kénso\n\\mb tà  kén -so\n\\ge go  man -PL\n\n\\ref 2\n\\tx Kenso, ta\n"
    igtassist.suggest(path := saved(tmp_path / "a.txt", text), engine="lookup")
    assert [word.corrected for word in words(path)] == ["tà", "kénso", "Kénso,", "tà"]
    igtassist.reject(path)
    assert path.read_text("utf-8") == text


def test_a_model_gives_the_further_lines(tmp_path):
    model = igtassist.train(saved(tmp_path / "a.flextext", toy.flextext(LINES)), engine="lookup")
    igtassist.save(model, tmp_path / "model")
    [[[best]]] = igtassist.load(tmp_path / "model").suggest(
        [igtassist.Sentence(words=[igtassist.Word(LINES[0].forms[-1])])]
    )
    stem = LINES[0].words[-1][0]
    assert (best.category, best.morphemes[0].category, best.morphemes[0].other_glosses) == (
        "v",
        "v",
        {"es": stem.spanish},
    )


def test_a_new_recording_gets_the_corpus_s_tiers(tmp_path):
    teacher = saved(tmp_path / "teacher.eaf", eaf(toy.elan_tiers(LINES, more=("gs", "ps"))))
    tiers = toy.elan_tiers(LINES[:3], speaker="B")[:3] + toy.elan_tiers(LINES[3:6], speaker="C", offset=900_000)[:3]
    path = saved(tmp_path / "new.eaf", eaf(tiers))
    igtassist.suggest(path, train=teacher, engine="lookup")
    made = {
        t.get("TIER_ID"): (t.get("LINGUISTIC_TYPE_REF"), t.get("PARENT_REF"), t.get("LANG_REF"))
        for t in etree.parse(path).iter("TIER")
    }
    for speaker in "BC":
        wanted = {"mot": ("tx", None), "mb": ("mot", None), "ge": ("mb", None), "gs": ("mb", "spa"), "ps": ("mb", None)}
        assert all(
            made[f"{name}@{speaker}"] == (name, f"{parent}@{speaker}", tag) for name, (parent, tag) in wanted.items()
        )
    assert not eaf_faults(path) and pympi.Eaf(str(path)).languages.keys() == {"spa"}
    igtassist.reject(path)
    assert path.read_bytes() == eaf(tiers)


def test_a_new_recording_in_a_corpus_of_whole_lines_gets_whole_lines(tmp_path):
    rows = [
        (name, "tx", "as", ["\t".join(line.hyphenated(field)) for line in LINES])
        for name, field in (("to", "form"), ("ot", "gloss"))
    ]
    teacher = saved(tmp_path / "teacher.eaf", eaf([("tx", None, "top", [line.text for line in LINES]), *rows]))
    path = saved(tmp_path / "new.eaf", before := eaf([("tx", None, "top", [line.text for line in LINES[:4]])]))
    igtassist.suggest(path, train=teacher, engine="lookup")
    assert tier_values(path, "ot")[0].split() == LINES[0].hyphenated("gloss")
    igtassist.reject(path)
    assert path.read_bytes() == before


def test_refresh_keeps_the_language_in_a_tier_s_name(tmp_path):
    teacher = saved(tmp_path / "teacher.flextext", toy.flextext(LINES))
    path = saved(tmp_path / "a.eaf", eaf([("A_phrase-txt-qaa", None, "top", [line.text for line in LINES])]))
    igtassist.suggest(path, train=teacher, engine="lookup")
    filled = path.read_bytes()
    igtassist.suggest(path, train=teacher, engine="lookup", refresh=True)
    assert path.read_bytes() == filled and tier_values(path, "A_morph-gls-en") and tier_values(path, "A_morph-gls-es")


def test_toolbox_lines_stand_in_columns_and_the_review_line_is_short(run, example, tmp_path):
    run("convert", example("flextext"), "--to", "toolbox", "-o", path := tmp_path / "toolbox.txt")
    before = path.read_bytes()
    run("suggest", path, "--engine", "lookup")
    run("convert", path, "--to", "toolbox", "-o", tmp_path / "again.txt")
    for written in (path, tmp_path / "again.txt"):
        assert_in_byte_columns(written)
    lines = re.findall(r"\\rev .*", path.read_text("utf-8"))
    assert sum(map(len, lines)) < 250 * len(lines) and all(
        re.match(r"\\rev (suggested|unsure): \d", line) for line in lines
    )
    run("reject", path)
    assert path.read_bytes() == before


STRIPPED = {
    "toolbox/kakabe.txt": (
        lambda *paths: helpers.strip_toolbox(*paths, "mot|mb|ge|gr|gf|gn|ps"),
        "corrected category gloss:ru gloss:fr",
    ),
    "elan/corpa-beja-conv.eaf": (helpers.strip_eaf, "category"),
    "elan/toolbox-goemai.eaf": (helpers.strip_eaf, "category"),
    "flex/aingae-chicha.flextext": (helpers.strip_flextext, "category citation type gloss:es"),
    "flex/aingae-kuankuan.flextext": (helpers.strip_flextext, "category citation type gloss:es"),
}


@needs_shared
@pytest.mark.parametrize("name", STRIPPED)
def test_real_files_get_each_line_as_well_as_the_commonest_value_would(tmp_path, name):
    strip, wanted = STRIPPED[name]
    path = strip(CORPORA / name, tmp_path / name.partition("/")[2])
    before, known = path.read_bytes(), {}
    for morpheme in (m for word in words(path) if word.glossed for m in word.morphemes):
        for line, value in morpheme.details.items():
            known.setdefault((morpheme.form.lower(), morpheme.gloss, line), Counter())[value] += 1
    igtassist.suggest(path, engine="lookup")
    lines, ours, commonest = set(), Counter(), Counter()
    sentences = ([s for text in igtassist.read(its) for s in text.sentences] for its in (CORPORA / name, path))
    for true, filled in zip(*sentences, strict=True):
        for gold, word in zip(true.words, filled.words, strict=False) if len(true.words) == len(filled.words) else ():
            lines |= {slot.line for slot in slots.with_status(word, Status.SUGGESTED)}
            for right, morpheme in zip(gold.morphemes, word.morphemes, strict=False) if word.suggested else ():
                for line, value in right.details.items():
                    counts = known.get((right.form.lower(), right.gloss, line))
                    if (
                        counts
                        and line in wanted.split()
                        and (right.form, right.gloss) == (morpheme.form, morpheme.gloss)
                    ):
                        ours[line] += nfc(morpheme.details.get(line, "")) == nfc(value)
                        commonest[line] += counts.most_common(1)[0][0] == value
    assert lines >= set(wanted.split()) and commonest and not commonest - ours
    igtassist.reject(path)
    assert path.read_bytes() == before


@needs_shared
def test_a_bare_copy_of_a_real_corpus_gets_its_tiers_for_each_speaker_of_the_language(run, tmp_path):
    source = CORPORA / "elan/corpa-beja-conv.eaf"
    root = etree.parse(source).getroot()
    for tier in root.findall("TIER"):
        if not tier.get("TIER_ID").startswith(("ref@", "tx@", "ft@")):
            root.remove(tier)
    path = helpers.write_xml(root, tmp_path / "bare.eaf")
    before, errors = path.read_bytes(), schema_errors(path)
    run("suggest", path, "--train", source, "--engine", "lookup")
    roles = checked(run, path)[0]["roles"]
    for role, name in {"word": "mot", "morph": "mb", "gloss": "ge", "category": "rx"}.items():
        assert sorted(roles[role]) == [f"{name}@SP1", f"{name}@SP2"]
    assert not schema_errors(path) - errors and not eaf_faults(path)
    run("reject", path)
    assert path.read_bytes() == before


@needs_shared
def test_empty_tiers_of_one_type_are_told_apart_by_the_glossed_original(run, tmp_path):
    source = CORPORA / "elan/corpa-beja-conv.eaf"
    root = etree.parse(source).getroot()
    for tier in root.findall("TIER"):
        if tier.get("TIER_ID").startswith(("mb@", "ge@", "rx@")):
            tier[:] = []
        if tier.get("TIER_ID").startswith("mb@"):
            tier.addprevious(etree.Element("TIER", dict(tier.attrib) | {"TIER_ID": "syl2" + tier.get("TIER_ID")[2:]}))
    comments = etree.fromstring(etree.tostring(root.find("TIER[@TIER_ID='CONV']")).replace(b'ID="a', b'ID="c'))
    comments.set("TIER_ID", "comments")
    root.find("TIER").addprevious(comments)
    path = helpers.write_xml(root, tmp_path / "copy.eaf")
    before, sizes = path.read_bytes(), {tier.get("TIER_ID"): len(tier) for tier in root.iter("TIER")}
    run("suggest", path, "--train", source, "--engine", "lookup")
    grown = {
        tier.get("TIER_ID") for tier in etree.parse(path).iter("TIER") if len(tier) != sizes.get(tier.get("TIER_ID"))
    }
    assert grown - {"mot@SP1", "mot@SP2"} == {f"{name}@SP{n}" for name in ("mb", "ge", "rx", "review") for n in (1, 2)}
    run("reject", path)
    assert path.read_bytes() == before


def test_the_json_export_says_which_lines_are_suggested(tmp_path):
    igtassist.suggest(path := saved(tmp_path / "a.flextext", toy.flextext(LINES, 10)), engine="lookup")
    igtassist.write(igtassist.read(path), tmp_path / "a.json")
    word = json.loads((tmp_path / "a.json").read_bytes())["texts"][0]["sentences"][-1]["words"][-1]
    assert word["detail_status"] == {"word-category": "suggested"}
    assert word["morphemes"][0]["detail_status"] == {"category": "suggested", "gloss:es": "suggested"}


def test_a_text_with_only_blank_gloss_lines_gets_morphemes_too(run, tmp_path):
    (tmp_path / "glossed.txt").write_text(toy.backslash(LINES), "utf-8")
    (path := tmp_path / "new.txt").write_text("".join(f"\\t {line.text}\n\\g \n\n" for line in LINES[:3]), "utf-8")
    before = path.read_bytes()
    run("suggest", path, "--train", tmp_path / "glossed.txt", "--engine", "lookup")
    assert [m.gloss for word in words(path) if word.suggested for m in word.morphemes] == toy.per_morph(
        LINES[:3], "gloss"
    )
    run("reject", path)
    assert path.read_bytes() == before
