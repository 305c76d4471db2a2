"""The start and project screens in headless Chromium."""

import os
import shutil
import threading
import tomllib

import pytest

from tests.app.driving import SUFFIXES, choose, click, new_words, press, settled
from tests.helpers import EXAMPLES, document, words
from tests.workflows.test_flex_backup import toy_backup


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_whole_job_by_mouse(example, serve, visit, tmp_path, suffix):
    path = example(suffix)
    before = path.read_bytes()
    page = visit(serve())
    choose(page, "Open a folder or a file", path.name)
    assert "69 still open" in page.text_content("#totals") and page.locator(".file .word .gloss").first.text_content()
    click(page, "How good will it be?")
    assert "in 100 suggestions will be fully right" in page.text_content("#result")
    click(page, "Fill in suggestions")
    assert "Filled 69 words" in page.text_content("#result") and "igtassist re" not in page.text_content("#result")
    assert all(word.suggested for word in new_words(path))
    choose(page, "Take suggestions out", "Take suggestions out")
    assert path.read_bytes() == before
    click(page, "Review")
    press(page, "Enter")
    click(page, "Project")
    assert "68 still open" in page.text_content("#totals") and new_words(path)[0].glossed
    page.get_by_label("Format").select_option("xlsx")
    click(page, "Export")
    assert len(words(tmp_path / "igtassist/exports/turkish xlsx/turkish.xlsx")) == len(words(path))
    click(page, "Quit")
    assert "Saved 1 decision" in page.text_content("main")
    serve.thread.join()
    page = visit(serve())
    click(page, path.name)  # among the recent projects
    assert "68 still open" in page.text_content("#totals")


def test_roles_and_dictionaries_are_kept_in_the_settings(serve, visit, tmp_path):
    page = visit(serve())
    click(page, "Open the example")
    folder = tmp_path / "igtassist/example"
    (folder / "igtassist.toml").write_text("# mine\nseed = 3\n")
    (folder / "words.csv").write_text("form,gloss\ngöl,lagoon\n", "utf-8")
    tier = document(folder / "turkish.eaf").roles["translation"][0]
    page.get_by_text("What each tier holds").click()
    page.get_by_label(f"Role of {tier}", exact=True).select_option("ignore")
    settled(page)
    assert not page.locator(".file .translation").count()
    choose(page, "Add a dictionary", "words.csv")
    assert "words.csv: 1 entry" in page.text_content(".dictionary")
    settings = (folder / "igtassist.toml").read_text("utf-8")
    assert "# mine" in settings
    assert tomllib.loads(settings) == {
        "seed": 3,
        "for": {"turkish.eaf": {"tier": [f"ignore={tier}"], "lexicon": ["words.csv"]}},
    }
    click(page, "Fill in suggestions")
    assert "Used the dictionary" in page.text_content("#result")
    page.get_by_label(f"Role of {tier}", exact=True).select_option("")
    settled(page)
    assert page.locator(".file .translation").count() and "tier" not in (folder / "igtassist.toml").read_text("utf-8")


def test_a_text_with_nothing_to_learn_from_leads_on_to_a_glossed_copy(serve, visit, tmp_path):
    (tmp_path / "story.txt").write_text("Dün göle gittik.\nSabah erken kalktık.\n", "utf-8")
    (tmp_path / "old").mkdir()
    shutil.copy(EXAMPLES / "turkish.eaf", tmp_path / "old")
    page = visit(serve())
    choose(page, "Open a folder or a file", "story.txt")
    assert "Nothing is glossed here yet" in page.text_content("#project")
    choose(page, "Add glossed texts", "old", "Use the whole folder “old”")
    click(page, "Gloss a copy")
    click(page, "Open the copy")
    assert "6 suggested" in page.text_content("#totals")
    assert [word.suggested for word in words(tmp_path / "story.igtassist.eaf")] == [True] * 6
    click(page, "Review")  # the copy learns from what its original did
    assert page.text_content("#count") == "0 of 6 words"


def test_a_flex_backup_gets_a_new_one_with_guesses(serve, visit, tmp_path):
    path = toy_backup(tmp_path)
    before = path.read_bytes()
    page = visit(serve())
    choose(page, "Open a folder or a file", path.name)
    click(page, "Write a backup with guesses")
    assert "a NEW name" in page.text_content("#result") and path.read_bytes() == before
    assert document(path.with_suffix(".igtassist.fwbackup")).sentences


