"""`lexicon`: a new dictionary, and new entries in the user's own."""

import re
import shutil

import pytest
from lxml import etree

import igtassist
from igtassist.converters.document import ReadOptions
from igtassist.converters.opening import lexicon_format
from tests import toy
from tests.helpers import CORPORA, ROOT, needs_shared, write_xml
from tests.workflows.revising.test_replace import text

OWN = {
    "own.lift": """<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13"><!-- mine -->
<entry id="ev"><lexical-unit><form lang="tr"><text>ev</text></form></lexical-unit>
<sense><gloss lang="en"><text>house</text></gloss></sense></entry>
</lift>
""",
    "own.db": "\\_sh v3.0  400  MDF 4.0\n\n\\lx ev\n\\ps n\n\\ge house\n\\dt 01/Jan/2020",
    "elan.xml": """<?xml version="1.0" encoding="UTF-8"?>
<lexicon xmlns="https://www.mpi.nl/tools/elan/lexicon" schemaVersion="1.0">
    <header><name>mine</name><language>tur</language></header>
    <entry id="e_1"><lexical-unit>ev</lexical-unit><sense id="s_1"><gloss>house</gloss></sense></entry>
</lexicon>
""",
    "own.eafl": """<?xml version="1.0" encoding="UTF-8"?>
<lexicon>
<lexicalEntry id="7" dt="01/Jan/2020"><Lexeme typ="lem">ev</Lexeme><form/>
<sense><Gloss lang="en" tierX="N">house</Gloss></sense></lexicalEntry>
</lexicon>
""",
}
SENSES = {("ev", "house"), ("-ler", "PL"), ("-lar", "PL"), ("kız", "girl"), ("yüz", "face"), ("yüz", "a<b&c")}


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    path = text(
        folder,
        ("Evler kızlar evler", "Ev-ler kız-lar ev-ler", "house-PL girl-PL house-PL"),
        ("yüz yüz 1950 ev", "yüz yüz 1950 ev", "face a<b&c 1950 house"),
    )
    path.write_text(path.read_text("utf-8") + "\\t kedi\n", "utf-8")
    (words := tmp_path / "words.csv").write_text("form,gloss\nkedi,cat\n", "utf-8")
    assert igtassist.suggest(path, lexicon=words).files[0].filled
    return folder


def senses(path):
    [lexicon] = lexicon_format(path).lexicon_reader(path.read_bytes(), ReadOptions())
    return {(entry.marked, entry.gloss) for entry in lexicon.entries}


def assert_valid(path):
    etree.RelaxNG(etree.parse(ROOT / "tests/data/lift-entries.rng")).assertValid(lift := etree.parse(path))
    ids = lift.xpath("//@id | //@guid")
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("suffix", [".lift", ".sfm", ".xlsx", ".csv"])
def test_a_new_dictionary_has_what_people_have_confirmed(run, corpus, tmp_path, suffix):
    path = tmp_path / f"new{suffix}"
    assert "wrote 4 entries with 5 senses" in run("lexicon", corpus, "-o", path).stdout
    assert senses(path) == SENSES
    assert "exists already" in run("lexicon", corpus, "-o", path, status=1).stderr


def test_an_entry_has_its_allomorphs_category_count_and_an_example(tmp_path):
    lines = toy.sentences(30)
    (path := tmp_path / "a.flextext").write_text(toy.flextext(lines), "utf-8")
    igtassist.lexicon(path, tmp_path / "new.lift")
    assert_valid(tmp_path / "new.lift")
    [entry] = etree.parse(tmp_path / "new.lift").xpath("entry[lexical-unit/form[@lang='qaa']/text='be']")
    assert entry.xpath("trait/@value | sense/grammatical-info/@value") == ["suffix", "sfx"]
    assert entry.xpath("sense/gloss/@lang") == ["en", "es"] and entry.findtext("sense/note/form/text").startswith("30 ")
    assert tuple(entry.xpath("sense/example//text/text()")) in {(line.text, line.english) for line in lines}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", OWN)
def test_only_what_is_missing_is_appended_and_every_other_byte_stays(run, corpus, tmp_path, name, newline):
    path, data = tmp_path / name, OWN[name].replace("\n", newline).encode("utf-8-sig")
    path.write_bytes(data)
    assert "kız: girl" in run("lexicon", corpus, "--add-to", path, "--dry-run").stdout and path.read_bytes() == data
    assert "added 3 entries" in run("lexicon", corpus, "--add-to", path).stdout
    grown, end = path.read_bytes(), data.rfind(b"</l") if b"</l" in data else len(data)
    assert senses(path) == SENSES and grown.startswith(data[:end].rstrip()) and grown.endswith(data[end:])
    assert set(re.findall(rb"\r?\n", grown)) == {newline.encode()}
    assert "nothing to add" in run("lexicon", corpus, "--add-to", path).stdout and path.read_bytes() == grown
    run("undo", path)
    assert path.read_bytes() == data


