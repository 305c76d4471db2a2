"""Guesses in a FLEx backup: the invariants that FLEx's data library needs, and taking the guesses out again."""

import errno
import os
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree

import igtassist
from igtassist.converters.flex.project import archive, splicing, writing
from igtassist.converters.flex.project.guesses import Guess, step_for, untouched, with_what_they_own
from igtassist.converters.flex.project.guids import guid_of
from igtassist.converters.flex.project.linking import Linker
from igtassist.converters.flex.project.wordforms import Unanalysed
from igtassist.igt.model import Analysis, Morpheme
from tests import flex_projects
from tests.flex_projects import Project, Restored, data_of, nfd, records_of, saved, targets
from tests.helpers import ROOT, document, needs_shared, words
from tests.workflows.flex_invariants import (
    BACKUPS,
    apalai,
    check_bundle,
    check_links,
    check_no_rivals,
    check_only_added,
    check_strings,
    check_zip,
    toy_backup,
)


def output(path):
    return path.with_name("p.igtassist.fwbackup")


def new_analyses(path):
    old, new = (records_of(data_of(its)) for its in (path, output(path)))
    return new, [new[guid] for guid in sorted(new.keys() - old.keys()) if new[guid].get("class") == "WfiAnalysis"]


def guesses(path):
    """Each wordform's first new analysis, as its morphs' forms with their senses' glosses."""
    records, analyses = new_analyses(path)

    def morph(bundle):
        return bundle.findtext(".//Run"), *(records[s].findtext("Gloss/AUni") for s in targets(bundle, "Sense"))

    return {
        records[analysis.get("ownerguid")].findtext("Form/AUni"): [
            morph(records[guid]) for guid in targets(analysis, "MorphBundles")
        ]
        for analysis in reversed(analyses)
    }


@pytest.fixture
def filled(tmp_path):
    path = toy_backup(tmp_path)
    assert not igtassist.suggest(path).failed
    return path


@pytest.mark.parametrize("make", BACKUPS)
def test_the_ten_invariants(run, tmp_path, make):
    path = make(tmp_path)
    before = path.read_bytes()
    said = run("suggest", path).stdout
    assert path.read_bytes() == before and "NEW name" in said and "Send/Receive" in said
    check_zip(path, output(path))
    old, new = data_of(path), data_of(output(path))
    root, (records, analyses) = etree.fromstring(new), new_analyses(path)
    added = {guid: records[guid] for guid in records.keys() - records_of(old).keys()}
    assert analyses and root.get("version") == "7000072" and len(records) == len(root.findall("rt"))
    check_only_added(old, new, added)
    check_links(records, added)
    check_no_rivals(records, analyses)
    for bundle in (record for record in added.values() if record.get("class") == "WfiMorphBundle"):
        check_bundle(records, bundle)
    check_strings(root, added)
    run("suggest", output(path), "-o", tmp_path / "again.fwbackup")
    assert data_of(tmp_path / "again.fwbackup") == new
    run("reject", output(path))
    assert data_of(output(path)) == old


def test_variants_subsenses_capitals_and_verdicts(filled):
    found = guesses(filled)
    assert found["zuvaak"] == [("zuvaak", "camel")] and found["wenth"] == [("wenth", "go")]
    assert found["Zuvak"] == [("zuvak", "camel")] and found["wenthqq"] == [("wenth", "go"), ("qq", "QQ")]
    assert found[nfd("dóxumqq")] == [(nfd("dóxum"), "wander"), ("qq", "QQ")]
    assert found[nfd("dóxum")] == [(nfd("dóxum"), "wander")]  # `go` has been rejected
    assert found["xilofqq"] == [("xilof",), ("qq", "QQ")]
    assert not found.keys() & {"zuvakqq", "Zuvakqq", "zuvaakqq"}  # FLEx has better guesses for these


def first_words(tmp_path):
    """`zuvak` has an approved analysis, and `wenth` has none."""
    project = flex_projects.with_hard_cases(Project())
    project.analysis("zuvak", [("zuvak", "camel")])
    project.add("PunctuationForm", Form=("qaa", "“"), guid=(quote := guid_of("quote")))
    return project, quote, tmp_path / "p.fwbackup"


