"""A project in which nothing is glossed yet."""

import pympi
import pytest

import igtassist
from igtassist.igt import leipzig
from tests.app.driving import call, choose, click, finished, press, retype, saved, typed, wait_for
from tests.helpers import EXAMPLES, analyses, eaf, eaf_faults, words

SENTENCES = igtassist.read(EXAMPLES / "turkish.eaf")[0].sentences[:12]


def transcribed(folder, suffix="eaf"):
    """A file with only a transcription and translations."""
    path = folder / f"new.{suffix}"
    if suffix == "eaf":
        texts, translations = zip(*((sentence.text, sentence.translation()) for sentence in SENTENCES), strict=True)
        path.write_bytes(eaf([("tx", None, "top", texts), ("ft", "tx", "as", translations)]))
    else:
        bare = [
            igtassist.Sentence(s.text, [igtassist.Word(w.form, kind=w.kind) for w in s.words], s.translations)
            for s in SENTENCES
        ]
        igtassist.write([igtassist.Text("New", bare, "tr")], path, to="toolbox" if suffix == "txt" else "")
    return path


def test_ten_sentences_are_glossed_in_an_elan_file_with_no_terminal(serve, visit, tmp_path, monkeypatch):
    # On a busy machine, the page would show a word before its new suggestion, and then rightly hold it still.
    monkeypatch.setattr("igtassist.workflows.review.sitting._WORTH_WAITING", 10)
    path = transcribed(tmp_path)
    page = visit(serve())
    choose(page, "Open a folder or a file", path.name)
    click(page, "Start glossing")
    page.get_by_label("A category for each morpheme").check()
    page.get_by_label("Language of the glosses (a code").fill("en")
    page.locator("#question").get_by_role("button", name="Start glossing").click()
    page.wait_for_selector("#text .current")
    assert not page.locator("#text :is(.suggested, .unsure)").count()
    for number, sentence in enumerate(SENTENCES[:10]):
        if number == 1:
            page.wait_for_selector(".current:has-text('village')")  # Köy, from köy-de in the first sentence
        for word in (word for word in sentence.words if word.is_word):
            assert page.text_content("#word") == word.form
            retype(page, leipzig.segmentation(word.morphemes), leipzig.glosses(word.morphemes))
            if word is SENTENCES[0].words[0]:
                page.get_by_label("Category of").fill("n")
            press(page, "Enter")
    saved(page)
    click(page, "Project")
    click(page, "Review")
    assert not page.locator("#question").is_visible() and page.text_content("#count").startswith("0 of")

    read = pympi.Elan.Eaf(str(path))
    parents = {name: read.get_parameters_for_tier(name).get("PARENT_REF") for name in read.get_tier_names()}
    assert parents == {"tx": None, "ft": "tx", "word": "tx", "morph": "word", "gloss": "morph", "category": "morph"}
    morphemes = [morpheme for sentence in SENTENCES[:10] for word in sentence.words for morpheme in word.morphemes]
    for tier, wanted in (("morph", [m.form for m in morphemes]), ("gloss", [m.gloss for m in morphemes])):
        assert [value.strip("-=") for _, value, *_ in read.tiers[tier][1].values()] == wanted
    assert not eaf_faults(path)


@pytest.mark.parametrize("suffix", ["eaf", "txt", "flextext"])
@pytest.mark.parametrize("lines", [["word-gloss", "word-category"], ["morph", "gloss", "word-gloss", "category"]])
def test_the_lines_that_were_chosen_are_kept_and_asked_for_once(serve, tmp_path, suffix, lines):
    path = transcribed(tmp_path, suffix)
    address = serve(path, model=None)
    assert call(address, "state")["asksForLines"]
    assert finished(address, "lines", lines=lines, glossLanguage="en")["sitting"]
    detail = call(address, "detail", spot=[0, 3])
    offered = {line["line"] for line in detail["shown"]["table"]["lines"]}
    assert offered >= set(lines[-2:] if "morph" in lines else lines[1:]) and not detail["offers"]
    if "morph" in lines:
        word = typed([0, 3], "köy-de", "village-LOC", ["word-gloss", None, "there"], ["category", 0, "n"])
    else:
        word = typed([0, 3], "", "there", ["word-category", None, "n"])
    assert "error" not in call(address, "accept", words=[word])
    wait_for(address, lambda status: status["saved"])
    state = finished(address, "run", name="review")
    assert state["sitting"] and not state["asksForLines"]
    [glossed] = [word for word in words(path) if word.glossed]
    category = glossed.morphemes[0].category if "morph" in lines else glossed.category
    assert (glossed.form, glossed.gloss, category) == ("köyde", "there", "n")
    assert call(address, "detail", spot=[1, 0])["segmented"] == ("morph" in lines)


def test_plain_text_is_glossed_in_a_copy(serve, visit, tmp_path):
    (tmp_path / "story.txt").write_text(text := "Dün göle gittik.\nSabah erken kalktık.\n", "utf-8")
    page = visit(serve())
    choose(page, "Open a folder or a file", "story.txt")
    choose(page, "Start glossing", "Start glossing")
    retype(page, "dün", "yesterday")
    press(page, "Enter")
    saved(page)
    click(page, "Project")
    assert analyses(tmp_path / "story.igtassist.eaf")[0] == ("Dün", "dün", "yesterday")
    assert (tmp_path / "story.txt").read_text("utf-8") == text


def test_undoing_the_first_word_leaves_the_file_and_the_model_as_they_were(serve, tmp_path):
    path = transcribed(tmp_path)
    before = path.read_bytes()
    address = serve(path, model=None)
    finished(address, "lines", lines=["morph", "gloss"])
    call(address, "accept", words=[typed([0, 3], "köy-de", "village-LOC")])
    wait_for(address, lambda status: status["saved"] and not status["busy"])
    assert call(address, "detail", spot=[1, 0])["offers"]
    call(address, "undo")
    status = wait_for(address, lambda status: status["saved"] and not status["busy"])
    assert not status["trouble"] and not call(address, "detail", spot=[1, 0])["offers"]
    serve.stop()
    assert path.read_bytes() == before


def test_morphemes_are_kept_although_the_template_has_only_a_tier_for_glosses_of_words(serve, tmp_path):
    path, nothing = tmp_path / "new.eaf", [[] for _ in SENTENCES]
    tiers = [("tx", None, "top", [sentence.text for sentence in SENTENCES]), ("words", "tx", "ss", nothing)]
    path.write_bytes(eaf([*tiers, ("gloss", "words", "as", [])]))
    address = serve(path, model=None)
    finished(address, "lines", lines=["morph", "gloss"])
    assert "error" not in call(address, "accept", words=[typed([0, 3], "köy-de", "village-LOC")])
    serve.stop()
    assert analyses(path)[3] == ("köyde", "köy-de", "village-LOC") and not eaf_faults(path)


def test_a_dictionary_does_not_answer_the_question_and_a_files_answer_holds_in_its_folder(serve, tmp_path):
    path = transcribed(tmp_path)
    (tmp_path / "words.csv").write_text("form,gloss\nküçük,small\n", "utf-8")
    address = serve(path, model=None, lexicon=[tmp_path / "words.csv"])
    assert call(address, "state")["asksForLines"]
    finished(address, "lines", lines=["morph", "gloss", "word-category"])
    assert call(address, "detail", spot=[0, 1])["offers"][0]["gloss"] == "small"
    serve.stop()
    shown = call(serve(tmp_path, model=None), "detail", spot=[0, 1])["shown"]
    assert [line["line"] for line in shown["table"]["lines"]] == ["word-category"]
