"""Punctuation on an analysis, morphs that share a cell, and lines that are out of step though their counts agree."""

from html import escape

import pytest

import igtassist
from igtassist import Morpheme, Status
from igtassist.converters.notation import Notation
from igtassist.converters.tables.examples import sentence_of, with_cut_text
from igtassist.igt.orthography import Orthography
from tests.helpers import analyses, checked, eaf, tier_values, words


def saved(tmp_path, content, name="a.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def morphs(word):
    return [(morpheme.marked, morpheme.gloss) for morpheme in word.morphemes]


def toolbox(rows):
    """Records with exact columns. A row is its words, each a form and the cells of its morphs and of its glosses."""
    records = []
    for number, row in enumerate(rows, 1):
        lines = dict.fromkeys(("tx", "mb", "ge"), "")
        for form, *cells in row:
            lines["tx"] += form.ljust(16 * max(len(cells), 1))
            lines["mb"] += "".join(morph.ljust(16) for morph, _ in cells)
            lines["ge"] += "".join(gloss.ljust(16) for _, gloss in cells)
        filled = (f"\\{marker} {line.rstrip()}\n" for marker, line in lines.items() if line.strip())
        records.append(f"\\ref {number}\n{''.join(filled)}")
    return "\n".join(records).encode()


def elan(rows):
    spoken = [word for row in rows for word in row]
    return eaf(
        [
            ("tx", None, "top", [" ".join(word[0] for word in row) for row in rows]),
            ("wd", "tx", "sub", [[word[0] for word in row] for row in rows]),
            ("mb", "wd", "sub", [[escape(morph) for morph, _ in word[1:]] for word in spoken]),
            ("ge", "mb", "as", [escape(gloss) for word in spoken for _, gloss in word[1:]]),
        ]
    )


IN_CELLS = pytest.mark.parametrize(("layout", "name"), [(toolbox, "a.txt"), (elan, "a.eaf")])
HOUSES = ("evler,", ("ev", "house"), ("-ler,", "-PL"))
CAME = ("geldi.", ("gel", "come"), ("-di.", "-PST."))
WENT = ("ogitti", ("o=git", "3SG=go"), ("-ti", "-PST"))
WROTE = ("yumazdi", ("y<um>az", "write<AV>"), ("-di", "-PST"))
GLOSSED = [[HOUSES, CAME], [WENT, CAME], [WROTE, HOUSES, WENT]]

PUNCTUATED = {
    "a.txt": "\\t “Evler, geldi.”\n\\m “ev-ler, gel-di.”\n\\g house-PL, come-PST\n",
    "columns.txt": toolbox([[HOUSES, CAME]]),
    "own-column.txt": toolbox([[HOUSES, ("geldi.", ("gel", "come"), ("-di", "-PST"), (".", "***"))]]),
    "tiers.eaf": elan([[HOUSES, CAME]]),
    "lines.eaf": eaf(
        [
            ("tx", None, "top", ["evler, geldi!"]),
            ("mb", "tx", "as", ["ev-ler, gel-di!"]),
            ("ge", "tx", "as", ["house-PL come-PST!"]),
        ]
    ),
    "a.csv": 'Text,Morphemes,Gloss\n"[Evler], geldi?","[ev-ler] , gel-di?",[house-PL] come-PST ?\n',
    "tabs.csv": 'Text,Morphemes,Gloss\n"Evler geldi。","ev-ler\tgel-di。","house-PL\tcome-PST"\n',
    "paper.txt": "(1) «Ev-ler, gel-di!»\n    house-PL come-PST\n    ‘The houses came.’\n",
}


@pytest.mark.parametrize("name", PUNCTUATED)
def test_repeated_punctuation_is_no_part_of_a_morph(tmp_path, name):
    found = analyses(saved(tmp_path, PUNCTUATED[name], name))
    assert [(cut.lower(), gloss) for _, cut, gloss in found] == [("ev-ler", "house-PL"), ("gel-di", "come-PST")]


def test_punctuation_is_no_part_of_the_gloss_of_a_whole_word(tmp_path):
    path = saved(tmp_path, "\\t evler, geldi!\n\\g house-PL, come-PST!\n")
    assert [word.gloss for word in words(path)] == ["house-PL", "come-PST"]


@pytest.mark.parametrize("as_table", [False, True])
def test_marks_that_are_letters_or_belong_to_the_analysis_stay(tmp_path, as_table):
    rows = [
        ("ana? ma?a ta:", "ana? ma?a ta:", "child eye go"),
        ("!ui su(a) ana? ka'", "!ui su(a) ana? ka'", "man corn child eat"),
        ("ji su(a) he!", "(ji) su(a) he", "from corn(M) hey!"),
    ]
    if as_table:
        path = saved(tmp_path, "Text,Morphemes,Gloss\n" + "".join(",".join(row) + "\n" for row in rows[:2]), "a.csv")
    else:
        path = saved(tmp_path, "\n".join("\\t {}\n\\m {}\n\\g {}\n".format(*row) for row in rows))
    wanted = [word for row in rows[: 3 - as_table] for word in zip(*map(str.split, row), strict=True)]
    assert analyses(path) == wanted


@IN_CELLS
def test_joined_morphs_and_infixes_are_morphemes_of_their_own(tmp_path, layout, name):
    wrote, _, went = words(saved(tmp_path, layout(GLOSSED), name))[-3:]
    assert morphs(went) == [("o=", "3SG"), ("git", "go"), ("-ti", "PST")]
    assert morphs(wrote) == [("yaz", "write"), ("-um-", "AV"), ("-di", "PST")]


@IN_CELLS
def test_a_cell_whose_gloss_is_not_cut_alike_is_one_morpheme(tmp_path, layout, name):
    rows = [*GLOSSED, [("toktok", ("tok-tok", "talk")), ("abi", ("abi", "brother-in-law")), CAME]]
    path = saved(tmp_path, layout([*rows, [CAME, ("toktok", ("tok-tok", ""))]]), name)
    igtassist.suggest(path, engine="lookup")
    found = [morphs(word) for word in words(path) if word.form in ("toktok", "abi")]
    assert found == [[("tok-tok", "talk")], [("abi", "brother-in-law")], [("tok-tok", "talk")]]


@pytest.mark.parametrize("brackets", ["‹›", "⟨⟩", "<>"])
def test_an_infix_is_suggested_in_the_file_s_own_brackets(tmp_path, brackets):
    analysis = "\\m ma-{0}um{1}az-di\n\\g NEG-{0}AV{1}write-PST\n".format(*brackets)
    path = saved(tmp_path, before := f"\\t maumazdi\n{analysis}\n\\t maumazdi\n")
    assert [gloss for _, gloss in morphs(words(path)[0])] == ["NEG", "write", "AV", "PST"]
    igtassist.suggest(path, engine="lookup")
    assert path.read_text("utf-8").count(analysis) == 2
    igtassist.reject(path)
    assert path.read_text("utf-8") == before


def unglossed(word):
    return (word[0], *((morph, "") for morph, _ in word[1:]))


@IN_CELLS
@pytest.mark.parametrize("settle", ["accept", "reject"])
def test_such_cells_are_filled_and_settled_as_they_stand(tmp_path, layout, name, settle):
    open_rows = [[unglossed(WENT), unglossed(WROTE), unglossed(HOUSES)], [("geldi",), ("evler",), ("yumazdi",)]]
    path = saved(tmp_path, before := layout(GLOSSED + open_rows), name)
    assert igtassist.suggest(path, engine="lookup").filled == 6
    filled = analyses(path)
    assert [row[1:] for row in filled[-6:]] == [
        ("o=git-ti", "3SG=go-PST"),
        ("y<um>az-di", "<AV>write-PST"),
        ("ev-ler", "house-PL"),
        ("gel-di", "come-PST"),
        ("ev-ler", "house-PL"),
        ("y<um>az-di", "<AV>write-PST"),
    ]
    assert all(word.suggested for word in words(path)[-6:])
    assert path.read_bytes().count(b"-ler,") == before.count(b"-ler,")
    getattr(igtassist, settle)(path)
    if settle == "reject":
        assert path.read_bytes() == before
    else:
        assert analyses(path) == filled and all(word.analysed for word in words(path))


@IN_CELLS
def test_a_correction_keeps_the_cell_and_its_punctuation_and_can_be_undone(tmp_path, run, layout, name):
    path = saved(tmp_path, before := layout(GLOSSED), name)
    texts = igtassist.read(path)
    went, came = texts[0].sentences[1].words
    went.morphemes[1].gloss = "leave"
    came.morphemes = [Morpheme("ge", "come"), Morpheme("ldi", "PRF", lead="-")]
    assert igtassist.correct(path, texts).corrected == 2
    assert all(cell in path.read_bytes() for cell in (b"3SG=leave", b"-ldi.", b"PRF."))
    assert analyses(path)[2:4] == [("ogitti", "o=git-ti", "3SG=leave-PST"), ("geldi.", "ge-ldi", "come-PRF")]
    run("undo", path)
    assert path.read_bytes() == before


def test_what_would_be_read_otherwise_is_refused_with_its_reason(tmp_path):
    path = saved(tmp_path, before := toolbox(GLOSSED))
    texts = igtassist.read(path)
    texts[0].sentences[0].words[1].morphemes[1].form = "ti."
    [refusal] = igtassist.correct(path, texts).refused
    assert "would give it back as “gel-ti”" in refusal.reason and path.read_bytes() == before


@IN_CELLS
def test_suggestions_from_before_cells_were_taken_apart_are_still_ours(tmp_path, monkeypatch, layout, name):
    path = saved(tmp_path, before := layout([*GLOSSED, [unglossed(WENT), ("geldi",), ("evler",)]]), name)
    with monkeypatch.context() as earlier:
        earlier.setattr(Notation, "read", lambda _, words, index: words[index])
        igtassist.suggest(path, engine="lookup")
    assert path.read_bytes().count(b"-di.") == before.count(b"-di.") + 1
    assert all(Status.SUGGESTED in word.statuses for word in words(path)[-3:])
    igtassist.reject(path)
    assert path.read_bytes() == before


def test_further_lines_are_cut_with_their_cell(tmp_path):
    tiers = [
        ("tx", None, "top", ["ogitti duru"]),
        ("wd", "tx", "sub", [["ogitti", "duru"]]),
        ("mb", "wd", "sub", [["o=git", "-ti"], ["du-ru"]]),
        ("ge", "mb", "as", ["3SG=go", "PST", "RED-stay"]),
        ("ps", "mb", "as", ["pro=v", "sfx", "v"]),
    ]
    path = saved(tmp_path, eaf(tiers), "a.eaf")
    texts = igtassist.read(path)
    ogit, duru = texts[0].sentences[0].words
    assert [m.category for m in (*ogit.morphemes, *duru.morphemes)] == ["pro", "v", "sfx", "", "v"]
    ogit.morphemes[1].category = "vi"
    igtassist.correct(path, texts)
    assert tier_values(path, "ps") == ["pro=vi", "sfx", "v"]


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize(
    ("text", "cut", "forms"),
    [
        ("Evler=de geldi.", "ev-ler de gel-di", ["evler", "de", "geldi", "."]),
        ("Evler, de geldi", "ev-ler=de gel-di", ["evlerde", "geldi"]),
        ("Evlerde gel di", "ev-ler de gel-di", ["evler", "de", "geldi"]),
        ("Дома пришли.", "dom-a prish-li", ["Дома", "пришли", "."]),
    ],
)
def test_each_analysis_stays_with_its_own_word(separator, text, cut, forms):
    lines = {"morph": cut.replace(" ", separator), "gloss": cut.upper().replace(" ", separator)}
    sentence = sentence_of(text, lines, Orthography())
    assert not sentence.problem and [word.form for word in sentence.words] == forms
    assert all(word.is_word == word.analysed for word in sentence.words)


def test_a_single_analysed_word_may_have_a_space_in_its_gloss():
    [word] = sentence_of("Gitti", {"morph": "git-ti", "gloss": "go away-PST"}, Orthography()).words
    assert morphs(word) == [("git", "go away"), ("-ti", "PST")]


def test_a_cut_first_line_gives_words_without_their_infixes_brackets():
    sentence = with_cut_text("<um>alis y‹in›az-di.", "<AV>leave write‹PV›-PST", Orthography())
    assert [word.form for word in sentence.words] == ["umalis", "yinazdi", "."]


def test_the_report_counts_words_and_not_marks():
    assert with_cut_text("ev-ler, gel-di .", "house- PL come-PST", Orthography()).problem == (
        "2 words, but 3 on the gloss line"
    )
    assert sentence_of("evlerde geldi.", {"gloss": "houses too came"}, Orthography()).problem == (
        "2 words, but 3 on the gloss line"
    )


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ("\\t evlerde , geldi\n\\g houses too came", "“too” stands under the punctuation mark “,”"),
        ("\\t evlerde kedi ler\n\\m ev-ler de kedi-ler\n\\g house-PL too cat-PL", "“de” stands under “kedi”"),
    ],
)
def test_lines_that_agree_only_in_their_counts_are_reported(tmp_path, run, lines, problem):
    path = saved(tmp_path, f"{PUNCTUATED['a.txt']}\n{lines}\n")
    assert problem in str(checked(run, path)[0]["problems"])


def test_a_gloss_that_a_corpus_keeps_for_its_punctuation_is_no_problem(tmp_path):
    path = saved(tmp_path, "\\t evler , geldi .\n\\g houses PUNCT came PUNCT\n")
    assert not igtassist.read(path)[0].sentences[0].problem
