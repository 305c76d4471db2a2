"""Picking sentences and lines, and the list of abbreviations."""

import json

import pytest

import igtassist
from igtassist import Sentence, Status, Text, Word
from igtassist.igt.abbreviations import abbreviations_of
from igtassist.igt.labels import Labels
from igtassist.igt.model import Extra
from igtassist.project import explanations
from igtassist.project.references import References
from tests.workflows.publishing.texts import abbreviations, corpus, html, sentence, sources, story


@pytest.fixture
def folder(tmp_path):
    return corpus(tmp_path / "texts")


@pytest.fixture
def publish(run, folder, tmp_path):
    def convert(*options, to="html", status=0):
        output = tmp_path / f"out.{to}"
        convert.said = " ".join(
            run("convert", folder, "--to", to, "-o", output, *options, status=status).output.split()
        )
        return output

    return convert


@pytest.mark.parametrize(
    ("which", "found"),
    [
        ("s-02", ["s-02"]),
        ("S-02", ["s-02"]),
        ("4, 3", ["s-04", "s-03"]),
        ("2", ["s-02", "2"]),
        ("3-9", ["s-03", "s-04"]),
        ("s-01-s-03", ["s-01", "s-02", "s-03"]),
        ("s-02..s-03,s-03", ["s-02", "s-03"]),
        ("PL", ["s-01", "s-03", "1"]),
        ("gloss:sleep", ["s-02"]),
        ("morph:ti", ["s-03", "s-04"]),
        ("morph:-de", ["s-02"]),
        ("gloss:SG", ["s-01"]),
        ("word:kedi*", ["s-01"]),
        ("translation:at home", ["s-02"]),
        ("word:bɔ", ["2"]),
        ("word:kùma", ["1"]),
    ],
)
def test_sentences_are_picked_in_the_order_asked(publish, which, found):
    assert [source.strip("()").split(", ")[1] for source in sources(publish("--sentences", which))] == found


def test_an_example_cites_its_text_sentence_speaker_and_time(publish):
    assert sources(publish("--sentences", "3")) == ["(Cats, s-03, A, 1:05–1:08)"]


def test_texts_and_speakers_narrow_the_choice(publish):
    assert len(sources(publish("--text", "cat*", "--speaker", "b", "--sentences", "1-3"))) == 1


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (
            ["--sentences", "1,99"],
            "No sentence is called '99', or lies in that range. Those of Cats go from s-01 to s-04",
        ),
        (["--sentences", "word:cat"], "or holds that"),
        (["--sentences", ","], "No sentence is called"),
        (["--text", "Cats", "--text", "Dogs"], "There is no text 'Dogs'. There are: Cats, Tones."),
        (["--text", "Tones", "--speaker", "A"], "None of these speakers"),
        (["--sentences", "1", "--lines", "gloss:fr"], "no line gloss:fr"),
        (["--sentences", "s-02", "--lines", "note"], "nothing on the chosen lines"),
    ],
)
def test_a_slip_in_the_choice_writes_nothing(publish, options, said):
    assert not publish(*options, status=1).exists() and said in publish.said


@pytest.mark.parametrize(
    ("to", "options"),
    [("html", ["--lines", "glos"]), ("eaf", ["--join"]), ("html", ["--join", "--split"]), ("docx", ["--no-sound"])],
)
def test_what_can_never_be_done_is_wrong_usage(publish, to, options):
    assert not publish(*options, to=to, status=2).exists()


def test_the_settings_that_narrow_suggesting_do_not_narrow_an_archive(publish, folder):
    (folder / "igtassist.toml").write_text("speaker = 'A'")
    assert len(sources(publish("--sentences", "1-4", "--text", "Cats"))) == 4


@pytest.mark.parametrize(
    ("lines", "column", "below"),
    [
        ("", ["kedi-ler", "cat-PL"], ["‘The cats came.’", "‘Vinieron los gatos.’"]),
        ("word,category,gloss:es,translation:spa", ["kediler", "noun-***", "gato-***"], ["‘Vinieron los gatos.’"]),
        ("gloss:eng,gloss:*,note", ["cat-PL", "gato-***"], ["a private note"]),
    ],
)
def test_only_the_chosen_lines_are_shown(publish, lines, column, below):
    page = html(publish("--sentences", "s-01", "--lines", lines))
    assert [cell.text_content() for cell in page.find_class("word")[0]] == column
    assert [line.text for line in page.find_class("meaning")[0]] == below


