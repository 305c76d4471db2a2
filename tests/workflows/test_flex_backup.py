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
from igtassist.converters.flex.project.guesses import Linker, untouched, with_what_they_own
from igtassist.converters.flex.project.guids import guid_of
from igtassist.igt.model import Analysis, Morpheme
from tests import flex_projects, toy
from tests.flex_projects import COMPUTER, Project, Restored, data_of, nfd, records_of, saved, targets
from tests.helpers import CORPORA, ROOT, document, needs_shared, words

_CLASSES = {
    "Analyses": "WfiAnalysis",
    "Category": "PartOfSpeech",
    "Evaluations": "CmAgentEvaluation",
    "Meanings": "WfiGloss",
    "MorphBundles": "WfiMorphBundle",
    "Morph": "Mo.*Allomorph",
    "Msa": "Mo.*Msa",
    "Sense": "LexSense",
    "InflType": "LexEntry.*Type",
}


def toy_backup(folder):
    return flex_projects.with_hard_cases(flex_projects.from_toy(toy.sentences(30), 8)).save(folder / "p.fwbackup")


def apalai(folder):
    project = flex_projects.from_export(CORPORA / "flex/apalai.flextext", CORPORA / "flex/apalai.lift", 20)
    return flex_projects.with_hard_cases(project).save(folder / "p.fwbackup")


def german(folder):
    """All its words are analysed, so those of its second sentence are first made wordforms with no analysis of note."""
    source, path = CORPORA / "flex/german-flextrans.fwbackup", folder / "p.fwbackup"
    records = records_of(data := data_of(source))
    [approval] = targets(records[COMPUTER], "Approves")
    data = data.replace(f'<Evaluations>\r\n<objsur guid="{approval}" t="r" />\r\n</Evaluations>\r\n'.encode(), b"")
    for guid, record in records.items():
        if (
            record.get("class") == "WfiGloss"
            and len(targets(analysis := records[record.get("ownerguid")], "Evaluations")) == 1
        ):
            data = data.replace(f'{guid}" t="r"'.encode(), f'{analysis.get("ownerguid")}" t="r"'.encode())
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, data if name.endswith(".fwdata") else old.read(name))
    return path


def output(path):
    return path.with_name("p.igtassist.fwbackup")


def new_analyses(path):
    old, new = (records_of(data_of(its)) for its in (path, output(path)))
    return new, [record for guid, record in new.items() if guid not in old and record.get("class") == "WfiAnalysis"]


def guesses(path):
    """Each wordform's new analysis, as its morphs' forms with their senses' glosses."""
    records, analyses = new_analyses(path)

    def morph(bundle):
        return bundle.findtext(".//Run"), *(records[s].findtext("Gloss/AUni") for s in targets(bundle, "Sense"))

    return {
        records[analysis.get("ownerguid")].findtext("Form/AUni"): [
            morph(records[guid]) for guid in targets(analysis, "MorphBundles")
        ]
        for analysis in analyses
    }


@pytest.fixture
def filled(tmp_path):
    path = toy_backup(tmp_path)
    assert not igtassist.suggest(path).failed
    return path


def check_zip(path):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(output(path)) as new:
        assert old.namelist() == new.namelist() and not any(info.flag_bits & 8 for info in new.infolist())
        assert all(old.read(name) == new.read(name) for name in old.namelist() if not name.endswith(".fwdata"))


def check_only_added(before, after, added):
    for guid in added:
        after = re.sub(rb'(?s)<rt class="\w+" guid="%s"[^>]*?(/>|>.*?</rt>)\r\n' % guid.encode(), b"", after)
        after = after.replace(b'<objsur guid="%s" t="o" />\r\n' % guid.encode(), b"")
    assert re.sub(rb"<(Analyses|Approves)>\r\n</\1>\r\n", b"", after) == before


def check_links(records, added):
    for record in added.values():
        for link in record.iter("objsur"):
            assert re.fullmatch(_CLASSES[link.getparent().tag], records[link.get("guid")].get("class"))
        if record.get("class") != "WfiWordform":
            assert records[record.get("ownerguid")].xpath("*/objsur[@t='o']/@guid").count(record.get("guid")) == 1


def check_no_rivals(records, analyses):
    approvals = {guid for r in records.values() if r.get("class") == "CmAgent" for guid in targets(r, "Approves")}
    refusals = {g for r in records.values() if r.xpath("Human[@val='True']") for g in targets(r, "Disapproves")}
    used = {guid for r in records.values() if r.get("class") == "Segment" for guid in targets(r, "Analyses")}
    for analysis in analyses:
        assert targets(analysis, "Evaluations") == targets(records[COMPUTER], "Approves")
        assert used.isdisjoint([analysis.get("guid"), *targets(analysis, "Meanings")])
        for other in set(targets(records[analysis.get("ownerguid")], "Analyses")) - {analysis.get("guid")}:
            opinions = set(targets(records[other], "Evaluations"))
            assert opinions & refusals or not (
                opinions & approvals or {other, *targets(records[other], "Meanings")} & used
            )