@pytest.mark.parametrize(
    ("words", "is_guessed"),
    [(["ZUVAK"], False), (["“", "ZUVAK"], True), (["qq", "ZUVAK"], True), (["ZuVak"], True)],
)
def test_only_a_segments_very_first_token_has_the_guesses_of_its_lower_case(tmp_path, words, is_guessed):
    project, quote, path = first_words(tmp_path)
    segment = project.sentence(words)
    for link in segment.xpath("Analyses/objsur[@guid=$guid]", guid=project.wordform("“").get("guid")):
        link.set("guid", quote)
    igtassist.suggest(project.save(path))
    assert (words[-1] in guesses(path)) == is_guessed


def test_in_unsplit_text_a_first_word_gets_its_guess_where_flex_will_look(tmp_path):
    project, _, path = first_words(tmp_path)
    for text in ("“Zuvaakqqqq", "WenthQQ qq", "WENTHQQQQ qq. Dóxumqqqq"):
        project.paragraph(text)
    igtassist.suggest(project.save(path))
    new = {"Zuvaakqqqq", "WenthQQ", "wenthqqqq", nfd("dóxumqqqq")}
    assert guesses(path).keys() - project.wordforms.keys() == new | {"wenthqq"}


def test_the_summary_counts_the_tokens_that_will_show_a_guess(run, tmp_path):
    project = Project()
    project.entry("toku", ["dog"])
    project.entry("na", ["PL"], "suffix")
    project.sentence([("toku", [("toku", "dog")]), "toku", "tokuna", "tokuna"])
    project.sentence(["Toku", "tokuna"])
    project.paragraph("Tokuna toku tokuna")
    said = run("suggest", project.save(tmp_path / "p.fwbackup")).stdout
    assert "filled 1 wordform" in said and "under 5 words of your texts" in said


def test_alternatives_follow_the_best_guess_in_the_order_of_their_guids(tmp_path, monkeypatch):
    """A wordform's analyses are ranked over all its tokens, and FLEx offers them by their guids."""
    project, forms = Project(), ["toku", "sami", "pelo", "wiru", "kanu", "mesi"]
    for form in forms:
        project.entry(form, ["a", "b", "c", "d"])
    project.sentence(forms)
    project.sentence(forms)
    opinions = [{"a": 0.5, "b": 0.4, "c": 0.1}, {"b": 0.5, "d": 0.4, "a": 0.1}]

    def suggest(self, sentences, *arguments, **options):
        return [
            [[Analysis([Morpheme(word.form, gloss)], confidence=p) for gloss, p in own.items()] for word in s.words]
            for s, own in zip(sentences, opinions, strict=True)
        ]

    monkeypatch.setattr("igtassist.models.glosser.Glosser.suggest", suggest)
    igtassist.suggest(path := project.save(tmp_path / "p.fwbackup"))
    records, analyses = new_analyses(path)
    for wordform in project.wordforms.values():
        own = [records[targets(a, "MorphBundles")[0]] for a in analyses if a.get("ownerguid") == wordform.get("guid")]
        assert [records[targets(bundle, "Sense")[0]].findtext("Gloss/AUni") for bundle in own] == ["b", "a", "d"]


def test_a_word_gloss_is_added_only_where_a_morph_has_no_sense(filled):
    records, analyses = new_analyses(filled)
    glossed = [analysis for analysis in analyses if targets(analysis, "Meanings")]
    assert "xilofqq" in [records[analysis.get("ownerguid")].findtext("Form/AUni") for analysis in glossed]
    assert not any(all(targets(records[b], "Sense") for b in targets(a, "MorphBundles")) for a in glossed)


@pytest.mark.parametrize(("gloss", "expected"), [("lizard", {"en": "lizard-QQ"}), ("", {})])
def test_there_is_no_word_gloss_if_a_morph_has_no_gloss(tmp_path, gloss, expected):
    analysis = Analysis([Morpheme("xilof", gloss), Morpheme("qq", "QQ", "-")])
    guess = Guess.of(analysis, Linker(document(toy_backup(tmp_path))), "en")
    assert guess.glosses == expected and [bundle.form for bundle in guess.bundles] == ["xilof", "qq"]