def test_appended_entries_are_those_that_the_texts_name(tmp_path):
    lines = toy.sentences(30)
    content = toy.flextext(lines).replace(">dog<", ">dog; hound<")
    for suffix, number in (("-ri", 1), ("-go", 2)):
        entry = f'</item><item type="cf" lang="qaa">-a</item><item type="hn" lang="qaa">{number}</item>'
        content = content.replace(f"{suffix}</item>", suffix + entry)
    (texts := tmp_path / "a.flextext").write_text(content, "utf-8")
    (path := tmp_path / "own.db").write_text(OWN["own.db"], "utf-8")
    report = igtassist.lexicon(texts, add_to=path)
    named = [(e.homograph, e.senses[0].gloss, e.allomorphs[0][0]) for e in report.entries if e.form == "-a"]
    assert named == [("1", "PL", "-ri"), ("2", "LOC", "-go")] and not report.left_out
    assert "\\ge dog; hound" in path.read_text("utf-8") and not igtassist.lexicon(texts, add_to=path).entries


def test_an_entry_with_a_renamed_label_is_not_added_again(run, corpus, tmp_path):
    run("lexicon", corpus, "-o", path := tmp_path / "new.lift")
    run("replace", corpus, "--label", "PL", "PLUR")
    assert not igtassist.lexicon(corpus, add_to=path).entries


def test_a_dictionary_that_cannot_take_entries_is_left_alone(run, corpus, tmp_path):
    assert "can only be added to" in run("lexicon", corpus, "--add-to", tmp_path / "words.csv", status=1).stderr
    (path := tmp_path / "old.db").write_bytes(data := (OWN["own.db"] + "\n\n\\lx gül\n\\ge rose\n").encode("cp1252"))
    assert "cannot hold “ı”" in run("lexicon", corpus, "--add-to", path, "--encoding", "cp1252", status=1).stderr
    assert path.read_bytes() == data


@needs_shared
def test_daakakas_dictionary_gets_back_the_removed_entries_that_its_texts_use(tmp_path):
    texts = CORPORA / "daakaka/texts.sfm"
    records = re.split(r"(?m)^(?=\\lx )", (CORPORA / "daakaka/dictionary.sfm").read_text("utf-8"))
    path = tmp_path / "dictionary.sfm"
    path.write_text("".join(record for number, record in enumerate(records) if number % 5), "utf-8")

    def pairs(records):
        def values(marker, record):
            return [value.strip().strip("-=").lower() for value in re.findall(rf"(?m)^\\(?:{marker}) (.+)", record)]

        return {(form, gloss) for r in records for form in values("lx|va", r) for gloss in values("ge", r)}

    used = set()
    for morphs, glosses in re.findall(r"(?m)^\\mb (.*)\n\\gl (.*)", texts.read_text("utf-8")):
        morphs, glosses = (re.findall(r"[^\s=-]+", line.lower()) for line in (morphs, glosses))
        used.update(zip(morphs, glosses, strict=True) if len(morphs) == len(glosses) else ())
    wanted = pairs(records[::5]) & used

    copy = shutil.copyfile(texts, tmp_path / texts.name)
    igtassist.lexicon(copy, add_to=path)
    grown = path.read_bytes()
    assert len(wanted) > 100 and not wanted - pairs(re.split(r"(?m)^(?=\\lx )", grown.decode()))
    assert not igtassist.lexicon(copy, add_to=path).entries and path.read_bytes() == grown


@needs_shared
@pytest.mark.parametrize("name", ["flex/kalamang.flextext", "flex/apalai.flextext", "daakaka/texts.sfm"])
def test_the_lift_of_a_real_corpus_is_valid_and_has_all_of_it(tmp_path, name):
    path = tmp_path / "new.lift"
    assert len(igtassist.lexicon(CORPORA / name, path).entries) > 100
    assert_valid(path)
    assert not igtassist.lexicon(CORPORA / name, add_to=path).entries


@needs_shared
def test_a_real_lift_file_grows_by_what_its_texts_have(tmp_path):
    path = shutil.copyfile(CORPORA / "flex/apalai.lift", tmp_path / "apalai.lift")
    root = etree.parse(path).getroot()
    for entry in root.findall("entry")[::5]:
        root.remove(entry)
    before, data = senses(write_xml(root, path)), path.read_bytes()
    report = igtassist.lexicon(CORPORA / "flex/apalai.flextext", add_to=path)
    ids = etree.parse(path).xpath("entry/@guid | entry/sense/@id")
    assert report.entries and senses(path) > before and len(ids) == len(set(ids))
    assert path.read_bytes().startswith(data[: data.rindex(b"</entry>")])
