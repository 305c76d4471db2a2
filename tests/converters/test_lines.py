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


@pytest.mark.parametrize("padding", [" " * 7, ""])
def test_morphemes_keep_their_columns_over_a_line_of_categories(tmp_path, padding):
    second = (
        f"\\ref 2\n\\tx evler{padding} ev\n\\mb ***  {padding} ev\n\\ge ***  {padding} house\n\\ps ***  {padding} n\n"
    )
    path = saved(tmp_path, "\\ref 1\n\\tx evler\n\\mb ev    -ler\n\\ge house -PL\n\\ps n     -sfx\n\n" + second)
    assert igtassist.suggest(path, engine="lookup").filled == 1
    assert [m.category for word in words(path)[1:] for m in word.morphemes] == ["n", "sfx", "n"]


TWO_LANGUAGES = "\\ref 1\n\\tx evler\n\\mb ev    -ler\n\\ge house -PL\n\\gn maïson -PL\n\n\\ref 2\n\\tx evler\n"


def test_reject_finds_the_line_that_was_written_to_and_keeps_a_remark(run, tmp_path):
    path = saved(tmp_path, TWO_LANGUAGES)
    run("suggest", path, "--engine", "lookup", "--tier", "gloss=gn")
    path.write_text(path.read_text("utf-8").rstrip() + " ask again\n", "utf-8")
    run("reject", path)
    assert path.read_text("utf-8") == TWO_LANGUAGES + "\\rev ask again\n"


def test_a_remark_before_the_record_stays_too(run, tmp_path):
    path = saved(tmp_path, TWO_LANGUAGES)
    run("suggest", path, "--engine", "lookup")
    path.write_text(path.read_text("utf-8").replace(' {"igt', ' ask again {"igt'), "utf-8")
    run("reject", path)
    assert path.read_text("utf-8") == TWO_LANGUAGES + "\\rev ask again\n"


@pytest.mark.parametrize(
    ("line", "kept"),
    [("ps n     -sfx", "ev-ler"), ("p n", "ev-ler"), ("gx Haus -PL", "ev-ler"), ("nt a note", ""), ("dt 1/Jan", "")],
)
def test_reject_keeps_morphemes_that_have_been_built_on(run, tmp_path, line, kept):
    path = saved(tmp_path, TWO_LANGUAGES)
    run("suggest", path, "--engine", "lookup")
    path.write_text(path.read_text("utf-8").replace("\\rev", f"\\{line}\n\\rev"), "utf-8")
    run("reject", path)
    assert analyses(path)[1] == ("evler", kept, "") and " ".join(line.split()) in " ".join(
        path.read_text("utf-8").split()
    )


def test_check_reports_flags_that_have_lost_their_record(run, tmp_path):
    path = saved(tmp_path, TWO_LANGUAGES)
    run("suggest", path, "--engine", "lookup")
    assert "no longer match" not in run("check", path).stdout
    path.write_text(path.read_text("utf-8").replace('"words"', "words"), "utf-8")
    assert "1 flagged word(s) no longer match their record" in run("check", path).stdout


@pytest.mark.parametrize("marker", ["fn", "e", "n"])
def test_a_short_translation_is_not_taken_for_glosses(tmp_path, marker):
    text = f"\\ref 1\n\\tx evler geldi\n\\{marker} houses came\n\n\\ref 2\n\\tx kedi gitti\n\\{marker} cat went\n"
    assert not any(word.gloss for word in words(saved(tmp_path, text)))


@pytest.mark.parametrize("command", ["check", "suggest", "convert"])
def test_a_misspelled_tier_is_refused(run, tmp_path, command):
    options = ("--to", "json", "-o", tmp_path / "out") if command == "convert" else ()
    said = run(command, saved(tmp_path, TWO_LANGUAGES), "--tier", "gloss=gm", *options, status=1).stderr
    assert "gloss=gm matches no tier or marker. There are: ref, tx, mb, ge, gn." in said


def test_a_corpus_setting_may_name_a_marker_that_one_file_lacks(run, tmp_path):
    (tmp_path / "igtassist.toml").write_text('tier = ["gloss=gm"]')
    assert "1 glossed" in run("check", saved(tmp_path, TWO_LANGUAGES)).stdout


@pytest.mark.parametrize("to", ["backslash", "toolbox"])
@pytest.mark.parametrize("dash", ["--", "-", "="])
def test_a_dash_after_a_suggestion_stays_punctuation(run, tmp_path, to, dash):
    path = saved(tmp_path, f"\\t geldi ve\n\\m gel-di ve\n\\g come-PST and\n\n\\t geldi {dash} ve {dash}\n")
    run("suggest", path, "--engine", "lookup")
    run("convert", path, "--to", to, "-o", tmp_path / "b.txt")
    assert [word.suggested for word in words(tmp_path / "b.txt")] == [False, False, True, True]
    assert analyses(tmp_path / "b.txt") == [FIRST[1], ("ve", "ve", "and")] * 2


def test_a_plain_file_of_a_legacy_corpus_stays_in_its_code_page(run, tmp_path):
    (tmp_path / "b.txt").write_bytes(TWO_LANGUAGES.encode("cp1252"))
    path = saved(tmp_path, "\\ref 1\n\\tx evler\n\\gn\n")
    run("suggest", tmp_path, "--engine", "lookup", "--encoding", "cp1252", "--tier", "gloss=gn")
    assert "maïson" in path.read_text("cp1252")


@pytest.mark.parametrize(("data", "cause"), [(b"", "it is empty"), (b"\\t ev\n\\g hou\0\0", "zero bytes")])
def test_an_unreadable_file_has_its_cause_named(run, tmp_path, data, cause):
    (tmp_path / "text.txt").write_bytes(data)
    assert cause in run("check", tmp_path / "text.txt", status=1).stderr


def test_reject_does_not_pad_a_line_that_suggest_left_alone(tmp_path):
    done = "\\_sh v3.0  400  Text\n\n\\ref 1\n\\tx ka napri\n\\mb ka nap -ri\n\\ge go sit -PL\n\n"
    text = done + "\\ref 2\n\\tx ka ka\n"
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    assert igtassist.suggest(path, engine="lookup").filled == 2
    igtassist.reject(path)
    assert path.read_text("utf-8") == text


def test_a_gloss_keeps_the_full_stop_of_its_abbreviation(tmp_path):
    (path := tmp_path / "a.txt").write_text("\\t onu vur .\n\\m onu vur .\n\\g him hit.s.o. .\n", "utf-8")
    assert analyses(path)[1] == ("vur", "vur", "hit.s.o.")
