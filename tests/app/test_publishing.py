"""Copying and publishing in the app, and the website in a browser, from a disk and with no network."""

import lxml.html
import pytest
from axe_playwright_python.sync_playwright import Axe

import igtassist
from igtassist.project import explanations
from tests.app.driving import call, choose, click, press, settled
from tests.helpers import CORPORA, needs_shared
from tests.workflows.publishing.texts import MARKUP, corpus, markup, paragraphs, silence, story, tables, tones

_CLIPBOARD = "async (type) => (await (await navigator.clipboard.read())[0].getType(type)).text()"


def assert_accessible(page):
    serious = (own for own in Axe().run(page).response["violations"] if own["impact"] in ("serious", "critical"))
    assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in serious]


def copy(page, label, kind="text/plain"):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    click(page, label)
    page.wait_for_selector("#question .ticks", state="hidden")
    return page.evaluate(_CLIPBOARD, kind)


def test_a_sentence_and_a_set_of_hits_are_copied_from_the_review(example, serve, visit):
    page = visit(serve(example("eaf")))
    press(page, "Enter", "v")
    assert_accessible(page)
    pasted = lxml.html.fromstring(copy(page, "Copy for Word", "text/html"))
    rows = [[cell.text_content() for cell in row] for row in pasted.iter("tr")]
    assert rows[0] == ["(1)", "Dün dedemle göle gittik."] and rows[2][1:3] == ["yesterday", "grandfather-1sg.poss-com?"]
    assert (
        "small-caps" in pasted.xpath("string(//span[.='poss']/@style)") and "not been reviewed" in pasted.text_content()
    )
    assert "Copied 1 example" in page.text_content("#message")
    page.fill("#query", "grandfather")
    press(page, "Enter")
    sentences = page.locator("#finder .hit").count()
    click(page, "Copy as examples")
    page.get_by_label("Translations").uncheck()
    latex = copy(page, "Copy for LaTeX (ExPex)")
    assert latex.count(r"\begingl") == sentences > 1 and "‘" not in latex and r"\providecommand{\unreviewed}" in latex


def test_too_many_hits_are_refused(example, serve, monkeypatch):
    monkeypatch.setattr("igtassist.workflows.publishing.snippets.COPIED_SENTENCES", 2)
    answer = call(serve(example("eaf")), "examples", to="docx", search={"text": "PL", "field": "gloss"})
    assert "at most 2 can be copied" in answer["error"]


def test_a_label_is_explained_in_the_inventory_and_so_in_what_is_published(serve, visit, tmp_path):
    igtassist.write([story()], path := tmp_path / "cats.flextext")
    page = visit(serve())
    choose(page, "Open a folder or a file", "cats.flextext")
    click(page, "Revise the corpus")
    assert page.get_by_label("Explanation of LOC").get_attribute("placeholder") == "locative"
    page.get_by_label("Explanation of EVID").fill("hearsay")
    press(page, "Tab")
    page.wait_for_selector("text=✓ Saved")
    assert explanations.of_files([path]) == {"evid": "hearsay"}
    click(page, "EVID")
    click(page, "Copy as examples")
    assert r"sleep-\textsc{evid}" in copy(page, "Copy for LaTeX (gb4e)")
    click(page, "Close")
    click(page, "Project")
    click(page, "Publish…")
    assert_accessible(page)
    page.get_by_label("From").select_option(label="cats.flextext")
    page.get_by_role("textbox", name="Sentences").fill("2")
    press(page, "Enter")
    page.wait_for_selector("#result >> text=cats.docx has 1 example from 1 file.")
    [document] = (tmp_path / "igtassist/exports").rglob("*.docx")
    assert len(tables(document)) == 1 and "evid\thearsay" in paragraphs(document)
    click(page, "Publish…")
    page.locator("#question select").first.select_option("html")
    assert page.get_by_role("textbox", name="Sentences").input_value() == "2"
    page.get_by_label("Title").fill("Our stories")
    press(page, "Enter")
    page.wait_for_selector("#result >> text=index.html")
    settled(page)
    assert "Our stories" in (tmp_path / "igtassist/exports/cats website/index.html").read_text("utf-8")


@pytest.fixture
def offline(browser, tmp_path):
    """Makes a site, moves it, and opens its first page. Nothing outside it may be asked for."""
    context, errors, site = browser.new_context(offline=True), [], tmp_path / "moved here"

    def open_site(paths):
        assert not igtassist.convert(paths, tmp_path / "site", to="html", join=True).failed
        (tmp_path / "site").rename(site)
        page = context.new_page()
        for event in ("pageerror", "dialog"):
            page.on(event, errors.append)
        page.on("request", lambda sent: sent.url.startswith((site.as_uri(), "data:")) or errors.append(sent.url))
        page.goto((site / "index.html").as_uri())
        return page

    yield open_site
    context.close()
    assert not errors


def search(page, text):
    page.get_by_label("Search for").fill(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page.locator("#hits a")


def test_a_site_plays_searches_and_switches_to_plain_text(offline, tmp_path):
    silence(corpus(tmp_path / "texts", story(), tones(), markup()) / "story.wav", seconds=30)
    page = offline(tmp_path / "texts")
    assert search(page, "KOPEK").all_text_contents() == ["Cats, s-03, A, 1:05–1:08"]
    assert search(page, "<script>").count() == 1 and MARKUP in page.text_content("#hits")
    search(page, "sleep-evid").click()
    page.evaluate(
        "(own => { own.onplaying = () => (window.begun = own.currentTime) })(document.querySelector('audio'))"
    )
    page.locator(":target .play").click()
    page.wait_for_function("(own => own.paused && own.currentTime >= 0.9)(document.querySelector('audio'))")
    assert page.evaluate("begun") >= 0.4 and page.evaluate("document.querySelector('audio').currentTime") < 30
    assert page.get_by_text("house-").is_visible()
    page.get_by_label("Plain text").check()
    page.reload()
    text, translation = (page.get_by_text(own).bounding_box() for own in ("evde uyumuş", "He slept"))
    assert not page.get_by_text("house-").is_visible() and text["y"] == translation["y"]
    page.get_by_role("link", name="Words").click()
    page.get_by_role("link", name="tr", exact=True).click()
    assert "dog-PL?" in page.text_content("table") and page.locator(".key").count()
    with page.expect_navigation():
        page.get_by_role("link", name="geldi").click()
    assert page.locator("#hits a").count() == 1


@needs_shared
@pytest.mark.parametrize(("name", "word"), [("doreco", "pear"), ("daakaka/texts.sfm", "abwilyep")])
def test_the_sites_of_real_corpora_work_and_have_no_serious_fault(offline, name, word):
    def check():
        # Axe takes half a minute for a whole page. The rest of it is made in the same way as its beginning.
        page.evaluate("for (const own of [...document.querySelectorAll('.example, tbody tr')].slice(12)) own.remove()")
        assert_accessible(page)

    page = offline(CORPORA / name)
    check()
    with page.expect_navigation():
        search(page, word).first.click()
    assert word in page.text_content(":target").lower()
    check()
    page.goto(page.url.partition("pages/")[0] + "pages/words-1.html")
    assert page.locator("tbody tr").count() > 50
    check()
