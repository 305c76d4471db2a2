"""The roles of a table's columns, by content as well as by heading, and ELAN's tab-delimited export."""

import json

import pytest

import igtassist
from tests.converters.test_tables import LINES, RIGHT, SHAPES, by_sentence, saved
from tests.helpers import analyses, checked

ENGLISH = [line.english for line in LINES]
ROWS = [list(by_sentence(line)) for line in LINES]


def translations(path):
    return [sentence.translation() for sentence in igtassist.read(path)[0].sentences]


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
@pytest.mark.parametrize("headings", [[], [["Kolom", "Bagian", "Isi", "Makna", "Lain"]]], ids=["none", "unknown"])
@pytest.mark.parametrize(
    "shape", ["sentences", "a text that is cut", "morphemes", "morphemes, with nothing repeated", "words"]
)
def test_columns_are_known_by_their_content(tmp_path, shape, headings, order):
    body = SHAPES[shape][1:]
    rows = [row[: len(body[0])] for row in headings] + body
    path = saved(tmp_path / "a.csv", [row[::order] for row in rows])
    assert (analyses(path), translations(path)) == (RIGHT, ENGLISH)


@pytest.mark.parametrize("heading", ["Analysed text", "Text (segmented)", "Phrase"])
def test_a_cut_column_is_the_morphemes_under_any_heading(tmp_path, heading):
    assert analyses(saved(tmp_path / "a.csv", [["Text", heading, "Gloss", "Translation"], *ROWS])) == RIGHT


def test_tier_names_a_column_by_its_heading_or_its_letter(run, tmp_path):
    rows = [[*row, line.spanish] for row, line in zip(ROWS, LINES, strict=True)]
    headed = saved(tmp_path / "a.csv", [["Text", "Morphemes", "Gloss", "Translation", "Notes"], *rows])
    [read] = checked(run, headed, "--tier", "translation=notes", "--tier", "ignore=Translation")
    assert (read["roles"]["translation"], read["unread"]) == (["Notes"], ["Translation"])
    [read] = checked(run, saved(tmp_path / "b.csv", rows), "--tier", "ignore=D")
    assert read["roles"]["translation"] == ["E"]
    assert "matches no" in run("check", headed, "--tier", "text=Speech", status=1).stderr


def test_the_ids_of_a_sentence_s_words_do_not_make_a_row_a_word(tmp_path):
    rows = [[*row, " ".join(f"w{len(form)}" for form in line.forms)] for row, line in zip(ROWS, LINES, strict=True)]
    assert analyses(saved(tmp_path / "a.csv", [["Text", "Morphemes", "Gloss", "English", "Word ID"], *rows])) == RIGHT


def test_a_column_of_sources_is_no_line_of_citation_forms(tmp_path):
    rows = [[*row, " ".join(["Notebook"] * len(line.forms))] for row, line in zip(ROWS, LINES, strict=True)]
    path = saved(tmp_path / "a.csv", [["Text", "Morphemes", "Gloss", "Translation", "Citation"], *rows])
    assert not any(m.citation for s in igtassist.read(path)[0].sentences for w in s.words for m in w.morphemes)


def test_a_table_that_only_looks_like_a_text_is_read_when_named_and_not_from_a_folder(run, example, tmp_path):
    beside = example("eaf")
    path = saved(tmp_path / "list.csv", [[line.text] for line in LINES])
    assert checked(run, path)[0]["sentences"] == len(LINES)
    assert [file["path"] for file in checked(run, tmp_path)] == [str(beside)]


def test_a_table_of_something_else_is_refused(run, tmp_path):
    about = (
        [f"story{n}.eaf", f"tx@{line.forms[0]}", f"ge@{line.forms[0]}", "free to use"] for n, line in enumerate(LINES)
    )
    rows = [["Recording", "text_tier", "gloss_tier", "Terms"], *about]
    assert (
        "none of its columns was found to hold a text" in run("check", saved(tmp_path / "a.csv", rows), status=1).stderr
    )


