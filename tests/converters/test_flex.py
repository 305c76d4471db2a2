"""FLExText, lexicons, project backups, and the ways into FLEx."""

import unicodedata
import zipfile
from collections import Counter

import pytest
from lxml import etree

import igtassist
from igtassist import Status
from igtassist.converters.document import ReadOptions
from igtassist.converters.opening import read_lexicon
from igtassist.igt import leipzig
from tests import helpers
from tests.helpers import CORPORA, analyses, needs_shared, schema_errors, words

LOOKUP = ("--engine", "lookup")
GLOSSED = """
<word><item type="txt" lang="qaa-x-tok">tokuka</item><morphemes>
  <morph type="stem"><item type="txt" lang="qaa-x-tok">toku</item><item type="cf" lang="qaa-x-tok">toku</item>
    <item type="hn" lang="en">2</item><item type="gls" lang="en">big dog</item><item type="gls" lang="es">perro</item>
    <item type="msa" lang="en">n</item></morph>
  <morph type="enclitic"><item type="txt" lang="qaa-x-tok">=ka</item><item type="cf" lang="qaa-x-tok">=ka</item>
    <item type="gls" lang="en">=TOP</item></morph>
</morphemes><item type="gls" lang="en">as for the dog</item></word>
<word><item type="punct" lang="qaa-x-tok">,</item></word>
<word><item type="txt" lang="qaa-x-tok"><run>a </run>
  <run>li</run></item>
  <morphemes><morph><item type="txt" lang="qaa-x-tok">a li</item>
    <item type="gls" lang="en">at.once</item></morph></morphemes></word>
"""
BARE = '<word><item type="txt" lang="qaa-x-tok">Tokuka</item></word>'
LIFT = """<lift version="0.13">
<entry id="e1" order="1"><lexical-unit><form lang="qaa-x-tok"><text>bali</text></form></lexical-unit>
  <trait name="morph-type" value="stem"/>
  <variant><form lang="qaa-x-tok"><text>bale</text></form></variant>
  <sense><grammatical-info value="Noun"/><gloss lang="en"><text>bird</text></gloss>
  <gloss lang="es"><text>ave</text></gloss></sense></entry>
<entry id="e2"><lexical-unit><form lang="qaa-x-tok"><text>ka</text></form></lexical-unit>
  <trait name="morph-type" value="enclitic"/>
  <sense><gloss lang="en"><text>TOP</text></gloss></sense></entry>
<entry id="e3"><lexical-unit><form lang="qaa-x-tok"><text>pali</text></form></lexical-unit>
  <relation type="_component-lexeme" ref="e1"/></entry>
</lift>"""


def flextext(tmp_path, *phrases, name="a.flextext", tag="phrase"):
    body = "".join(
        f'<{tag} guid="00000000-0000-4000-8000-{n:012}">{phrase}</{tag}>' for n, phrase in enumerate(phrases)
    )
    text = (
        '<interlinear-text guid="00000000-0000-4000-8000-111111111111"><paragraphs><paragraph>'
        f"<phrases>{body}</phrases></paragraph><paragraph/></paragraphs></interlinear-text>"
    )
    (tmp_path / name).write_text(f"<document>{text}</document>", "utf-8")
    return tmp_path / name


def baseline(text):
    return f'<item type="txt" lang="qaa-x-tok">{text}</item>'


@pytest.mark.parametrize(("name", "tag"), [("a.flextext", "phrase"), ("a.xml", "word")])
def test_clitics_runs_and_words_with_spaces(tmp_path, name, tag):
    path = flextext(tmp_path, f"<words>{GLOSSED}</words>", name=name, tag=tag)
    assert analyses(path) == [("tokuka", "toku=ka", "big dog=TOP"), ("a li", "a li", "at.once")]
    assert igtassist.read(path, gloss_lang="es")[0].sentences[0].words[0].morphemes[0].gloss == "perro"


