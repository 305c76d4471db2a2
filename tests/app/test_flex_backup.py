"""Reviewing a FLEx backup in the browser."""

from tests import flex_projects
from tests.app.driving import call, click, finished, press, retype, saved, settled
from tests.flex_projects import Project
from tests.helpers import words
from tests.workflows.flex_invariants import check_confirmed


def test_a_backup_is_reviewed_and_its_new_morphemes_are_listed_before_leaving(serve, visit, tmp_path):
    project = flex_projects.with_hard_cases(Project())
    project.entry("xilo<b>f", ["lizard"])
    path = project.save(tmp_path / "p.fwbackup")
    address = serve()
    serve.workspace.start("Reading", lambda progress: serve.workspace.open([path], progress))
    finished(address, "state")
    page = visit(address)
    page.locator("#project").get_by_role("button", name="Review", exact=True).click()
    page.wait_for_selector(".offer")
    page.locator("#text .word", has_text="zuvakqq").nth(1).click()
    settled(page)
    assert "FLEx's guess" in page.locator(".offer", has_text="spit").first.inner_text()
    press(page, "w")
    assert "is in the lexicon" in page.inner_text("#message")

    page.locator("#text .word", has_text="xilofqq").click()
    settled(page)
    retype(page, "xilof-qq", "lizard-DU")
    press(page, "Enter")
    saved(page)
    page.get_by_role("button", name="2 new morphemes").wait_for()
    page.click("#to-project")
    assert (
        page.get_by_label("What xilof becomes")
        .locator("option:checked")
        .inner_text()
        .startswith("Another form of xilo<b>f ‘lizard’")
    )
    page.get_by_label("What -qq becomes").select_option(label="No entry yet")
    click(page, "Add them to the lexicon")
    page.wait_for_selector("#project .results")
    said = page.inner_text("#project .results")
    assert "new allomorphs: 1" in said and "1 morpheme" in said and "p.reviewed.fwbackup" in said
    check_confirmed(path, output := tmp_path / "p.reviewed.fwbackup")
    [word] = [word for word in words(output) if word.form == "xilofqq"]
    assert [morpheme.gloss for morpheme in word.morphemes] == ["lizard", ""] and word.gloss == "lizard-DU"
    assert call(address, "undoable")["what"] == "the review"


def test_a_backup_in_a_folder_is_reviewed_only_once_it_is_opened_by_itself(serve, visit, tmp_path):
    flex_projects.with_hard_cases(Project()).save(tmp_path / "p.fwbackup")
    address = serve()
    serve.workspace.start("Reading", lambda progress: serve.workspace.open([tmp_path], progress))
    finished(address, "state")
    page = visit(address)
    assert page.is_disabled("#to-review")
    click(page, "Open it by itself")
    assert page.is_enabled("#to-review")
