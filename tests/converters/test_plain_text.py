"""Plain text is prose unless its lines really align."""

import unicodedata
from textwrap import dedent, fill

import pytest

from igtassist.igt import leipzig
from tests import toy
from tests.helpers import CORPORA, checked, document, needs_shared

TALE = [
    "Mtoto alikwenda sokoni.",
    "Mama akamwuliza swali.",
    "“Umenunua nini leo?”",
    "“Ndizi tu,” alijibu kwa upole.",
    "“Kweli?” mama aliuliza.",
    "Alifanya kazi BBC na UN.",
    "Walikula ndizi zote pamoja.",
    "‘Tamu sana hizi!’",
]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.txt").write_text(dedent(text), "utf-8")
        return document(tmp_path / "a.txt")

    return read


def summary(read):
    """Each sentence's gloss line, or its text if it has none, and its translation."""
    return [(" ".join(filter(None, map(leipzig.gloss_of, s.words))) or s.text, s.translation()) for s in read.sentences]


@pytest.mark.parametrize("change", [str, str.upper, str.lower])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 8])
def test_a_story_has_a_sentence_for_each_line(read, size, change):
    lines = list(map(change, TALE))
    story = read("\n\n".join("\n".join(lines[start : start + size]) for start in range(0, len(lines), size)))
    assert summary(story) == [(line, "") for line in lines]
    assert not story.problems


@pytest.mark.parametrize("names", [("JUMA", "ASHA"), ("Juma", "Bi Asha"), ("A", "B"), ("SP1", "SP2")])
def test_a_speaker_s_name_is_no_word(read, names):
    talk = read("\n".join(f"{names[number % 2]}: {line}" for number, line in enumerate(TALE)))
    assert summary(talk) == [(line, "") for line in TALE]
    assert [sentence.speaker for sentence in talk.sentences] == [*names] * 4


def test_a_quotation_that_repeats_a_line_does_not_make_it_glosses(read):
    lines = ["Mtoto alikwenda sokoni", "Mama alinunua ndizi", "“Alinunua ndizi gani”"]
    assert summary(read("\n".join(lines))) == [(line, "") for line in lines]


def test_lines_that_are_cut_alike_are_no_glosses(read):
    lines = [" ".join(line.hyphenated("form")) for line in toy.sentences(40)]
    assert summary(read("\n".join(lines))) == [(line, "") for line in lines]


@pytest.mark.parametrize("width", [45, 70, 1000])
def test_running_paragraphs_are_cut_into_sentences(read, width):
    sentences = [*TALE[:2], TALE[4], *TALE[5:7]] * 2
    assert [s.text for s in read(fill(" ".join(sentences), width)).sentences] == sentences


SEEN = ("child-PL see-PST dog", "The children saw a dog.")
SLEPT = ("dog sleep-PST", "The dog slept.")
LAYOUTS = {
    "three lines": """
        (1) tem-ri nok-be zuva
            child-PL see-PST dog
            ‘The children saw a dog.’
        (2) zuva lom-be
            dog sleep-PST
            ‘The dog slept.’
        """,
    "four lines with no quotation marks": """
        Temri nokbe zuva.
        tem-ri nok-be zuva
        child-PL see-PST dog
        The children saw a dog.

        Zuva lombe.
        zuva lom-be
        dog sleep-PST
        The dog slept.
        """,
    "a text in another script": """
        Темри нокбе зува.
        tem-ri nok-be zuva
        child-PL see-PST dog
        «The children saw a dog.»
        Зува ломбе.
        zuva lom-be
        dog sleep-PST
        „The dog slept“.
        """,
    "letters under a language": """
        (7) Tokan (Doe 2001: 4)

            a. tem-ri    nok-be   zuva
               child-PL  see-PST  dog
               "The children saw a dog." [story 3]
            b. zuva lom-be (elicited)
               dog  sleep-PST
               `The dog slept.'
               Doe 2001: 5
        """,
    "wrapped": """
        1.
        Temri nokbe zuva.
        tem-ri nok-be
        child-PL see-PST

        zuva
        dog
        'The children
        saw a dog.'
        (lit. 'Children saw dog.')

        2.
        Zuva
        zuva
        dog
        lombe.
        lom-be
        sleep-PST
        'The dog slept.'
        """,
    "a language on top and a source below": """
        Tokan
        tem-ri nok-be zuva
        child-PL see-PST dog
        ‘The children saw a dog.’
        (notebook 2)
        Tokan
        zuva lom-be
        dog sleep-PST
        ‘The dog slept.’
        [overheard]
        """,
    "double spacing": """
        tem-ri nok-be zuva

        child-PL see-PST dog

        “The children saw a dog.”

        zuva lom-be

        dog sleep-PST

        “The dog slept.”
        """,
    "a column for each morpheme": """
        tem   -ri nok -be  zuva
        child -PL see -PST dog   ‘The children saw a dog.’

        zuva lom   -be
        dog  sleep -PST   ‘The dog slept.’
        """,
    "a dialogue": """
        (3) A: tem-ri nok-be zuva?
               child-PL see-PST dog
               ‘The children saw a dog.’
            B: “zuva lom-be.”
               dog sleep-PST
               ‘The dog slept.’
        """,
}