def test_a_suggestion_carries_what_flex_needs_to_link_it_and_a_word_gloss(run, tmp_path):
    path = flextext(tmp_path, f"<words>{GLOSSED}</words>", f"<words>{BARE}</words>")
    assert "a.notes.flextext" in run("suggest", path, *LOOKUP).stdout
    word = etree.parse(path).findall(".//word")[-1]
    assert [child.get("analysisStatus") for child in word] == [None, "guess", "guess"] and word[
        2
    ].text == "as for the dog"
    assert [(m.get("type"), [f"{i.get('type')} {i.text}" for i in m]) for m in word.iter("morph")] == [
        ("stem", ["txt toku", "cf toku", "hn 2", "gls big dog", "gls perro", "msa n"]),
        ("enclitic", ["txt =ka", "cf =ka", "gls TOP"]),
    ]
    assert (
        etree.parse(tmp_path / "a.notes.flextext").findtext(".//item")
        == "[igtassist] Tokuka: toku=ka ‘big dog=TOP’ (unsure)"
    )
    run("reject", path)
    assert not (tmp_path / "a.notes.flextext").exists()


def test_on_the_linguists_segmentation_only_what_is_added_is_flagged(run, tmp_path):
    morphs = f'<morph>{baseline("toku")}</morph><morph>{baseline("=ka")}<item type="gls" lang="en">=TOP</item></morph>'
    path = flextext(
        tmp_path,
        f"<words>{GLOSSED}</words>",
        f'<words><word>{baseline("tokuka")}<morphemes>{morphs}</morphemes><item type="gls" lang="en">it</item></word>'
        "</words>",
    )
    run("suggest", path, *LOOKUP)
    assert etree.parse(path).xpath("//*[@analysisStatus]/text()") == ["toku", "2", "big dog", "perro", "n", "=ka"]


@pytest.mark.parametrize("holder", ["<words/>", "<words>\n</words>", ""])
def test_a_sentence_with_only_its_text_gets_words_and_loses_them_again(run, tmp_path, holder):
    path = flextext(tmp_path, f"<words>{GLOSSED}</words>", baseline("“Tokuka!”") + holder)
    before = path.read_bytes()
    run("suggest", path, *LOOKUP)
    assert etree.parse(path).xpath("//phrase[2]/words/word/item[1]/@type") == ["punct", "txt", "punct"]
    run("reject", path)
    assert path.read_bytes() == before


def test_a_guess_stays_with_our_analysis_in_the_note_until_it_is_replaced(run, tmp_path):
    guess = (
        f'<morphemes analysisStatus="guessByStatisticalAnalysis"><morph>{baseline("tokuka")}<item type="gls" '
        'lang="en">cat</item></morph></morphemes>'
    )
    path = flextext(tmp_path, f"<words>{GLOSSED}</words>", f"<words><word>{baseline('tokuka')}{guess}</word></words>")
    before = path.read_bytes()
    assert "guess for 1 word" in run("suggest", path, *LOOKUP).stdout
    assert words(path)[-1].statuses == {Status.GUESS} and "big dog=TOP’ (differs" in path.read_text("utf-8")
    noted = path.read_bytes()
    run("suggest", path, *LOOKUP)
    assert path.read_bytes() == noted
    run("suggest", path, *LOOKUP, "--replace-guesses")
    assert analyses(path)[-1][2] == "big dog=TOP"
    run("reject", path)
    assert path.read_bytes() == before


def test_suggestions_in_another_gloss_language_are_still_ours_without_the_option(run, tmp_path):
    spanish = GLOSSED.replace(">=TOP</item>", '>=TOP</item><item type="gls" lang="es">=TÓP</item>')
    path = flextext(tmp_path, f"<words>{spanish}</words>", f"<words>{BARE}</words>")
    before = path.read_bytes()
    assert "glosses in 'spa'" in run("suggest", path, *LOOKUP, "--gloss-lang", "spa").stdout
    assert analyses(path)[-1][2] == "perro=TÓP"
    run("reject", path)
    assert path.read_bytes() == before


def test_a_gloss_language_that_nothing_is_glossed_in_gets_the_names_of_the_others(run, tmp_path):
    path = flextext(tmp_path, f"<words>{GLOSSED}</words>", f"<words>{BARE}</words>")
    assert "The glosses are in: en" in run("suggest", path, *LOOKUP, "--gloss-lang", "fr", status=1).stderr


