"""A corpus as one website's files, and as one dataset."""

import pycldf
import pytest

import igtassist
from igtassist import Text
from igtassist.converters.private_paths import without_folders
from igtassist.igt.model import Extra
from tests.helpers import CORPORA, needs_shared
from tests.workflows.publishing.texts import corpus, html, sentence, silence, story, tones


@pytest.fixture
def folder(tmp_path):
    silence(corpus(tmp_path / "texts") / "story.wav")
    return tmp_path / "texts"


@pytest.fixture
def site(run, folder, tmp_path):
    def make(*options, status=0):
        result = run("convert", folder, "--to", "html", "--join", "-o", tmp_path / "site", *options, status=status)
        make.said = " ".join(result.output.split())
        return tmp_path / "site"

    return make


def names(site, folder):
    return sorted(path.name for path in (site / folder).glob("*"))


def all_text(site):
    return "".join(path.read_text("utf-8") for path in site.rglob("*") if path.suffix in (".html", ".js", ".css"))


def test_every_link_leads_to_a_file_of_the_site(site, folder):
    made = site()
    assert (made / "sound/text-cats.wav").read_bytes() == (folder / "story.wav").read_bytes()
    for page in made.rglob("*.html"):
        for link in html(page).xpath("//@href|//@src|//@action|//@data-sound"):
            target = (page.parent / link.partition("#")[0].partition("?")[0]).resolve()
            assert link == "data:," or (target.is_file() and target.is_relative_to(made.resolve())), link


def test_a_site_holds_no_note_no_path_and_only_the_chosen_lines(site, tmp_path):
    text = all_text(site())
    assert "Vinieron" in text and not [own for own in ("private", "Users", "noun", tmp_path.name) if own in text]
    text = all_text(site("--lines", "translation:en", "--overwrite"))
    assert "The cats came" in text and not [own for own in ("kedi", "Vinieron", "sleep") if own in text]
    text = all_text(site("--reviewed-only", "--overwrite"))
    assert "köpekler" in text and "dog-" not in text and "köpek-ler" not in text


def test_a_recording_is_left_out_if_others_would_be_heard_in_it(site):
    assert not names(site("--speaker", "A"), "sound") and "leaves out 1 recording" in site.said
    assert not names(site("--no-sound", "--overwrite"), "sound") and "1 recording" not in site.said
    assert names(site("--text", "Cats", "--overwrite"), "sound") and "1 whole recording" in site.said


def test_a_missing_recording_is_named_and_gets_no_button(site, folder):
    (folder / "story.wav").unlink()
    assert not html(site() / "pages/text-cats.html").find_class("play") and "no sound for 1 text" in site.said


def test_a_withdrawn_text_leaves_the_site_but_nothing_of_the_users_is_deleted(site):
    made = site()
    site("--text", "Tones", status=1)
    assert "exists already" in site.said and names(made, "sound")
    (made / "pages/Thumbs.db").write_text("")
    site("--text", "Tones", "--update")
    assert names(made, "pages") == ["Thumbs.db", "text-tones.html", "words-1.html"] and not names(made, "sound")
    (made / "pages/text-mine.html").write_text("mine")
    site("--overwrite", status=1)
    assert "mine.html: it is no part of this site" in site.said and (made / "pages/text-mine.html").exists()


def test_texts_of_one_title_get_pages_of_their_own_and_a_long_one_several(tmp_path):
    long = Text("Çok/uzun?", [sentence("su", "water") for _ in range(401)])
    igtassist.write([long, long, Text("con", [sentence("ev", "house")])], tmp_path / "a.json")
    assert not igtassist.convert(tmp_path / "a.json", tmp_path / "site", to="html", join=True).failed
    pages = ["text-cok-uzun-2.2", "text-cok-uzun-2", "text-cok-uzun.2", "text-cok-uzun", "text-con", "words-1"]
    assert names(tmp_path / "site", "pages") == [f"{page}.html" for page in pages]
    assert '"link":"pages/text-cok-uzun.2.html#s401"' in (tmp_path / "site/sentences.js").read_text("utf-8")
    assert html(tmp_path / "site/pages/text-cok-uzun.2.html").xpath("//div/@id") == ["s401"]


def test_a_bad_file_does_not_stop_the_others(site, folder):
    site()
    (folder / "tones.json").write_bytes((folder / "tones.json").read_bytes()[:200])
    made = site("--update", status=1)
    assert "tones.json" in site.said and "Tones" not in html(made / "index.html").text_content()
    assert {"text-cats.html", "text-tones.html"} <= set(names(made, "pages"))