@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize("name", LAYOUTS)
def test_examples_are_read_in_any_layout(read, name, case):
    paper = read(LAYOUTS[name].replace("PL", case("PL")).replace("PST", case("PST")))
    assert summary(paper) == [(case(glosses), translation) for glosses, translation in (SEEN, SLEPT)]
    assert not paper.problems and not paper.unread


def test_numbers_headings_and_sources_stay_with_their_examples(read):
    paper = read(LAYOUTS["letters under a language"])
    assert [(sentence.id, sentence.notes) for sentence in paper.sentences] == [
        ("(7) a.", ["Tokan (Doe 2001: 4)", "[story 3]"]),
        ("(7) b.", ["(elicited)", "Doe 2001: 5"]),
    ]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_examples_of_two_lines(read, gap):
    lines = toy.sentences(6)
    typed = gap.join(" ".join(line.hyphenated("form")) + "\n" + " ".join(line.hyphenated("gloss")) for line in lines)
    assert summary(read(typed)) == [(" ".join(line.hyphenated("gloss")), "") for line in lines]


@pytest.mark.parametrize("space", [" ", "\t"])
def test_a_title_above_numbers_that_start_again_starts_a_text(read, space):
    typed = f"1{space}tem-ri nok-be zuva\nchild-PL see-PST dog\n\n2{space}zuva lom- be\ndog sleep-PST\n\n"
    collection = read(f"The first story\n{typed}Story 2: The dog\n{typed}")
    assert summary(collection) == [(SEEN[0], ""), (SLEPT[0], "")] * 2
    assert [(text.title, [sentence.id for sentence in text.sentences]) for text in collection.texts] == [
        ("The first story", ["1", "2"]),
        ("Story 2: The dog", ["1", "2"]),
    ]


def test_glosses_need_neither_labels_nor_cuts(read):
    paper = read(
        "nei heoi bin\nyou go where\n‘Where are you going?’\n\nngo sik faan\nI eat rice\n‘I am having a meal.’"
    )
    assert summary(paper) == [("you go where", "Where are you going?"), ("I eat rice", "I am having a meal.")]


def test_a_gloss_line_that_lacks_a_word_is_reported(read):
    paper = read(LAYOUTS["three lines"].replace("see-PST dog", "see-PST"))
    assert [bool(sentence.problem) for sentence in paper.sentences] == [True, False]
    assert [sentence.translation() for sentence in paper.sentences] == [SEEN[1], SLEPT[1]]


def test_glosses_that_are_read_as_speech_are_reported(read):
    [problem] = read("child-PL see-PST dog\ntem-ri nok-be zuva").problems
    assert "look like glosses" in problem


def test_a_line_of_categories_is_reported(read):
    paper = read(LAYOUTS["three lines"].replace("sleep-PST\n", "sleep-PST\n        n v-sfx\n"))
    assert summary(paper) == [SEEN, SLEPT] and "line 7" in paper.problems[0]


