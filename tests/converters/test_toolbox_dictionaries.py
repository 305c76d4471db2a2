"""Toolbox and SFM dictionaries, and telling them from texts."""

import re

import pytest

from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons.markers import is_dictionary
from igtassist.converters.opening import format_of, read_lexicon
from igtassist.errors import FormatError
from tests.helpers import CORPORA, document, needs_shared

WORDS = {"wakun": "heron", "simbo": "paddle", "tereh": "smoke", "olgai": "reef"}


def each(record):
    """A record for each of the words. `|` starts a field."""
    return "".join(
        record.format(form=form, gloss=gloss, n=number).replace("|", "\n\\") + "\n"
        for number, (form, gloss) in enumerate(WORDS.items(), 1)
    )


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.db").write_bytes(text.replace("|", "\n\\").encode(encoding))
    return tmp_path / "a.db"


def senses(path, **options):
    return {(entry.marked, entry.gloss) for entry in read_lexicon(path, ReadOptions(**options)).entries}


@pytest.mark.parametrize(
    "record",
    [
        "|lx {form}|lx_xyz {form}|lx_xyz-Zxxx-x-audio {n}.wav|sn 1|ps_en noun|g_en {gloss}|d_en a thing one often sees",
        "|lx {form}|lx_Xyz {form}|sn 1|ps_Eng noun|ps_Fre nom|g_Eng {gloss}|g_Fre chose|se other{n}|cet comp.",
        "|lx |lc_xyz {form}|lx_xyz {form}|d_en {gloss} (of the coast)",
        "|hw {form}|gl {gloss}",
        "|LEM {form}|POS n|English {gloss}",
        "|w {form}|p n|g {gloss}",
        "|le {form}|ps n|ge {gloss}|who k{form}",
        "|kata {form}|ge {gloss}|de something",
        "|id 00{n}|lx {form}|ge {gloss}",
        "|ge {gloss}|lx {form}",
        "|key k{gloss}|lx {form}|ge {gloss}",
        "|eng {gloss}|lx {form}|ps n",
        "|lx {form}|mb {form}|ge {gloss}",
        "|lx {form}|ge {gloss}|tx {form}ti ba|mb {form} -ti ba|ge it -PL go|ps n -s v|ft They go.|tx ba|mb ba|ge go",
        "|lx {form}|ps n|ge {gloss}|xv {form} ba|xe It goes.|mb {form} ba|ge it go",
        "|lx {form}|ge {gloss}|xv {form} ba|ge it go|xe It goes.",
    ],
)
def test_a_dictionary_is_known_and_read(tmp_path, record):
    path = saved(tmp_path, each(record))
    assert format_of(path).lexicon
    assert senses(path) == set(WORDS.items())


@pytest.mark.parametrize(
    "record",
    [
        "|ref {n}|tx {form} ba|lx {form} ba|ge {gloss} go|ft It goes.",
        "|ref {n}|tx {form}|lx {form}|ge {gloss}|ps n",
        "|ref {n}|lx {form}|tx {form}|mb {form}|ge {gloss}|ft {gloss}",
        "|ref {n}|utt {form}|lx {form}|ge {gloss}|ft {gloss}",
        "|spr {form}|lx {form}|ge {gloss}|ft {gloss}",
        "|ref {n}|spr {form}|ge {gloss}|ps n",
        "|t {form}|p n|g {gloss}",
        "|w {form}-ti|p n-s|g {gloss}-PL",
        "|spr {form}|ge {gloss}|ps n|ft a {gloss}",
        "|spr {form} ba|ge {gloss} go|ps n v",
        "|lx {form}ti ba|mb {form}-ti ba|ge {gloss}-PL go|ft They go.",
    ],
)
def test_a_text_is_no_dictionary(tmp_path, record):
    assert format_of(saved(tmp_path, each(record))).read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("header", ["|nt A line of the preface, as long as any.\n", "A preface with no markers.\n"])
def test_a_long_header_hides_no_dictionary(tmp_path, header, encoding):
    path = saved(tmp_path, "|id Words|title Our words\n" + header * 6000 + each("|lx {form}|ge {gloss}"), encoding)
    assert format_of(path).lexicon
    assert senses(path) == set(WORDS.items())


def test_the_user_has_the_last_word(tmp_path):
    assert senses(saved(tmp_path, each("|ref {n}|tx {form}|ge {gloss}"))) == set(WORDS.items())
    path = saved(tmp_path, each("|w {form}|p n|g {gloss}"))
    assert [sentence.text for sentence in document(path, tiers=(("text", "w"),)).sentences] == list(WORDS)