@needs_shared
def test_most_apalai_wordforms_get_a_guess_that_links_throughout(tmp_path):
    igtassist.suggest(path := apalai(tmp_path))
    bare = [
        r for r in records_of(data_of(path)).values() if r.get("class") == "WfiWordform" and not targets(r, "Analyses")
    ]
    linked = [morphs for morphs in guesses(path).values() if min(map(len, morphs)) == 2]
    assert len(linked) >= 0.8 * len(bare) > 50


def test_reject_spares_what_has_been_used_judged_or_edited_after_flex_has_saved(run, filled):
    records, analyses = new_analyses(filled)
    used, judged, edited, *_ = (a for a in analyses if len(targets(a, "MorphBundles")) > 1)
    root = used.getparent()
    root.xpath("rt[@class='Segment']/Analyses/objsur")[-1].set("guid", used.get("guid"))
    approval = root.xpath("string(rt[Human/@val='True']/Approves/objsur/@guid)")
    etree.SubElement(judged.find("Evaluations"), "objsur", guid=approval, t="r")
    link = records[targets(edited, "MorphBundles")[0]].find("Sense/objsur")
    link.set("guid", next(guid for guid in root.xpath("rt[@class='LexSense']/@guid") if guid != link.get("guid")))
    root[:] = sorted(root, key=lambda record: record.get("guid"))
    saved(etree.tostring(root, encoding="utf-8"), output(filled))
    run("reject", output(filled))
    assert {a.get("guid") for a in new_analyses(filled)[1]} == {a.get("guid") for a in (used, judged, edited)}


def planned(path, gone=frozenset()):
    """For the wordforms of the hard cases: a guess that is linked throughout, one that is not, and a new wordform."""
    project = document(path)
    linker, suffix = Linker(project), Morpheme("qq", "QQ", "-")
    known = {record["Form"]["qaa"]: record["guid"] for record in project.objects.all("WfiWordform")}
    analyses = {
        "dóxumqq": Analysis([Morpheme("dóxum", "wander"), suffix], category="v"),
        "xilofqq": Analysis([Morpheme("xilof", "lizard"), suffix]),
        "wenthqq": Analysis([Morpheme("wenth", "go.PST"), suffix]),
    }
    wordforms = [Unanalysed(known.get(nfd(form), guid_of("qaa", form)), form, "qaa") for form in analyses]
    return [step_for(project, its, [Guess.of(analyses[its.form], linker, "en")], gone) for its in wordforms]


@pytest.fixture
def bare(tmp_path):
    return flex_projects.with_hard_cases(Project()).save(tmp_path / "p.fwbackup")


def write(path, target, *, add=False, remove=False):
    project = document(path)
    gone = with_what_they_own(project, untouched(project), project.objects.all("WfiWordform")) if remove else set()
    with target.open("wb") as file:
        return writing.write(project.objects, planned(path, gone) if add else [], gone, file)


@pytest.fixture
def guessed(bare):
    assert write(bare, output(bare), add=True)
    return output(bare)


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(ROOT / "tests/released/2/flagged.fwbackup", tmp_path))


def spared(run, path, edit):
    """The wordforms whose guesses are still there after an edit and `reject`."""
    edit(project := Restored(path))
    run("reject", project.save(path))
    project = Restored(path)
    ours = project.root.xpath("rt[@class='WfiAnalysis'][substring(@guid, 15, 1)='5']")
    return [project.owner(analysis).findtext("Form/AUni") for analysis in ours]


def category(project, name):
    return project.root.xpath("rt[Abbreviation/AUni=$name]", name=name)[0]


def allomorph(project, gloss):
    return project.linked(project.owner(project.sense(gloss)), "LexemeForm")[0]


def merge_entries(project):
    project.delete(allomorph(project, "QQ"), allomorph(project, "camel"))
    project.delete(project.sense("QQ"), project.sense("camel"))


def respell(project):
    for record in (allomorph(project, "go"), project.bundle("dóxumqq")):
        project.replace(record, "Form", {"qaa": "doxum"})


def retype_after_deleting(project):
    project.delete(project.owner(project.sense("go")))
    project.replace(project.bundle("dóxumqq"), "Form", {"qaa": "dóx"})