def test_a_segmentation_needs_no_glosses(read):
    [sentence] = read("Temri nokbe zuva.\ntem-ri nok-be zuva\n‘The children saw a dog.’").sentences
    assert [leipzig.segmentation(word.morphemes) for word in sentence.words[:3]] == ["tem-ri", "nok-be", "zuva"]
    assert not any(map(leipzig.gloss_of, sentence.words))


def test_a_text_may_be_glossed_only_in_part(read):
    rest = "\n(3) zuvari lombe\n‘The dogs slept.’\n\nTem nokbe zuvari.\nZuva nokbe temri.\nTemri lombe.\n"
    assert summary(read(dedent(LAYOUTS["three lines"]) + rest))[2:] == [
        ("zuvari lombe", "The dogs slept."),
        ("Tem nokbe zuvari.", ""),
        ("Zuva nokbe temri.", ""),
        ("Temri lombe.", ""),
    ]


@pytest.mark.parametrize(
    ("prose", "is_doubtful"),
    [
        ("The suffix -ri (PL) is used with all nouns, as in\n(1) and in the examples that follow.", False),
        ("Przyrostek ten występuje przy wszystkich\nrzeczownikach, jak widać.", True),
    ],
)
def test_check_accounts_for_the_paper_s_own_prose(run, read, tmp_path, prose, is_doubtful):
    assert summary(read(prose + "\n" + dedent(LAYOUTS["three lines"]))) == [SEEN, SLEPT]
    [file] = checked(run, tmp_path / "a.txt")
    assert file["unread"] == ["the prose around the examples (lines 1–2)"]
    assert bool(file["problems"]) == is_doubtful


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("under", ["\n'{}'", "\n‘{}’", '\n"{}"', "\n«{}»", "\n{}", "\t‘{}’", "\n‘{}’\n(diary)"])
def test_a_sentence_and_its_translation_are_one(read, under, gap):
    lines = toy.sentences(5)
    notes = read(gap.join(line.text + under.format(line.english) for line in lines))
    assert summary(notes) == [(line.text, line.english) for line in lines]


def test_direct_speech_is_no_translation(read):
    lines = [TALE[0], TALE[2], TALE[1], "“Ndizi tu.”"]
    story = read("\n".join(lines))
    assert summary(story) == [(line, "") for line in lines]
    assert "read as direct speech" in story.problems[0]


def test_translations_in_an_unknown_language_are_taken_with_a_warning(read):
    notes = read("zuva lombe\n'pies spał'\n\ntemri lombe\n'dzieci spały'")
    assert summary(notes) == [("zuva lombe", "pies spał"), ("temri lombe", "dzieci spały")]
    assert "read as translations" in notes.problems[0]


@needs_shared
@pytest.mark.parametrize("name", ["bora", "sanzhi", "veraa"])
def test_real_sentences_as_examples_and_as_prose(read, name):
    blocks = (CORPORA / f"many-languages/{name}.txt").read_text("utf-8").split("\n\n")[:40]
    records = [{line[1]: line[3:].strip() for line in block.splitlines()} for block in blocks]
    records = [record for record in records if record.get("l")]
    typed = "\n".join("({})\t{t}\n\t{m}\n\t{g}\n\t‘{l}’".format(n, **record) for n, record in enumerate(records, 1))
    paper = read(unicodedata.normalize("NFC", typed))
    assert [sentence.id for sentence in paper.sentences] == [f"({n + 1})" for n in range(len(records))]
    assert all(any(word.glossed for word in sentence.words) for sentence in paper.sentences)
    assert summary(read("\n".join(record["t"] for record in records))) == [(record["t"], "") for record in records]


def test_translations_that_were_taken_for_speech_are_a_problem(read):
    [problem] = read("\n".join(f"{line.text} – {line.english}" for line in toy.sentences(20))).problems
    assert "words of the language 'en'" in problem


def test_a_label_on_every_line_is_a_problem(read):
    [problem] = read("\n".join(f"line={n} {sentence}" for n, sentence in enumerate(TALE))).problems
    assert "starts with “line=”" in problem