@pytest.mark.parametrize("record", ["|t {form} ba ni ko|g {gloss} go to me", "|t {form} ba|g {gloss} go|l It goes."])
def test_sentences_are_refused_as_a_dictionary(tmp_path, record):
    with pytest.raises(FormatError, match="sentences"):
        senses(saved(tmp_path, each(record)))


@pytest.mark.parametrize("marker", ["se", "se_der", "se2", "sub", "cmp", "drv"])
def test_a_subentry_has_its_own_gloss(tmp_path, marker):
    path = saved(tmp_path, f"|lx simbo|ps n|ge paddle|{marker} simbolan|ph simbolã|ps n|ge rower|lx olgai|ge reef")
    assert senses(path) == {("simbo", "paddle"), ("simbolan", "rower"), ("olgai", "reef")}


def test_a_field_between_two_senses_starts_no_subentry(tmp_path):
    text = each("|lx {form}|ps n|ge {gloss}|who Ana") + "|ps v|ge strand|xv olgai ba|xe It strands.|ge founder"
    assert senses(saved(tmp_path, text)) == {*WORDS.items(), ("olgai", "strand"), ("olgai", "founder")}


@pytest.mark.parametrize("lines", ["|mb simbo -lan|ge paddle -AGT|ps n -sfx", "|mb simbo-lan|ge paddle-AGT"])
def test_the_glosses_of_a_breakdown_are_its_morphemes(tmp_path, lines):
    path = saved(tmp_path, f"|lx simbolan{lines}|ps n|ge rower")
    assert senses(path) == {("simbolan", "rower"), ("simbo", "paddle"), ("-lan", "AGT")}


def test_variants_have_their_entrys_gloss(tmp_path):
    text = "|lx wakun, wakon|va waku; wagu|ge heron|lx ni-|lx_xyz ni|g_en 1SG|lx wahun|mn wakun"
    lexicon = read_lexicon(saved(tmp_path, text + "|lx wakun ti|ct compound|mn wakun"), ReadOptions())
    assert {entry.marked for entry in lexicon.entries} == {"wakun", "wakon", "waku", "wagu", "wahun", "ni-"}
    assert (lexicon.used, lexicon.unused) == (3, ["wakun ti"])


@pytest.mark.parametrize(
    ("fields", "glosses"),
    [
        ("|de (of a fire) to smoke, to smoulder", {"smoke"}),
        ("|de [plural marker]", {"plural marker"}),
        ("|ge ?|de smoke of a cooking fire: it is thin", {"smoke of a cooking fire"}),
        ("|de smoke that rises from a fire of green wood", {"smoke that rises from a fire…"}),
        ("|sn 1|ge smoke|sn 2|de the haze that lies over the sea", {"smoke"}),
    ],
)
def test_a_definition_stands_in_for_a_gloss(tmp_path, fields, glosses):
    assert {gloss for _, gloss in senses(saved(tmp_path, "|lx tereh" + fields))} == glosses


def test_a_few_glosses_in_another_language_do_not_displace_the_definitions(tmp_path):
    path = saved(tmp_path, each("|lx {form}|d_en {gloss}") + "|g_Spa arrecife")
    assert senses(path) == set(WORDS.items())
    assert senses(path, gloss_language="es") == {("olgai", "arrecife")}


@needs_shared
@pytest.mark.parametrize("name", ["tables/nen/raw/db.sfm", "daakaka/dictionary.sfm"])
def test_real_dictionaries_give_their_entries(name):
    forms = re.findall(r"(?m)^\\lx (.*\S)", (CORPORA / name).read_text("utf-8"))
    given = {entry.marked for entry in read_lexicon(CORPORA / name, ReadOptions()).entries}
    assert format_of(CORPORA / name).lexicon
    assert sum(form in given for form in forms) > 0.9 * len(forms)


@needs_shared
@pytest.mark.parametrize("name", ["toolbox/kakabe.txt", "toolbox/hinuq-pear.txt", "daakaka/texts.sfm"])
def test_no_excerpt_of_a_real_text_is_a_dictionary(name):
    records = re.split(r"(?m)^(?=\\ref)", (CORPORA / name).read_text("utf-8", "replace"))[:200]
    assert not any(is_dictionary("".join(records[start : start + 2])) for start in range(len(records)))