def annotations(in_tokens):
    """Each as its tier, speaker, start, end and value."""
    found = {}
    for number, line in enumerate(LINES):
        speaker, start = "AB"[number % 2], 5000 * number
        tiers = {"tx": line.text, "ft": line.english}
        if not in_tokens:
            tiers |= dict(zip(("mb", "ge"), by_sentence(line)[1:3], strict=True))
        spans = [(tier, start, start + 600 * len(line.words), value) for tier, value in tiers.items()]
        for index, word in enumerate(line.words if in_tokens else ()):
            first, step = start + 600 * index, 600 // len(word)
            spans.append(("wd", first, first + 600, line.forms[index]))
            for place, morph in enumerate(word):
                times = (first + step * place, first + step * (place + 1))
                spans += [("mb", *times, morph.form), ("ge", *times, morph.gloss)]
        for tier, *rest in spans:
            found.setdefault(f"{tier}@{speaker}", []).append((f"{tier}@{speaker}", speaker, *rest))
    return [annotation for own in found.values() for annotation in own]


def clock(time):
    return f"00:{time // 60000:02}:{time % 60000 / 1000:06.3f}"


def row_for_each_annotation(spans):
    return [
        [tier, who, clock(a), a / 1000, clock(b), b / 1000, clock(b - a), value] for tier, who, a, b, value in spans
    ]


def column_for_each_tier(spans):
    tiers, rows = list(dict.fromkeys(span[0] for span in spans)), {}
    for tier, _, start, end, value in spans:
        rows.setdefault((start, end), {})[tier] = value
    body = [[*times, *(cells.get(tier, "") for tier in tiers)] for times, cells in sorted(rows.items())]
    return [["#file:///talk.wav -- offset: 0"], [], ["Temps de départ - msec", "Temps de fin - msec", *tiers], *body]


@pytest.mark.parametrize("in_tokens", [False, True], ids=["whole lines", "words and morphs"])
@pytest.mark.parametrize("layout", [row_for_each_annotation, column_for_each_tier])
def test_elan_s_tab_delimited_export(tmp_path, layout, in_tokens):
    path = saved(tmp_path / "a.txt", layout(annotations(in_tokens)), "\t")
    assert (analyses(path), translations(path)) == (RIGHT, ENGLISH)
    second = igtassist.read(path)[0].sentences[1]
    assert (second.speaker, second.start, second.end) == ("B", 5000, 5000 + 600 * len(LINES[1].words))


def test_an_export_may_be_sorted_by_time(tmp_path):
    spans = sorted(annotations(False), key=lambda span: span[2])
    assert analyses(saved(tmp_path / "a.txt", row_for_each_annotation(spans), "\t")) == RIGHT


def test_an_export_without_times_is_refused_with_that_cause(run, tmp_path):
    path = saved(tmp_path / "a.txt", [[tier, who, value] for tier, who, _, _, value in annotations(False)], "\t")
    assert "begin and end times" in run("check", path, status=1).stderr


@pytest.mark.parametrize("separator", "\t;,")
def test_a_spreadsheet_saved_as_text_is_a_table(tmp_path, separator):
    assert analyses(saved(tmp_path / "a.txt", SHAPES["sentences"], separator, "utf-16")) == RIGHT


@pytest.mark.parametrize("gap", [[], [[]]], ids=["right above", "set off"])
def test_a_title_above_a_table_with_no_headings_is_no_sentence(tmp_path, gap):
    path = saved(tmp_path / "a.csv", [["The garden"], *gap, *ROWS])
    assert (igtassist.read(path)[0].title, analyses(path)) == ("The garden", RIGHT)


def spoken(*tiers):
    """Annotations on tiers with no participant, which take turns. Each tier may have a translation."""
    spans = []
    for turn, (tier, translation) in enumerate(tiers):
        own = [(5000 * n, 5000 * n + 2000, line) for n, line in enumerate(LINES) if n % len(tiers) == turn]
        spans += [(tier, "", start, end, line.text) for start, end, line in own]
        spans += [(translation, "", start, end, line.english) for start, end, line in own if translation]
    return spans