def test_a_plugin_is_installed_in_a_chosen_folder(serve, visit, tmp_path):
    (tmp_path / "extensions").mkdir()
    page = visit(serve())
    choose(page, "Install in a folder", "extensions", "Use the whole folder “extensions”")
    assert (tmp_path / "extensions/igtassist/igtassist.cmdi").exists() and "Restart ELAN" in page.text_content(
        "#result"
    )
    page.reload()
    settled(page)
    click(page, "Remove")
    assert not list((tmp_path / "extensions").iterdir())


def test_long_work_shows_progress_and_is_cancelled(serve, visit, tmp_path, monkeypatch):
    def endless(self, progress):
        while not threading.Event().wait(0.02):
            progress("Adapting", 1, 4)

    monkeypatch.setattr("igtassist.models.glosser.Glosser.train", endless)
    page = visit(serve())
    click(page, "Open the example")
    page.get_by_role("button", name="Fill in suggestions").click()
    page.wait_for_selector("#job[open]:has-text('Adapting')")
    click(page, "Cancel")
    assert "Cancelled" in page.text_content("#result")
    assert (tmp_path / "igtassist/example/turkish.eaf").read_bytes() == (EXAMPLES / "turkish.eaf").read_bytes()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such file names")
def test_a_file_name_with_markup_is_shown_as_text(example, serve, visit):
    name = "<img src=x onerror=alert(1)>.txt"
    example("txt").rename(example("txt").with_name(name))
    page = visit(serve())
    choose(page, "Open a folder or a file", name)
    assert page.text_content(".file b") == page.text_content("#files") == name and not page.locator("img").count()


@pytest.mark.parametrize(("width", "scheme"), [(1300, "light"), (420, "dark")])
def test_no_screen_has_a_serious_fault_of_accessibility(serve, visit, width, scheme):
    from axe_playwright_python.sync_playwright import Axe

    def check():
        violations = Axe().run(page).response["violations"]
        serious = (fault for fault in violations if fault["impact"] in ("serious", "critical"))
        assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in serious]
        assert page.evaluate("document.querySelector('main').scrollWidth") <= width

    page = visit(serve())
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    check()
    click(page, "Open a folder or a file")
    page.wait_for_selector("#chooser button")
    check()
    click(page, "Cancel")
    click(page, "Open the example")
    page.get_by_text("What each tier holds").click()
    click(page, "How good will it be?")
    check()
    click(page, "Review")
    for keys in (["k"], ["Escape", "e"], ["Escape", "a"], ["Escape", "m"]):
        press(page, *keys)
        check()
    press(page, "Escape")
    click(page, "Revise")
    for part, shown in (("Words", "table"), ("Replace", "form"), ("Dictionary", ".card")):
        click(page, part)
        page.wait_for_selector(f"#revise {shown}")
        check()


def test_a_choice_that_does_harm_is_not_kept(serve, visit, tmp_path):
    page = visit(serve())
    click(page, "Open the example")
    folder = tmp_path / "igtassist/example"
    (folder / "prices.csv").write_text("item,price\nrice,3\nfuel,20\n")
    choose(page, "Add a dictionary", "prices.csv")
    assert "prices.csv: it has" in page.text_content("#result .warning")
    page.get_by_text("What each tier holds").click()
    page.get_by_label("Role of A_word-txt-tr").select_option("gloss")
    settled(page)
    assert "not kept" in page.text_content("#result") and page.get_by_label("Role of A_word-txt-tr").is_visible()
    assert not (folder / "igtassist.toml").exists()


def test_a_tab_does_nothing_to_a_project_that_another_tab_has_opened(example, serve, visit):
    path = example("txt")
    before = path.read_bytes()
    one = visit(address := serve())
    click(one, "Open the example")
    other = visit(address)
    click(other, "Start")
    choose(other, "Open a folder or a file", path.parent.name, path.name)
    click(one, "Fill in suggestions")
    assert "Nothing was done" in one.text_content("#result") and path.read_bytes() == before
