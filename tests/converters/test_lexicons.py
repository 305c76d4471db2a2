"""Each kind of dictionary, and how one is found and used."""

import pytest
from lxml import etree

import igtassist
from igtassist.converters.document import ReadOptions
from igtassist.converters.opening import read_lexicon
from tests import toy
from tests.converters.test_tables import saved
from tests.flex_projects import Project, from_toy
from tests.helpers import analyses, words, write_xml

MDF = r"""\_sh v3.0  400  MDF 4.0

\lx zuvak
\hm 1
\a zuvag
\va zubak
\ps n
\sn 1
\ge camel ; dromedary
\gn camello
\sn 2
\de hump, of any animal
\se zuvak dor
\ps n
\ge caravan

\lx -ri
\ps sfx
\ge PL

\lx wenth
\u zuvak
"""
ELAN = """<lexicon><header><language>tok</language></header><entry><lexical-unit>zuvak</lexical-unit>
<variant>zubak</variant><sense><grammatical-category>n</grammatical-category><gloss>camel</gloss></sense></entry></lexicon>"""
CORPA = """<lexicon><lexicalEntry><Lexeme typ="lem">zuvak</Lexeme><form><altForm><WForm>zubak</WForm></altForm></form>
<sense><Gloss lang="en" tierX="n">camel</Gloss></sense></lexicalEntry>
<lexicalEntry><Lexeme typ="lem">dor</Lexeme><sense/></lexicalEntry></lexicon>"""
LIFT = """<lift version="0.13">
<entry><citation><form lang="tok"><text>zuvak</text></form></citation>
  <variant><form lang="tok"><text>zubak</text></form><form lang="tok-Zxxx-x-audio"><text>a.wav</text></form></variant>
  <sense><grammatical-info value="n"/><gloss lang="en"><text>camel</text></gloss>
    <gloss lang="en"><text>dromedary</text></gloss></sense>
  <sense><grammatical-info value="n"/><definition><form lang="en"><text>hump</text></form></definition>
  </sense></entry></lift>"""


def entries(path, content, **options):
    path.write_text(content, "utf-8")
    return read_lexicon(path, ReadOptions(**options)).entries


@pytest.mark.parametrize(
    ("name", "content", "glosses"),
    [
        ("a.txt", MDF, "camel dromedary hump"),
        ("a.xml", ELAN, "camel"),
        ("a.eafl", CORPA, "camel"),
        ("a.lift", LIFT, "camel dromedary hump"),
        ("a.csv", "Headword,Variants,POS,English gloss\nzuvak,zubak,n,camel; dromedary\n", "camel dromedary"),
    ],
)
def test_senses_variants_and_categories_are_read(tmp_path, name, content, glosses):
    found = {(m.form, m.gloss, m.category) for m in entries(tmp_path / name, content) if m.citation == "zuvak"}
    assert found == {(form, gloss, "n") for form in ("zuvak", "zubak") for gloss in glosses.split()}


def test_toolbox_subentries_alternate_forms_and_further_languages(tmp_path):
    found = entries(tmp_path / "a.txt", MDF)
    assert {("zuvak dor", "caravan"), ("-ri", "PL")} <= {(m.marked, m.gloss) for m in found}
    assert {m.spelled for m in found if hasattr(m, "spelled")} == {"zuvag", "wenth"}
    assert (found[0].homograph, list(found[0].other_glosses.values())) == ("1", ["camello"])


@pytest.fixture
def text(tmp_path):
    (tmp_path / "story.txt").write_text(toy.backslash(toy.sentences(20)) + "\n\\t zuvagri\n", "utf-8")
    return tmp_path / "story.txt"


def stems():
    return list(dict.fromkeys(word[0][:2] for line in toy.sentences(20) for word in line.words))


def test_a_dictionary_in_the_folder_is_used_if_it_is_in_the_language(run, text, tmp_path):
    (tmp_path / "ours.db").write_text(MDF + "".join(f"\n\\lx {form}\n\\ge {gloss}\n" for form, gloss in stems()))
    (tmp_path / "theirs.db").write_text(
        "\\lx zuvagri\n\\ge WRONG\n" + "".join(f"\n\\lx xhrq{c}\n\\ge dog\n" for c in "abcdefghijklmnopqrst")
    )
    result = run("suggest", tmp_path)
    assert "Used the dictionary in" in result.stdout and "ours.db" in result.stdout and "theirs.db" in result.stderr
    assert analyses(text)[-1][1] == "zuvak-ri" and analyses(text)[-1][2] in ("camel-PL", "dromedary-PL", "hump-PL")


def test_a_word_list_the_other_way_round_is_noticed(run, text, tmp_path):
    path = saved(tmp_path / "a.xlsx", [*((gloss, form) for form, gloss in stems()), ("camel", "zuvag")])
    assert "other way round" in run("suggest", text, "--lexicon", path).stderr and analyses(text)[-1][2] == "camel-PL"


def test_an_engine_that_cannot_use_a_dictionary_says_so(run, text, tmp_path):
    path = saved(tmp_path / "a.csv", stems())
    assert "cannot use a dictionary" in run("suggest", text, "--lexicon", path, "--engine", "lookup").stderr


def test_a_project_s_approved_analyses_count_and_its_rejected_ones_are_never_offered(tmp_path):
    project = from_toy(toy.sentences(20), 20)
    for form, gloss in (("zuvak", "camel"), ("zuvak", "spit"), ("dorri", "caravan"), ("dor", "rope")):
        project.entry(form, [gloss])
    project.analysis("zuvak", [("zuvak", "camel")], project.no)
    project.analysis("dorri", [("dorri", "caravan")])
    (path := tmp_path / "a.txt").write_text(
        toy.backslash(toy.sentences(5), 0) + "\n\\t zuvak dorri\n\\l camel, ropes\n"
    )
    igtassist.suggest(path, train=project.save(tmp_path / "p.fwbackup"))
    assert [gloss for _, _, gloss in analyses(path)[-2:]] == ["spit", "caravan"]


def test_a_backup_unmasks_the_guesses_in_an_old_export(run, tmp_path):
    project, root = Project(), etree.fromstring(toy.flextext(toy.sentences(10), 9).encode())
    first = next(root.iter("word"))
    for morph in root.iter("morph"):
        morph.set("guid", "d7f713e8-e8cf-11d3-9764-00c04f186933")
    first.set("guid", project.wordform(first[0].text).get("guid"))
    path = write_xml(root, tmp_path / "a.flextext")
    assert "older than 9.2" in run("check", path).stderr
    sizes = [
        igtassist.train(paths, engine="lookup").glossed_words
        for paths in (path, [path, project.save(tmp_path / "p.fwbackup")])
    ]
    assert sizes == [sum(word.glossed for word in words(path)) - lost for lost in (0, 1)]