@pytest.mark.parametrize(
    ("old", "new"), [("[igtassist] ", "[igtassist] ask again "), ("}</item>", "} ask again</item>")]
)
def test_what_is_typed_into_our_note_stays(run, tmp_path, old, new):
    path = flextext(tmp_path, f"<words>{GLOSSED}</words>", f"<words>{BARE}</words>")
    run("suggest", path, *LOOKUP)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    run("reject", path)
    assert igtassist.read(path)[0].sentences[1].notes[0].startswith("ask again")
    assert not words(path)[-1].statuses


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.lift", LIFT, "utf-8"),
        ("a.csv", "bale,bird\n=ka,TOP\n", "utf-8"),
        ("a.csv", 'bale,"bird\x1b\n"\n=ka,TOP\n', "utf-8"),
        ("a.csv", "My words;\r\n;\r\nGloss;Form\r\nbird;bale\r\nTOP;'=ka\r\n", "utf-8-sig"),
        ("a.txt", "Lexeme\tPOS\tEnglish gloss\r\nbale\tn\tbird\r\n=ka\tcl\tTOP\r\n", "utf-16"),
    ],
)
def test_a_lexicon_alone_gives_suggestions(run, tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    path = flextext(tmp_path, baseline("Baleka"))
    run("suggest", path, "--lexicon", tmp_path / name)
    assert analyses(path) == [("Baleka", "bale=ka", "bird=TOP")]
    assert [m.citation for m in words(path)[0].morphemes] == (["bali", "=ka"] if name == "a.lift" else ["", ""])


def test_a_variant_has_its_main_entrys_senses(tmp_path):
    (tmp_path / "a.lift").write_text(LIFT)
    entries = read_lexicon(tmp_path / "a.lift", ReadOptions(gloss_language="es")).entries
    assert [(m.form, m.gloss, m.citation) for m in entries] == [
        ("bali", "ave", "bali"),
        ("bale", "ave", "bali"),
        ("pali", "ave", "bali"),
    ]


def unlinked(path, lift, known_forms):
    """The morphemes that FLEx's importer would not link, by its five conditions."""
    marks = {"prefix": "{}-", "suffix": "-{}", "enclitic": "={}", "proclitic": "{}=", "infix": "-{}-"}
    senses = {
        (
            marks.get(entry.xpath("string(trait[@name='morph-type']/@value)"), "{}").format(
                entry.findtext("lexical-unit/form/text").strip("-=")
            ),
            gloss,
        )
        for file in lift
        for entry in etree.parse(file).iter("entry")
        for gloss in entry.xpath("sense/gloss/text/text()")
    }
    failed, total = [], 0
    for word in etree.parse(path).iter("word"):
        analysed = word.findtext("item[@type='txt']") in known_forms or word.xpath(
            "item[@type='gls' and not(@analysisStatus)]"
        )
        for morph in word.iter("morph"):
            last, total = {item.get("type"): item.text for item in morph}, total + 1
            if (
                morph.getparent().get("analysisStatus")
                or not analysed
                or not last.get("txt")
                or (last.get("cf"), last.get("gls")) not in senses
            ):
                failed.append((last.get("txt"), last.get("gls")))
    assert total
    return failed


def test_accept_writes_a_new_text_and_the_entries_that_it_lacks(run, tmp_path):
    (tmp_path / "a.lift").write_text(LIFT)
    (tmp_path / "more.csv").write_text("seme,tree\n")
    path = flextext(tmp_path, baseline("baleka semeka"))
    run("suggest", path, "--lexicon", tmp_path / "a.lift", "--lexicon", tmp_path / "more.csv")
    assert "exists already" in run("accept", "--all", path, "--lift", tmp_path / "a.lift", status=1).stderr
    said = run("accept", "--all", path, "--lift", tmp_path / "new.lift").stdout
    assert "seme ‘tree’" in said and "a.import.flextext" in said and "new text" in said
    imported = tmp_path / "a.import.flextext"
    assert not etree.parse(imported).xpath("//interlinear-text/@guid|//phrase/@guid")
    assert unlinked(imported, [tmp_path / "a.lift"], {"baleka", "semeka"}) == [("seme", "tree")]
    assert not unlinked(imported, [tmp_path / "a.lift", tmp_path / "new.lift"], {"baleka", "semeka"})


def test_a_text_from_elan_goes_into_flex_with_its_suggestions_as_notes(run, example, tmp_path):
    path = example("eaf")
    run("suggest", path, *LOOKUP)
    (tmp_path / "a.lift").write_text(LIFT.replace("bali", "köy").replace("bird", "village"), "utf-8")
    run("convert", path, "--to", "flex-import", "--lexicon", tmp_path / "a.lift", "-o", tmp_path / "new.flextext")
    root = etree.parse(tmp_path / "new.flextext")
    assert set(root.xpath("//item[@type='cf']/text()")) == {unicodedata.normalize("NFD", "köy")}
    last = root.findall(".//phrase")[-1]
    assert last.findtext("item[@type='note']").startswith("[igtassist] Yarın:") and last.find(".//morph") is None
    assert not root.xpath("//*[@analysisStatus]|//word[morphemes and not(item[@type='gls'])]")


@needs_shared
def test_every_accepted_apalai_morpheme_in_the_lexicon_links(run, tmp_path):
    source, lift = CORPORA / "flex/apalai.flextext", CORPORA / "flex/apalai.lift"
    path = helpers.strip_flextext(source, tmp_path / "a.flextext", lambda number, _: number >= 20)
    forms = {word.form for word in words(source)}
    before = Counter(unlinked(path, [lift], forms))
    run("suggest", path, "--lexicon", lift)
    run("accept", "--all", path)
    listed = {(m.form, m.gloss) for m in read_lexicon(lift, ReadOptions()).entries}
    for file, not_ours in ((path, before), (tmp_path / "a.import.flextext", Counter())):
        failed = Counter(unlinked(file, [lift], forms)) - not_ours
        assert not [(form, gloss) for form, gloss in failed if (form.strip("-="), gloss) in listed]
    assert not schema_errors(tmp_path / "a.import.flextext")


def rt(kind, guid, owner="", **fields):
    def value(content):
        if isinstance(content, list):
            return ">" + "".join(f'<objsur guid="{link}" t="r"/>' for link in content)
        if isinstance(content, dict):
            return ">" + "".join(f'<AUni ws="{ws}">{text}</AUni>' for ws, text in content.items())
        return f">{content}" if content.startswith("<") else f' val="{content}">'

    return (
        f'<rt class="{kind}" guid="{guid}" ownerguid="{owner}">'
        + "".join(f"<{n}{value(c)}</{n}>" for n, c in fields.items())
        + "</rt>"
    )


SUFFIX = ["d7f713dd-e8cf-11d3-9764-00c04f186933"]
PROJECT = [
    rt("LangProject", "p", CurVernWss="<Uni>tok tok-fonipa</Uni>", CurAnalysisWss="<Uni>en es</Uni>"),
    rt("CmAgent", "user", Human="True", Disapproves=["no"]),
    rt("Text", "t", Name={"en": "Dogs"}, Contents=["st"]),
    rt("StText", "st", Paragraphs=["para", "new"]),
    rt(
        "StTxtPara",
        "para",
        Contents='<Str><Run ws="tok">to\u0301kuna 𐐷. </Run><Run ws="tok">tókuna tókuna</Run></Str>',
        Segments=["s1", "s2"],
    ),
    rt("StTxtPara", "new", Contents='<Str><Run ws="tok">not parsed</Run></Str>'),
    rt(
        "Segment",
        "s1",
        BeginOffset="0",
        Analyses=["g", "dot"],
        FreeTranslation='<AStr ws="en"><Run ws="en">The</Run><Run ws="en"> dogs.</Run></AStr>',
    ),
    rt(
        "Segment",
        "s2",
        BeginOffset="12",
        Analyses=["w", "bad"],
        BeginTimeOffset="<Uni>10</Uni>",
        EndTimeOffset="<Uni>900</Uni>",
    ),
    rt("PunctuationForm", "dot", Form='<Str><Run ws="tok">.</Run></Str>'),
    rt("WfiWordform", "w", Form={"tok-fonipa": "tɔkuna", "tok": "to\u0301kuna"}),
    rt("WfiAnalysis", "a", "w", MorphBundles=["b1", "b2"]),
    rt("WfiAnalysis", "bad", "w", MorphBundles=["b1"], Evaluations=["no"]),
    rt("WfiGloss", "g", "a", Form={"en": "dogs"}),
    rt("WfiMorphBundle", "b1", Morph=["variant form"], Sense=["dog"]),
    rt("WfiMorphBundle", "b2", Morph=["na"], Sense=["pl"]),
    rt("LexEntry", "e1", LexemeForm=["toku"], Senses=["dog"], HomographNumber="2"),
    rt("LexEntry", "variant", LexemeForm=["variant form"], EntryRefs=["ref"]),
    rt("LexEntryRef", "ref", "variant", ComponentLexemes=["e1"], RefType="0"),
    rt("LexEntry", "e2", LexemeForm=["na"], AlternateForms=["ne"], Senses=["pl"]),
    rt("MoStemAllomorph", "toku", "e1", Form={"tok": "toku"}),
    rt("MoStemAllomorph", "variant form", "variant", Form={"tok": "to\u0301ku"}),
    rt("MoAffixAllomorph", "na", "e2", Form={"tok": "na"}, MorphType=SUFFIX),
    rt("MoAffixAllomorph", "ne", "e2", Form={"tok": "ne"}, MorphType=SUFFIX),
    rt("LexSense", "dog", "e1", Gloss={"en": "dog", "es": "perro"}),
    rt("LexSense", "pl", "e2", Gloss={"en": "PL"}),
]


@pytest.fixture
def backup(tmp_path):
    with zipfile.ZipFile(tmp_path / "p.fwbackup", "w") as archive:
        archive.writestr("p.fwdata", f'<languageproject version="7000072">{"".join(PROJECT)}</languageproject>')
    return tmp_path / "p.fwbackup"


def test_a_backup_tells_what_a_person_chose(backup):
    [text] = igtassist.read(backup)
    first, second, third = text.sentences
    assert (text.title, first.text, first.translation()) == ("Dogs", "tókuna 𐐷.", "The dogs.")
    chosen = first.words[0]
    assert (chosen.gloss, leipzig.segmentation(chosen.morphemes), leipzig.gloss_of(chosen)) == (
        "dogs",
        "tóku-na",
        "dog-PL",
    )
    assert (chosen.morphemes[0].citation, chosen.morphemes[0].homograph) == ("toku", "2")
    assert [word.statuses for word in second.words] == [set(), {Status.GUESS}]
    assert (second.text, second.start, second.end, len(third.words)) == ("tókuna tókuna", 10, 900, 2)


def test_a_backup_is_a_teacher_and_a_lexicon(run, backup, tmp_path):
    before, path = backup.read_bytes(), tmp_path / "a.txt"
    path.write_text("\\t tókuna tokune\n", "utf-8")
    run("suggest", path, "--train", backup, "--lexicon", backup)
    assert [gloss for _, _, gloss in analyses(path)] == ["dog-PL", "dog-PL"]
    assert "one of FLEx's agents" in run("suggest", backup, status=1).stderr and backup.read_bytes() == before
    backup.write_bytes(before[:200])
    assert "damaged" in run("check", backup, status=1).stderr


@needs_shared
def test_a_real_backup_converts_with_its_analyses(run, tmp_path):
    run("convert", CORPORA / "flex/german-flextrans.fwbackup", "--to", "flextext", "-o", tmp_path / "a.flextext")
    assert ("liebe", "lieb-e", "love-1/3SG") in analyses(tmp_path / "a.flextext") and not schema_errors(
        tmp_path / "a.flextext"
    )