LEXICON_EDITS = {
    "new category": lambda p: p.delete(p.recategorise(p.sense("QQ"))),
    "sense deleted": lambda p: p.delete(p.sense("wander")),
    "senses merged": lambda p: p.delete(p.sense("wander"), p.sense("go")),
    "entry deleted": lambda p: p.delete(p.owner(p.sense("go"))),
    "entries merged": merge_entries,
    "category deleted": lambda p: p.delete(category(p, "v")),
    "categories merged": lambda p: p.delete(category(p, "v"), category(p, "n")),
    "allomorph respelled": respell,
}
USER_EDITS = {
    "other sense": ("dóxumqq", lambda p: p.replace(p.bundle("dóxumqq"), "Sense", [p.sense("go")])),
    "no sense": ("dóxumqq", lambda p: p.replace(p.bundle("dóxumqq"), "Sense", [])),
    "other allomorph": ("dóxumqq", lambda p: p.replace(p.bundle("dóxumqq"), "Morph", [allomorph(p, "spit")])),
    "other category": ("dóxumqq", lambda p: p.replace(p.guess("dóxumqq"), "Category", [category(p, "n")])),
    "first category": ("xilofqq", lambda p: p.replace(p.guess("xilofqq"), "Category", [category(p, "n")])),
    "first sense": ("xilofqq", lambda p: p.replace(p.bundle("xilofqq"), "Sense", [p.sense("camel")])),
    "no inflection": ("wenthqq", lambda p: p.replace(p.bundle("wenthqq"), "InflType", [])),
    "form retyped": ("xilofqq", lambda p: p.replace(p.bundle("xilofqq"), "Form", {"qaa": "xilo"})),
    "form added": ("xilofqq", lambda p: p.replace(p.bundle("xilofqq"), "Form", {"qaa": "xilof", "qaa-fonipa": "x"})),
    "gloss retyped": ("xilofqq", lambda p: p.replace(*p.linked(p.guess("xilofqq"), "Meanings"), "Form", {"en": "x"})),
    "gloss removed": ("xilofqq", lambda p: p.delete(*p.linked(p.guess("xilofqq"), "Meanings"))),
    "gloss added": ("wenthqq", lambda p: p.add("WfiGloss", p.guess("wenthqq"), "Meanings", Form={"en": "went"})),
    "bundle added": ("wenthqq", lambda p: p.add("WfiMorphBundle", p.guess("wenthqq"), "MorphBundles")),
    "bundle removed": ("wenthqq", lambda p: p.delete(p.bundle("wenthqq", 1))),
    "bundles swapped": ("wenthqq", lambda p: (links := p.guess("wenthqq").find("MorphBundles")).append(links[0])),
    "form of a lost entry retyped": ("dóxumqq", retype_after_deleting),
}


@pytest.mark.parametrize("name", LEXICON_EDITS)
def test_a_guess_stays_ours_when_the_lexicon_changes(run, guessed, name):
    assert spared(run, guessed, LEXICON_EDITS[name]) == []


@pytest.mark.parametrize("name", USER_EDITS)
def test_an_edited_guess_is_spared_though_the_lexicon_has_changed_too(run, guessed, name):
    form, edit = USER_EDITS[name]
    assert spared(run, guessed, lambda p: (LEXICON_EDITS["new category"](p), edit(p))) == [nfd(form)]


def test_a_guess_that_was_edited_and_rejected_does_not_share_its_guid_with_a_new_one(guessed):
    project = Restored(guessed)
    USER_EDITS["other sense"][1](project)
    old = project.guess("dóxumqq")
    project.link(old, "Evaluations", project.root.xpath("string(rt/Disapproves/objsur/@guid)"))
    new = planned(project.save(guessed))[0].new[0]
    assert new.owner == old.get("ownerguid") and new.guid != old.get("guid")


def test_released_guesses_are_removed_byte_for_byte(run, released):
    before = data_of(ROOT / "tests/released/2/before.fwbackup")
    assert data_of(released) != before
    run("reject", released)
    assert data_of(released) == before


def test_released_guesses_stay_ours_while_their_old_grammatical_info_exists(run, released):
    assert spared(run, released, lambda p: p.recategorise(p.sense("wander"))) == []


@pytest.mark.parametrize("name", USER_EDITS)
def test_released_guesses_are_spared_if_edited(run, released, name):
    form, edit = USER_EDITS[name]
    assert nfd(form) in spared(run, released, lambda p: (p.recategorise(p.sense("QQ")), edit(p)))


