"""The revising screen, and real speech in the review, in headless Chromium."""

import tomllib

import pytest

import igtassist
from tests.app.driving import OPEN, SUFFIXES, choose, click, lines, press, saved, sentence, settled
from tests.helpers import analyses, words
from tests.workflows.revising.test_lexicon import OWN

each_format = pytest.mark.parametrize("suffix", SUFFIXES)


@pytest.fixture
def revising(serve, visit):
    def opened(path):
        page = visit(serve())
        choose(page, "Open a folder or a file", path.name)
        click(page, "Revise the corpus")
        page.wait_for_selector("#revise table")
        return page

    return opened


def count(path, label):
    return sum(label in gloss.split("-") for _, _, gloss in analyses(path))


def test_a_label_is_renamed_from_the_inventory_but_for_an_unticked_place(example, revising):
    path = example("eaf")
    data, uses = path.read_bytes(), count(path, "LOC")
    page = revising(path)
    page.get_by_role("button", name="LOC", exact=True).click()
    page.wait_for_selector("#question .hit")
    assert page.locator("#question .hit").count() == uses
    click(page, "Rename it")
    page.get_by_label("New", exact=True).fill("<b>IN</b>")
    click(page, "Show the places")
    page.locator(".places input").first.uncheck()
    click(page, f"Replace in {uses - 1} words")
    assert f"Changed {uses - 1} words" in page.text_content("#result") and not page.locator("#revise b").count()
    assert count(path, "LOC") == 1
    choose(page, "Undo", "Undo the last change")
    assert path.read_bytes() == data and page.is_visible("#revise")


def test_the_inventory_is_sorted_and_filtered(example, revising):
    page = revising(example("txt"))
    click(page, "Morphemes")
    page.get_by_role("button", name="Morpheme", exact=True).click()
    page.wait_for_selector("[aria-sort=ascending]")
    assert page.locator("#revise tr th[scope=row]").first.text_content() == "-a"
    page.get_by_label("Filter").fill("villag")
    page.wait_for_selector("#revise :text('1 morpheme.')")
    assert page.locator("#revise tr th[scope=row]").all_text_contents() == ["köy"]


def test_a_finding_is_fixed_and_another_dismissed(example, revising):
    path = example("txt")
    right = path.read_text("utf-8").replace("mother-", "mohter-", 1)
    path.write_text(right.replace("village-LOC", "village-LOС", 1), "utf-8")
    page = revising(path)
    click(page, "Inconsistencies")
    click(page, "Look for inconsistencies")
    page.locator(".finding", has_text="mohter").get_by_role("button", name="It is right").click()
    page.wait_for_selector("text=Dismissed")
    page.locator(".finding", has_text="look-alike").get_by_label("Accept the fix").check()
    click(page, "Make the accepted fixes (1)")
    assert path.read_text("utf-8") == right
    assert not [finding for finding in igtassist.check(path).findings if "mohter" in finding.detail]
    click(page, "Bring back the dismissed")
    page.wait_for_selector(".finding:has-text('mohter')")


def test_the_dictionary_is_written_and_added_to(example, revising, tmp_path):
    (own := tmp_path / "own.db").write_text(OWN["own.db"], "utf-8")
    page = revising(example("txt"))
    click(page, "Dictionary")
    click(page, "Write it")
    assert (tmp_path / "igtassist/exports/turkish dictionary.xlsx").exists()
    click(page, "Choose the dictionary")
    page.locator("#question").get_by_role("button", name="own.db").click()
    page.wait_for_selector("#question :text('village')")
    assert own.read_text("utf-8") == OWN["own.db"]
    page.locator("#question button.main").click()
    page.wait_for_selector("#result :text('added')")
    assert "\\lx köy\n" in own.read_text("utf-8")


def answer(page, key, text):
    press(page, key)
    page.locator("#question input").fill(text)
    press(page, "Enter")
    page.wait_for_selector("#question", state="hidden")
    saved(page)


@each_format
def test_words_and_the_translation_are_changed_in_the_review_and_undone(example, serve, visit, suffix):
    path = example(suffix)
    data = path.read_bytes()
    page = visit(serve(path))
    # Dün dedemle göle gittik.
    press(page, "Enter")
    answer(page, "r", "dedem ile")
    assert [word.form for word in sentence(path, OPEN)] == ["Dün", "dedem", "ile", "göle", "gittik"]
    page.wait_for_selector(".offer")
    press(page, "Enter")
    answer(page, "j", "köye")
    answer(page, "l", "We went.")
    page.wait_for_selector(".offer .gloss:has-text('village-DAT')")
    press(page, "Enter")
    saved(page)
    found = sentence(path, OPEN)
    assert [(word.form, word.glossed) for word in found] == [("Dün", 1), ("dedem", 1), ("köye", 1), ("gittik", 0)]
    assert lines(found[2]) == ("köy-e", "village-DAT") and "We went." in path.read_text("utf-8")
    after = analyses(path)
    press(page, *"zzzzzz")
    saved(page)
    assert path.read_bytes() == data
    press(page, *"yyyyyy")
    saved(page)
    assert analyses(path) == after
    serve.stop()
    igtassist.undo(path)
    assert path.read_bytes() == data


@each_format
def test_a_marked_word_is_left_alone_and_the_mark_is_remembered(run, example, serve, visit, tmp_path, suffix):
    path = example(suffix)
    page = visit(serve(path))
    for kind, gloss in (("name", "NAME"), ("false-start", "")):
        press(page, "m")
        page.get_by_label("It is").select_option(kind)
        page.get_by_label("Its gloss").fill(gloss)
        click(page, "Mark it")
        settled(page)
    saved(page)
    serve.stop()
    run("suggest", path, "--engine", "lookup")
    name, false_start, *_ = sentence(path, OPEN)
    assert name.glossed and lines(name) == ("Dün", "NAME") and false_start.declined and not false_start.suggested
    assert '"NAME"' in (settings := (tmp_path / "igtassist.toml").read_text("utf-8")) and tomllib.loads(settings)
    assert "NAME" not in {entry.senses[0].gloss for entry in igtassist.lexicon(path, tmp_path / "a.lift").entries}
    assert any(word.suggested for word in words(path))