def test_a_toolbox_record_names_its_own_sound(tmp_path):
    (tmp_path / "a.txt").write_text("\\ref 1\n\\wav a.wav 0.5 1.25\n\\tx su\n\\mb su\n\\ge water\n\\ft Water.\n")
    silence(tmp_path / "a.wav")
    igtassist.convert(tmp_path / "a.txt", tmp_path / "site", to="html", join=True)
    [button] = html(tmp_path / "site/pages/text-a.html").find_class("play")
    assert (button.get("data-start"), button.get("data-end")) == ("0.5", "1.25")


def test_a_joined_dataset_is_valid_and_is_no_input_beside_its_texts(run, folder):
    run("convert", folder, "--to", "cldf", "--join", "-o", folder / "dataset")
    metadata = folder / "dataset/Generic-metadata.json"
    assert pycldf.Dataset.from_metadata(metadata).validate()
    cats, others = igtassist.read(metadata)
    assert (cats.title, others.title, len(others.sentences)) == ("Cats", "Tones", len(tones().sentences))
    assert [own.words for own in cats.sentences] == [own.words for own in story().sentences]
    assert [text.title for text in igtassist.read(folder)] == ["Cats", "Tones"]


def test_a_dataset_that_is_written_again_keeps_no_table_of_the_old_one(run, tmp_path):
    text = story()
    text.sentences[0].extras = (Extra("gossip", "not for print"),)
    command = ["convert", corpus(tmp_path / "texts", text), "--to", "cldf", "--join", "-o", tmp_path / "out"]
    for options, is_there in (([], True), (["--lines", "morph,gloss", "--overwrite"], False)):
        run(*command, *options)
        assert any(b"not for print" in path.read_bytes() for path in (tmp_path / "out").iterdir()) == is_there


@needs_shared
def test_languages_that_declare_no_code_stay_apart_in_a_dataset(tmp_path):
    paths = [CORPORA / "doreco" / name for name in ("dolg1241.eaf", "nngg1234.eaf")]
    igtassist.convert(paths, tmp_path, to="cldf", join=True)
    texts = igtassist.read(tmp_path / "Generic-metadata.json")
    assert [(text.title, text.language) for text in texts] == [("dolg1241", "qaa-x-lang1"), ("nngg1234", "qaa-x-lang2")]


@pytest.mark.parametrize("to", ["html", "cldf"])
def test_no_folder_and_no_file_that_was_not_chosen_is_named(tmp_path, to):
    for name in ("a-secret/story.json", "b-secret/story.json", "a-secret.json"):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        igtassist.write([Text(sentences=story().sentences)], tmp_path / "in" / name)
    assert not igtassist.convert(tmp_path / "in", tmp_path / "out", to=to, join=True, text="story").failed
    written = {path.name: path.read_bytes() for path in (tmp_path / "out").rglob("*.*")}
    assert "story (2)" in str(written) and "secret" not in str(written)


def test_a_sentence_with_no_times_that_is_not_chosen_keeps_the_recording_out(tmp_path):
    text = story()
    text.sentences[1].start = text.sentences[1].end = None
    silence(corpus(tmp_path / "in", text) / "story.wav")
    igtassist.convert(tmp_path / "in", tmp_path / "site", to="html", join=True, sentences="1,3,4")
    assert names(tmp_path / "site", "pages") and not names(tmp_path / "site", "sound")


@pytest.mark.parametrize(
    ("note", "public"),
    [
        (r"See C:\Data\a.wav, which is noisy; foot\PL here", r"See a.wav, which is noisy; foot\PL here"),
        (r"C:\Users\john.doe\My Files\a.wav is foot\PL", r"a.wav is foot\PL"),
        (r"path:C:\Users\john\a.wav \\?\C:\Users\john\b.wav c:/field/john/c.wav", "path:a.wav b.wav c.wav"),
        ("free variants /ka/ ~/ga/", "free variants /ka/ ~/ga/"),
        ("A:/ka/ B:/ga/", "A:/ka/ B:/ga/"),
    ],
)
def test_only_the_folders_are_taken_out_of_a_note(note, public):
    assert without_folders(note) == public


def test_the_languages_of_one_table_of_examples_are_cited_and_listed_apart(tmp_path):
    text = Text("Both", [sentence("su", "water"), sentence("agua", "water", language="es")], "tr")
    igtassist.convert(corpus(tmp_path / "in", text), tmp_path / "site", to="html", join=True)
    lists = [html(tmp_path / f"site/pages/words-{number}.html").xpath("//tbody//bdi/text()") for number in (1, 2)]
    assert lists == [["su", "water"], ["agua", "water"]]
    assert html(tmp_path / "site/pages/text-both.html").find_class("source")[1].text == "2, es"