def test_renewing_and_removing_prove_right(bare, guessed, tmp_path):
    assert write(guessed, tmp_path / "renewed.fwbackup", add=True, remove=True)
    assert data_of(tmp_path / "renewed.fwbackup") == data_of(guessed)
    assert write(guessed, tmp_path / "removed.fwbackup", remove=True)
    assert data_of(tmp_path / "removed.fwbackup") == data_of(bare)


_OUR_GUID = rb'guid="\w{8}-\w{4}-5[-\w]+"'
FAULTS = {
    "bundle dropped": (rb'(?s)<rt class="WfiMorphBundle" %s.*?</rt>\r\n' % _OUR_GUID, b""),
    "approval dropped": (rb'<rt class="CmAgentEvaluation" %s.*\n' % _OUR_GUID, b""),
    "gloss doubled": (rb'(?s)<rt class="WfiGloss".*?</rt>\r\n', rb"\g<0>\g<0>"),
    "gloss altered": (b"lizard-QQ", b"lizard"),
    "new wordform altered": (b">wenthqq<", b">wenth<"),
    "link from the wordform dropped": (rb'<Analyses>\r\n<objsur %s t="o" />\r\n</Analyses>\r\n' % _OUR_GUID, b""),
    "link does not own": (rb'(<Meanings>\r\n<objsur %s) t="o"' % _OUR_GUID, rb'\1 t="r"'),
    "bundles swapped": (rb"(<MorphBundles>\r\n)(<objsur %s.*\n)(.*\n)" % _OUR_GUID, rb"\1\3\2"),
    "old wordform altered": (b">xilofqq<", b">xilof<"),
    "sense dropped": (rb'(?s)<rt class="LexSense".*?</rt>\r\n', b""),
    "cut short": (rb"</rt>\r\n</languageproject>", b""),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_writer_that_drops_or_alters_an_object_is_caught(bare, monkeypatch, name):
    splice = splicing.Splice.__call__

    def faulty(change, pieces):
        data, count = re.subn(*FAULTS[name], b"".join(splice(change, pieces)), count=1)
        assert count
        return [data]

    monkeypatch.setattr(splicing.Splice, "__call__", faulty)
    assert not write(bare, output(bare), add=True)


@pytest.mark.parametrize("forgotten", ["gone", "owners"])
def test_a_writer_that_leaves_an_object_or_a_link_behind_is_caught(guessed, tmp_path, monkeypatch, forgotten):
    splice = writing.splice
    monkeypatch.setattr(writing, "splice", lambda *given: replace(splice(*given), **{forgotten: set()}))
    assert not write(guessed, tmp_path / "new.fwbackup", remove=True)


def test_removing_what_a_token_points_at_is_caught(guessed, tmp_path):
    project = Restored(guessed)
    used = project.guess("xilofqq").get("guid")
    project.link(project.root.find("rt[@class='Segment']"), "Analyses", used)
    read = document(project.save(guessed))
    gone = with_what_they_own(read, [read.objects.records[used]], [])
    with (tmp_path / "new.fwbackup").open("wb") as file:
        assert not writing.write(read.objects, [], gone, file)


def test_a_writer_that_alters_another_member_is_caught(bare, monkeypatch):
    monkeypatch.setattr(archive.shutil, "copyfileobj", lambda source, copy: copy.write(source.read().upper()))
    assert not write(bare, output(bare), add=True)


def with_letters(path, exemplars):
    name = "WritingSystemStore/qaa.ldml"
    ldml = (
        f"<ldml><characters><exemplarCharacters>{exemplars}</exemplarCharacters>"
        '<exemplarCharacters type="punctuation">[,—]</exemplarCharacters></characters></ldml>'
    )
    if path.suffix == ".fwdata":
        (path.parent / name).parent.mkdir()
        (path.parent / name).write_text(ldml, "utf-8")
    else:
        with zipfile.ZipFile(path, "a") as backup:
            backup.writestr(name, ldml)
    return path


@pytest.mark.parametrize("name", ["p.fwbackup", "p.fwdata"])
@pytest.mark.parametrize(
    ("exemplars", "expected"),
    [
        ("[a-z]", "ka ti mo ná su pe lo ʔa2^"),
        (r"['\-A-Za-z]", "ka-ti mo'ná su pe lo ʔa2^"),
        (r"[a - z {\u0027-} \U0000003A]", "ka ti mo'ná su:pe lo ʔa2^"),
        (r"[\u0027-\u002D]", "ka-ti mo'ná su pe,lo ʔa2^"),
        ("[a-z-]", "ka-ti mo ná su pe lo ʔa2^"),
        ("<damaged", "ka ti mo ná su pe lo ʔa2^"),
    ],
)
def test_unsplit_text_is_cut_by_the_letters_of_its_writing_system(tmp_path, name, exemplars, expected):
    project = Project()
    project.paragraph("ka-ti mo'ná su:pe,lo—ʔa2^.")
    path = with_letters(project.save(tmp_path / name), exemplars)
    assert [word.form for word in words(path)] == expected.split()


def test_labels_and_foreign_runs_are_no_words_and_no_parts_of_words(tmp_path):
    project = Project()
    chapter, verse = ({"namedStyle": f"{name} Number"} for name in ("Chapter", "Verse"))
    runs = ("3", chapter), ("1a", verse), "𐐨ka", ("ti", {"bold": "invert"}), ". mo", ("bus", {"ws": "en"}), "na"
    paragraph = project.paragraph(*runs)
    for offset in (0, 11):
        project.add("Segment", paragraph, "Segments", BeginOffset=offset)
    project.paragraph(("Only English", {"ws": "en"}))
    [text] = igtassist.read(project.save(tmp_path / "p.fwbackup"))
    found = [[word.form for word in sentence.words if word.is_word] for sentence in text.sentences]
    assert found == [["𐐨kati"], ["mo", "na"], []]


def test_no_new_wordform_spans_several_words(run, tmp_path):
    project = flex_projects.with_hard_cases(Project())
    project.paragraph("dóxum—wenthqq,zuvak", ("12", {"namedStyle": "Verse Number"}), "wenth-qq")
    run("suggest", path := project.save(tmp_path / "p.fwbackup"))
    assert guesses(path).keys() - project.wordforms.keys() == {"wenthqq", "zuvak"}


def test_our_guesses_are_not_learned_from_and_refresh_renews_them(run, filled, tmp_path):
    sizes = [igtassist.train(path, engine="lookup").glossed_words for path in (filled, output(filled))]
    assert sizes[0] == sizes[1]
    (tmp_path / "words.csv").write_text("xilof,gecko\n")
    run("suggest", output(filled), "--refresh", "--lexicon", tmp_path / "words.csv", "-o", tmp_path / "new.fwbackup")
    assert b"gecko-QQ" in data_of(tmp_path / "new.fwbackup")
    run("reject", tmp_path / "new.fwbackup")
    assert data_of(tmp_path / "new.fwbackup") == data_of(filled)


def test_a_backup_that_is_not_our_own_output_is_not_replaced(run, filled):
    run("suggest", filled)
    saved(theirs := data_of(output(filled)).replace(b"Story", b"Tale"), output(filled))
    assert "--overwrite" in run("suggest", filled, status=1).stderr and data_of(output(filled)) == theirs
    assert "input never changes" in run("suggest", filled, "-o", filled, status=1).stderr


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: saved(data_of(path).replace(b"7000072", b"7000068"), path), "version 7000068"),
        (lambda path: path.write_bytes(path.read_bytes()[:2000]), "cut short"),
    ],
)
def test_another_version_or_a_truncated_zip_writes_nothing(run, tmp_path, damage, message):
    damage(path := toy_backup(tmp_path))
    assert message in run("suggest", path, status=1).stderr and list(tmp_path.iterdir()) == [path]


def test_a_full_disk_leaves_no_half_written_backup(run, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = (path := toy_backup(tmp_path)).read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert "space" in run("suggest", path, status=1).stderr
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_a_kill_leaves_no_half_written_backup(tmp_path):
    before = (path := toy_backup(tmp_path)).read_bytes()
    script = (
        "import os, sys, igtassist; os.fsync = lambda _: os._exit(9); igtassist.suggest(sys.argv[1], engine='lookup')"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert list(tmp_path.glob("*.fwbackup")) == [path] and path.read_bytes() == before