@pytest.mark.parametrize(
    ("options", "marked"),
    [([], ["dog-PL?"]), (["--lines", "morph"], ["köpek-ler?"]), (["--lines", "word"], []), (["--reviewed-only"], [])],
)
def test_a_suggestion_is_marked_on_whichever_line_shows_it_or_is_left_out(publish, options, marked):
    page = html(publish("--sentences", "3", *options))
    assert [node.text_content() for node in page.find_class("unreviewed")] == marked
    assert len(page.find_class("key")) == len(marked)
    assert ("dog-" in page.text_content()) == (not options)


@pytest.mark.parametrize("to", ["json", "eaf", "flextext", "toolbox"])
def test_a_choice_holds_for_formats_of_data_too(run, folder, tmp_path, to):
    igtassist.convert(folder / "cats.json", source := tmp_path / f"all.{to}", to=to)
    options = ["--sentences", "3,1", "--lines", "gloss,translation:en", "--reviewed-only"]
    run("convert", source, "--to", to, "-o", output := tmp_path / f"some.{to}", *options)
    [text] = igtassist.read(output)
    assert [own.translations for own in text.sentences] == [{"en": "The cats came."}, {"en": "The dogs left."}]
    assert [word.glossed for word in text.sentences[1].words] == [False, True]
    data = output.read_text("utf-8")
    assert not [word for word in ("private", "gato", "noun", "köpek-", '"dog"', ">dog<", "slept") if word in data]


def test_without_a_documents_name_each_file_with_a_hit_gets_its_own(run, folder, tmp_path):
    run("convert", folder, "--to", "docx", "-o", tmp_path / "out", "--sentences", "dirt")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["tones.docx"]


def test_labels_in_small_letters_are_known_from_the_whole_corpus(tmp_path):
    sentences = [sentence(f"w{'a' * n}-ka", f"thing{'s' * n}-dimin", "A thing.") for n in range(12)]
    igtassist.convert(corpus(tmp_path, Text("Small", sentences)), tmp_path / "a.html", to="html", sentences="2")
    assert abbreviations(tmp_path / "a.html") == {"DIMIN": ""}


@pytest.mark.parametrize(
    ("names", "wanted", "found"),
    [
        (["1.1", "1.2", "2.1"], "1", [0, 1]),
        (["0001_story_2009", "0002_story_2009"], "2", [1]),
        (["story.007", "story.017"], "7", [0]),
        (["2014.VI.T62.001", "2014.VI.T62.002", "2014.VI.T62.003"], "2-3", [1, 2]),
        (["01_frog.001_SP1", "01_frog.002_SP2", "01_frog.003_SP1", "<p:>"], "1", [0]),
        (["2.1", "2.2", "3.1", "3.2", "4"], "2.2-3", [1, 2, 3]),
        (["1"], "9" * 5000, []),
    ],
)
def test_a_number_stands_for_a_reference(names, wanted, found):
    assert (References(names).named(wanted) or References(names).in_range(wanted)) == found


@pytest.mark.parametrize(
    ("glosses", "listed"),
    [
        (
            "12 10.years go-3MSG I.see=1PL.INCL",
            "1=first person 3=third person INCL=inclusive M=masculine PL=plural SG=singular",
        ),
        ("3S-1P-PST2 year.1990", "1P= 3S= PST2="),
        ("1-person 7-thing 3SG", "1= 3SG=third person singular 7="),
        ("3OBV-NON.FIN", "3=third person FIN= NON= OBV=obviative"),
    ],
)
def test_labels_are_explained_only_where_that_is_safe(glosses, listed):
    found = abbreviations_of([(gloss, Labels()) for gloss in glosses.split()], {"obv": "obviative"})
    assert " ".join(map("=".join, found)) == listed


def test_a_document_ends_with_its_own_labels_and_names_the_unexplained(publish, folder):
    assert abbreviations(publish("--sentences", "s-02")) == {"EVID": "", "LOC": "locative"}
    assert "no explanation for 1 label: EVID." in publish.said
    (folder / "igtassist.toml").write_text("[abbreviations]\nevid = 'hearsay <b>'\nLOC = 'place = where'", "utf-8-sig")
    listed = abbreviations(publish("--sentences", "s-02", "--overwrite"))
    assert listed == {"EVID": "hearsay <b>", "LOC": "place = where"} and "explanation" not in publish.said


