"""What FLEx's importer needs of the files that we make for it, and what ELAN's export to FLEx needs."""

import pytest
from lxml import etree

import igtassist
from tests import toy
from tests.flex_projects import Project, nfd
from tests.helpers import checked, words, write_xml

GO = ("go", [("go", "go")])


@pytest.fixture
def project():
    built = Project()
    built.entry("go", ["go"], category="v", subsenses=["walk"])
    return built


@pytest.fixture
def imported(run, project, tmp_path):
    """The file for FLEx, and what was said of it."""

    def convert():
        said = run("convert", project.save(tmp_path / "p.fwdata"), "--to", "flex-import", "-o", tmp_path / "p.xml")
        return etree.parse(tmp_path / "p.xml"), said.stdout

    return convert


def items(root, kind):
    return root.xpath("//morph/item[@type=$kind]/text()", kind=kind)


def test_an_affix_has_the_label_of_its_own_grammatical_info(project, imported):
    project.entry("na", ["PST"], "suffix", "v")
    project.sentence([("gona", [("go", "go"), ("-na", "PST")])])
    assert items(imported()[0], "msa") == ["v", "v:Any"]


@pytest.mark.parametrize(("form", "gloss", "kind"), [("went", "go.PST", "variants"), ("go", "walk", "subsenses")])
def test_links_that_the_importer_cannot_make_are_reported(project, imported, form, gloss, kind):
    project.variant("went", "go", "go", ".PST")
    project.sentence([(form, [(form, gloss)])])
    root, said = imported()
    assert items(root, "gls") == [gloss] and f"to {kind}" in said


def test_bound_and_accented_forms_are_written_as_the_lexicon_has_them(project, imported):
    project.entry("bó", ["café"], "bound stem", others=["bú"])
    project.sentence([("bú", [("bú", "café")])])
    root, _ = imported()
    assert [items(root, kind) for kind in ("txt", "cf", "gls")] == [[nfd("*bú")], [nfd("*bó")], [nfd("café")]]


def test_like_tokens_have_a_word_gloss_and_the_baseline_s_capital(project, imported):
    project.sentence([GO] * 3, baseline="Go go go")
    root, _ = imported()
    assert root.xpath("//word/item/text()") == ["Go", "go", "go", "go", "go", "go"]


def test_a_phrase_stays_one_word(project, imported):
    project.entry("go na", ["leave"])
    project.sentence([("go na", [("go na", "leave")])])
    assert items(imported()[0], "txt") == ["go na"]


def test_times_with_no_recording_are_reported_as_lost(project, imported):
    segment = project.sentence([GO])
    project.set(segment, "BeginTimeOffset", "10")
    project.set(segment, "EndTimeOffset", "900")
    root, said = imported()
    assert not root.xpath("//@begin-time-offset") and "times" in said


def test_a_baseline_in_a_second_script_keeps_it(project, imported):
    project.sentence([GO], baseline="ɡo")
    project.root.xpath("rt[@class='StTxtPara']//Run")[0].set("ws", "qaa-fonipa")
    etree.SubElement(project.wordform("go").find("Form"), "AUni", ws="qaa-fonipa").text = "ɡo"
    [form] = imported()[0].xpath("//word/item[@type='txt']")
    assert (form.get("lang"), form.text) == ("qaa-fonipa", "ɡo")


def test_a_sound_file_s_name_is_no_form(project, imported):
    project.sentence([GO])
    forms = project.links["go", "go"][0].find("Form")
    forms[:] = [etree.fromstring('<AUni ws="qaa-Zxxx-x-audio">go.wav</AUni>')]
    assert items(imported()[0], "txt") == ["go"]


def test_scripture_is_read(run, project, tmp_path):
    project.text = project.add("StText", project.add("ScrSection"), "Content")
    project.sentence([GO])
    project.root.xpath("rt[@class='StTxtPara']")[0].set("class", "ScrTxtPara")
    assert checked(run, project.save(tmp_path / "p.fwdata"))[0]["glossed"] == 1


def test_damaged_tokens_are_reported_and_not_written(run, project, imported, tmp_path):
    segment = project.sentence([GO, ""], baseline="go x y")
    project.link(segment, "Analyses", "00000000-0000-4000-8000-ffffffffffff")
    assert imported()[0].xpath("//word/item[1]/text()") == ["go"]
    assert "2 word(s) of its texts point at nothing" in checked(run, tmp_path / "p.fwdata")[0]["problems"][0]


@pytest.fixture
def export(tmp_path):
    root = etree.fromstring(toy.flextext(toy.sentences(20), glossed=16).encode())
    for number, element in enumerate(root.iter("interlinear-text", "phrase")):
        element.set("guid", f"00000000-0000-4000-8000-{number:012}")
    return write_xml(root, tmp_path / "a.flextext")


def test_each_note_has_a_paragraph_of_its_own_and_no_language_is_declared(run, export, tmp_path):
    run("suggest", export, "--engine", "lookup")
    notes = etree.parse(tmp_path / "a.notes.flextext")
    assert len(notes.findall(".//paragraph")) == len(notes.findall(".//phrase")) == 4 and not notes.xpath("//languages")


def test_new_senses_have_the_same_ids_each_time(run, export, tmp_path):
    before = export.read_bytes()
    for name in ("one.lift", "two.lift"):
        export.write_bytes(before)
        run("suggest", export, "--engine", "lookup")
        run("accept", export, "--all", "--lift", tmp_path / name)
    one, two = (etree.parse(tmp_path / name) for name in ("one.lift", "two.lift"))
    assert (
        one.xpath("//sense/@id") == two.xpath("//sense/@id")
        and len(set(one.xpath("//sense/@id"))) == len(one.xpath("//sense")) > 0
    )


def test_tiers_and_types_are_named_for_elan_s_export_wizard(run, tmp_path):
    source = toy.flextext(toy.sentences(20), glossed=16).replace("<morph>", '<morph type="stem">').replace("qaa", "tok")
    (tmp_path / "a.flextext").write_text(source, "utf-8")
    run("convert", tmp_path / "a.flextext", "--to", "eaf", "-o", tmp_path / "a.eaf")
    run("suggest", tmp_path / "a.eaf", "--engine", "lookup")
    root = etree.parse(tmp_path / "a.eaf")
    types = {tier.get("TIER_ID"): tier.get("LINGUISTIC_TYPE_REF") for tier in root.iter("TIER")}
    assert (types["A_morph-type"], types["A_word-review-tok"]) == ("morph-type", "igtassist-review")
    properties = {each.get("NAME"): each.text for each in root.iter("PROPERTY")}
    assert set(properties["languages"].split()) == {"tok", "en", "es"} and properties["tok"].endswith("-true")


def test_a_flag_that_the_wizard_exports_keeps_its_word_unreviewed(tmp_path):
    root = etree.fromstring(toy.flextext(toy.sentences(3)).encode())
    for word, flag in zip(root.iter("word"), ("suggested", "unsure", "ok"), strict=False):
        etree.SubElement(word, "item", type="review", lang="qaa").text = flag
    read = words(path := write_xml(root, tmp_path / "a.flextext"))
    assert [word.doubtful for word in read[:3]] == [True, True, False]
    assert igtassist.train(path, engine="lookup").glossed_words == len(read) - 2