@pytest.mark.parametrize("layout", [row_for_each_annotation, column_for_each_tier])
def test_tiers_that_are_named_after_their_speakers(tmp_path, layout):
    path = saved(tmp_path / "a.txt", layout(spoken(("Ana", "Ana-trans"), ("Bo", "Bo-trans"))), "\t")
    found = [(s.speaker, s.text, s.translation()) for s in igtassist.read(path)[0].sentences]
    assert found == [(("Ana", "Bo")[n % 2], line.text, line.english) for n, line in enumerate(LINES)]


def test_a_long_note_does_not_give_the_sentences_its_times(tmp_path):
    note = ("notes", "", 0, 90_000, "they sit outside " * 40)
    path = saved(tmp_path / "a.txt", row_for_each_annotation([*spoken(("tx", "ft")), note]), "\t")
    found = [(s.start, s.end) for s in igtassist.read(path)[0].sentences if s.text]
    assert found == [(5000 * n, 5000 * n + 2000) for n in range(len(LINES))]


def test_page_and_line_numbers_are_no_times(tmp_path):
    path = saved(tmp_path / "a.csv", [["story", 1 + n // 6, 1 + n, line.text] for n, line in enumerate(LINES)])
    assert [sentence.text for sentence in igtassist.read(path)[0].sentences] == [line.text for line in LINES]


def test_a_role_that_is_given_twice_is_a_problem(run, tmp_path):
    path = saved(tmp_path / "a.csv", [["One", "Two"], *([line.text, line.english] for line in LINES)])
    [read] = checked(run, path, "--tier", "text=One", "--tier", "text=Two")
    assert any("Two was given the role text" in problem for problem in read["problems"])


@pytest.mark.parametrize(
    ("first", "is_headings"),
    [
        (["Énoncé tel quel", "En clair"], True),
        (["quelle", "ziel"], True),
        ([" ".join(LINES[1].forms[:2]), "The fish"], False),
    ],
)
def test_a_short_first_row_is_headings_unless_its_words_recur(tmp_path, first, is_headings):
    path = saved(tmp_path / "a.csv", [first, *([line.text, line.english] for line in LINES)])
    assert len(igtassist.read(path)[0].sentences) == len(LINES) + (not is_headings)


def test_r_s_empty_cells_are_empty(tmp_path):
    rows = [["Text", "Morphemes", "Gloss", "Translation"], *ROWS, [ROWS[0][0], "NA", "NA", "NA"]]
    last = igtassist.read(saved(tmp_path / "a.csv", rows))[0].sentences[-1]
    assert [word.form for word in last.words if word.is_word] == LINES[0].forms
    assert not last.translations and not any(word.glossed for word in last.words)


def test_affixes_that_are_written_apart_stay_in_their_word(tmp_path):
    rows = [[text, morphs.replace("-", " -"), glosses.replace("-", " -")] for text, morphs, glosses, _ in ROWS]
    assert analyses(saved(tmp_path / "a.csv", [["Text", "Morphemes", "Gloss"], *rows])) == RIGHT


def test_words_across_the_columns_are_refused_with_a_remedy_that_works(run, tmp_path):
    rows = []
    for number in range(40):
        both = (LINES[number % 12], LINES[number % 5])[: 1 + number % 2]
        rows += [[token for line in both for token in line.hyphenated(name)] for name in ("form", "gloss")]
        rows += [[f"‘{both[0].english}’"], []]
    assert "tab-delimited text" in run("check", saved(tmp_path / "a.csv", rows), status=1).stderr
    [read] = checked(run, saved(tmp_path / "a.txt", rows, "\t"))
    assert read["sentences"] == 40 and read["glossed"] == read["words"]


def test_a_word_list_in_phonetic_spelling_is_a_dictionary(run, tmp_path):
    stems = dict(word[0][:2] for line in LINES for word in line.words)
    rows = [
        ["ID", "CONCEPT", "IPA", "TOKENS"],
        *([n, stems[form], form, " ".join(form)] for n, form in enumerate(stems)),
    ]
    [read] = json.loads(run("check", "--json", saved(tmp_path / "a.tsv", rows, "\t")).stdout)["dictionaries"]
    assert read["entries"] == len(stems) and stems[read["sample"]["form"]] == read["sample"]["gloss"]