def test_a_new_explanation_is_a_change_for_update(run, folder, tmp_path):
    command = ["convert", folder / "cats.json", "--to", "html", "-o", tmp_path / "a.html", "--update"]
    run(*command)
    explanations.store([folder], [folder / "cats.json"], "EVID", "hearsay")
    run(*command)
    assert abbreviations(tmp_path / "a.html")["EVID"] == "hearsay"


def test_an_explanation_can_be_changed_from_any_side_and_taken_back(folder):
    file, settings = folder / "cats.json", folder / "igtassist.toml"
    explanations.store([file], [file], "EVID", "first")
    assert explanations.of_files([file]) == {"evid": "first"} and not explanations.of_files([folder / "tones.json"])
    explanations.store([folder], [file], "EVID", "second")
    assert explanations.of_files([file]) == {"evid": "second"}
    explanations.store([folder], [file], "EVID", "")
    assert not settings.exists()
    settings.write_text("[abbreviations]\nEVID = 'typed'")
    explanations.store([folder], [file], "EVID", "")
    assert not explanations.of_files([file]) and "typed" in settings.read_text()


def test_a_renamed_label_keeps_its_explanation_in_the_inventory(run, tmp_path):
    igtassist.write([story()], tmp_path / "a.flextext")
    explanations.store([tmp_path], [tmp_path / "a.flextext"], "EVID", "hearsay")
    run("replace", tmp_path, "--label", "EVID", "REP")
    labels = json.loads(run("list", "labels", tmp_path, "--json").stdout)["labels"]
    explained = {label["form"]: label["explanation"] for label in labels}
    assert (explained["REP"], explained["3SG"]) == ("hearsay", "third person singular")


def test_a_word_that_is_glossed_as_a_whole_shows_that_gloss_in_any_language(tmp_path):
    word = Word("su", gloss="water", other_glosses={"es": "agua"}, detail_status={"word-gloss:es": Status.SUGGESTED})
    folder = corpus(tmp_path, Text("Whole", [Sentence("su", [word])]))
    igtassist.convert(folder, tmp_path / "a.html", to="html", sentences="1", lines="word,gloss,gloss:es")
    assert [cell.text_content() for cell in html(tmp_path / "a.html").find_class("word")[0]] == ["su", "water", "agua?"]


def test_one_speakers_sentences_come_without_the_tiers_of_another(tmp_path):
    text = story()
    text.extras = (
        Extra("gesture", "nods", speaker="A", start=0, end=9),
        Extra("aside", "psst", speaker="B", start=1, end=5),
    )
    igtassist.convert(corpus(tmp_path / "in", text) / "cats.json", tmp_path / "a.json", to="json", speaker="A")
    assert [extra.value for extra in igtassist.read(tmp_path / "a.json")[0].extras] == ["nods"]


def test_a_document_is_renewed_whichever_file_its_examples_come_from(publish):
    publish("--sentences", "dirt")
    assert len(sources(publish("--sentences", "s-01", "--update"))) == 1


def test_the_report_counts_the_examples_and_those_with_a_gap(publish):
    publish("--sentences", "3-4", "--reviewed-only")
    assert "2 examples" in publish.said and "some word has no gloss in 1 sentence" in publish.said


def test_a_gloss_that_only_looks_like_a_label_can_be_set_as_a_word(publish, folder):
    (folder / "igtassist.toml").write_text("[abbreviations]\nEVID = '-'")
    page = publish("--sentences", "s-02")
    assert [label.text for label in html(page).iter("abbr")] == ["LOC", "LOC"] and "sleep-EVID" in page.read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("line", "encoding", "said"),
    [
        ("RAZÓN = 'x'", "utf-8", "needs quotes too"),
        ("A = 'é'", "cp1252", "UTF-8"),
        ("3SG.M = 'he'", "utf-8", "full stop"),
    ],
)
def test_a_slip_in_the_explanations_gets_advice_that_fits(publish, folder, line, encoding, said):
    (folder / "igtassist.toml").write_text(f"[abbreviations]\n{line}", encoding)
    publish("--sentences", "1", status=1)
    assert said in publish.said
