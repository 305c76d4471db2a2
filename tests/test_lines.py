"""Backslash and Toolbox files."""

import unicodedata

import pytest

import igtassist
from igtassist import Morpheme, Sentence, Text, Word
from tests.helpers import analyses, words

PLAIN = (
    "\\t Çocuk geldi .\n\\m çocuk gel-di .\n\\g child come-PST .\n\\l The child came.\n\n\\t geldi , "
    "Çocuk\n\\g \n\\l Came.\n"
)
FIRST = [("Çocuk", "çocuk", "child"), ("geldi", "gel-di", "come-PST")]


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "a.txt"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((PLAIN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")),
        *((PLAIN.replace("\n", newline), "utf-8") for newline in ("\r\n", "\r", "\n\n", " \n  ")),
        ("My stories\n\n" + PLAIN, "utf-8"),
        (PLAIN.replace("\\t", "\\T").replace("\\g", "\\G"), "utf-8"),
        (PLAIN.replace("\n\n", "\n").rstrip(), "utf-8"),
    ],
)
def test_however_it_was_saved_it_reads_fills_and_comes_back(tmp_path, text, encoding):
    path = saved(tmp_path, text, encoding)
    assert igtassist.suggest(path, engine="lookup").filled == 2
    assert analyses(path) == FIRST + FIRST[::-1]
    igtassist.reject(path)
    assert path.read_bytes() == text.encode(encoding)


def test_the_official_scorer_finds_one_gloss_for_each_token(tmp_path):
    path = saved(tmp_path, PLAIN.replace("\\m çocuk gel-di .\n", "").replace("geldi , Çocuk", "geldi , yeni Çocuk"))
    igtassist.suggest(path, engine="lookup")
    lines = path.read_text("utf-8").splitlines()
    assert [line for line in lines if line[:2] in ("\\g", "\\m")] == [
        "\\g child come-PST .",
        "\\g come-PST , *** child",
    ]
    assert lines[-1].startswith("\\rev unsure: 1 4 {")


def test_a_legacy_code_page_must_be_named(run, tmp_path):
    path = saved(tmp_path, "\n" + PLAIN, "cp1254")
    assert "line 2" in run("suggest", path, status=1).stderr
    run("suggest", path, "--encoding", "cp1254", "--engine", "lookup")
    assert "\\m gel-di , çocuk" in path.read_text("cp1254")


def test_a_misaligned_sentence_is_reported_untouched_and_not_learned_from(run, tmp_path):
    crooked = "\\t kedi geldi bugün\n\\g cat ***\n\n"
    path = saved(tmp_path, crooked + PLAIN + "\n\\t kedi\n")
    assert "in lines that do not align" in run("suggest", path, "--engine", "lookup").stdout
    assert path.read_text("utf-8").startswith(crooked) and not words(path)[-1].statuses
    assert "(line 1) is misaligned: 3 words, but 2 on the gloss line" in run("check", path).stdout


def test_either_normal_form_matches_and_right_to_left_text_survives(tmp_path):
    path = saved(
        tmp_path,
        "\\t ʕé'1 הבית\n\\m ʕé'1 ה-בית\n\\g eye DEF-house\n\n" + unicodedata.normalize("NFD", "\\t הבית ʕé’1\n"),
    )
    igtassist.suggest(path, engine="lookup")
    assert [gloss for _, _, gloss in analyses(path)[2:]] == ["DEF-house", "eye"]
    assert analyses(path)[2][1] == "ה-בית"


@pytest.mark.parametrize(
    "bundle",
    [
        "\\tx çöçü   geldi\n\\mb çöçü   gel     -di\n\\ge small one come on -PST",
        "\\tx çöçü      geldi\n\\mb çöçü      gel     -di\n\\ge small one come on -PST",
    ],
    ids=["bytes", "characters"],
)
def test_columns_place_glosses_that_hold_spaces(tmp_path, bundle):
    bundle = bundle.replace("çöçü   g", "çöçü  g")
    assert analyses(saved(tmp_path, f"\\ref 1\n{bundle}\n")) == [
        ("çöçü", "çöçü", "small one"),
        ("geldi", "gel-di", "come on-PST"),
    ]


def test_wrapped_bundles_free_hyphens_and_failed_parses(tmp_path):
    text = (
        "\\_sh v3.0 400 Text\n\\id Story\n\n\\ref 1\n\\tx evler\n\\mb ev - ler\n\\gl house - PL\n\n\\tx geldi "
        "evler\n\\mb gel -di ev -ler\n\\gl come -PST *** -PL\n\\ft Houses\ncame.\n"
    )
    path = saved(tmp_path, text)
    [read] = igtassist.read(path)
    assert (read.title, len(read.sentences), read.sentences[0].translation()) == ("Story", 1, "Houses came.")
    assert igtassist.suggest(path, engine="lookup").filled == 1
    assert analyses(path)[2] == ("evler", "ev-ler", "house-PL")
    igtassist.reject(path)
    assert path.read_text("utf-8") == text


def test_new_toolbox_lines_align_in_bytes_under_their_words(tmp_path):
    path = saved(
        tmp_path,
        "\\ref 1\n\\tx çocuk geldi\n\\mb çocuk gel  -di\n\\ge child  come -PST\n\n\\ref 2\n\\tx çocuk   geldi\n",
    )
    igtassist.suggest(path, engine="lookup")
    assert "\\tx çocuk   geldi\n\\mb çocuk   gel  -di\n\\ge child    come -PST\n" in path.read_text("utf-8")


@pytest.mark.parametrize("to", ["backslash", "toolbox"])
def test_spaces_and_hyphens_inside_do_not_shift_the_alignment(tmp_path, to):
    first = Word("ab c", [Morpheme("a b", "brother-in-law"), Morpheme("c", "go out", lead="=")])
    igtassist.write(
        [Text(sentences=[Sentence(words=[first, Word("d", [Morpheme("d", "PL")])])])], tmp_path / "a.txt", to=to
    )
    assert analyses(tmp_path / "a.txt") == [("ab_c", "a_b=c", "brother.in.law=go_out"), ("d", "d", "PL")]


@pytest.mark.parametrize(("padding", "filled"), [(" " * 7, 1), ("", 0)])
def test_morphemes_keep_their_columns_over_a_line_of_categories(tmp_path, padding, filled):
    second = (
        f"\\ref 2\n\\tx evler{padding} ev\n\\mb ***  {padding} ev\n\\ge ***  {padding} house\n\\ps ***  {padding} n\n"
    )
    path = saved(tmp_path, "\\ref 1\n\\tx evler\n\\mb ev    -ler\n\\ge house -PL\n\\ps n     -sfx\n\n" + second)
    assert igtassist.suggest(path, engine="lookup").filled == filled
    assert words(path)[-1].morphemes[0].category == "n"