def check_bundle(records, bundle):
    if not targets(bundle, "Sense"):
        assert not bundle.xpath(".//objsur")
        return
    sense = entry = records[targets(bundle, "Sense")[0]]
    while entry.get("class") != "LexEntry":
        entry = records[entry.get("ownerguid")]
    owner = records[records[targets(bundle, "Morph")[0]].get("ownerguid")]
    mains = {guid for ref in targets(owner, "EntryRefs") for guid in targets(records[ref], "ComponentLexemes")}
    assert targets(bundle, "Msa") == targets(sense, "MorphoSyntaxAnalysis")
    assert owner is entry or mains & {entry.get("guid"), sense.get("guid")}


def check_strings(root, added):
    systems = " ".join(root.xpath("rt/VernWss/Uni/text()|rt/AnalysisWss/Uni/text()")).split()
    for string in (string for record in added.values() for string in record.iter("Run", "AUni")):
        assert string.text and string.text == nfd(string.text) and string.get("ws") in systems
    forms = [(form.get("ws"), form.text) for form in root.xpath("rt[@class='WfiWordform']/Form/AUni")]
    assert len(forms) == len(set(forms))


@pytest.mark.parametrize("make", [toy_backup, *(pytest.param(its, marks=needs_shared) for its in (apalai, german))])
def test_the_ten_invariants(run, tmp_path, make):
    path = make(tmp_path)
    before = path.read_bytes()
    said = run("suggest", path).stdout
    assert path.read_bytes() == before and "NEW name" in said and "Send/Receive" in said
    check_zip(path)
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


def test_a_word_gloss_is_added_only_where_a_morph_has_no_sense(filled):
    records, analyses = new_analyses(filled)
    glossed = [records[a.get("ownerguid")].findtext("Form/AUni") for a in analyses if targets(a, "Meanings")]
    assert "xilofqq" in glossed and all(min(map(len, guesses(filled)[form])) == 1 for form in glossed)


@pytest.mark.parametrize(("gloss", "expected"), [("lizard", {"en": "lizard-QQ"}), ("", {})])
def test_there_is_no_word_gloss_if_a_morph_has_no_gloss(tmp_path, gloss, expected):
    analysis = Analysis([Morpheme("xilof", gloss), Morpheme("qq", "QQ", "-")])
    guess = Linker(document(toy_backup(tmp_path))).guess("", "xilofqq", "qaa", analysis)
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
    records[targets(edited, "MorphBundles")[0]].find("Sense/objsur").set(
        "guid", root.xpath("rt[@class='LexSense']/@guid")[-1]
    )
    root[:] = sorted(root, key=lambda record: record.get("guid"))
    saved(etree.tostring(root, encoding="utf-8"), output(filled))
    run("reject", output(filled))
    assert {a.get("guid") for a in new_analyses(filled)[1]} == {a.get("guid") for a in (used, judged, edited)}


def planned(path):
    """For the wordforms of the hard cases: a guess that is linked throughout, one that is not, and a new wordform."""
    project = document(path)
    linker, suffix = Linker(project), Morpheme("qq", "QQ", "-")
    known = {record["Form"]["qaa"]: record["guid"] for record in project.objects.all("WfiWordform")}
    analyses = {
        "dóxumqq": Analysis([Morpheme("dóxum", "wander"), suffix], category="v"),
        "xilofqq": Analysis([Morpheme("xilof", "lizard"), suffix]),
        "wenthqq": Analysis([Morpheme("wenth", "go.PST"), suffix]),
    }
    guids = {form: known.get(nfd(form), guid_of("qaa", form)) for form in analyses}
    return project, [linker.guess(guids[form], form, "qaa", analysis) for form, analysis in analyses.items()]


@pytest.fixture
def bare(tmp_path):
    return flex_projects.with_hard_cases(Project()).save(tmp_path / "p.fwbackup")


def write(path, target, *, add=False, remove=False):
    project, new = planned(path)
    gone = with_what_they_own(project, path, untouched(project, path)) if remove else set()
    with target.open("wb") as file:
        return writing.write(project, path, new if add else [], gone, file)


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
    _, [new, *_] = planned(project.save(guessed))
    assert new.wordform == old.get("ownerguid") and new.guid != old.get("guid")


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
    splice = splicing.Change.__call__

    def faulty(change, pieces):
        data, count = re.subn(*FAULTS[name], b"".join(splice(change, pieces)), count=1)
        assert count
        return [data]

    monkeypatch.setattr(splicing.Change, "__call__", faulty)
    assert not write(bare, output(bare), add=True)


@pytest.mark.parametrize("forgotten", ["gone", "owners"])
def test_a_writer_that_leaves_an_object_or_a_link_behind_is_caught(guessed, tmp_path, monkeypatch, forgotten):
    change = splicing.change
    monkeypatch.setattr(splicing, "change", lambda *given: replace(change(*given), **{forgotten: set()}))
    assert not write(guessed, tmp_path / "new.fwbackup", remove=True)


def test_removing_what_a_token_points_at_is_caught(guessed, tmp_path):
    project = Restored(guessed)
    used = project.guess("xilofqq").get("guid")
    project.link(project.root.find("rt[@class='Segment']"), "Analyses", used)
    read = document(project.save(guessed))
    gone = with_what_they_own(read, guessed, [read.objects.records[used]])
    with (tmp_path / "new.fwbackup").open("wb") as file:
        assert not writing.write(read, guessed, [], gone, file)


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
