"""The main ways through the app in headless Firefox. Playwright cannot drive an ordinary one, so Selenium does."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

from tests.app.driving import lines, new_words, until
from tests.app.test_first_day import transcribed
from tests.helpers import analyses, document, words


class Page:
    def __init__(self, driver):
        self.driver = driver

    def visit(self, address):
        self.driver.get(address)
        self.driver.execute_script("addEventListener('error', (event) => (window.failure = event.message))")
        self.shown("main > div:not([hidden])")
        self.settle()

    def settle(self):
        self.shown("body:not([data-busy])")
        assert not self.driver.execute_script("return window.failure")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def shown(self, selector, text=""):
        """The first such element that is displayed, once there is one."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((node) => node.checkVisibility() && node.textContent.includes(arguments[1]))"""
        return until(lambda: self.driver.execute_script(script, selector, text))

    def text(self, selector):
        return self.shown(selector).get_property("textContent")

    def click(self, label, within="body"):
        self.shown(f"{within} :is(button, summary)", label).click()
        self.settle()

    def choose(self, label, *names):
        self.click(label)
        for name in names:
            self.click(name, "#question")
        self.settle()

    def press(self, *keys):
        for key in keys:
            ActionChains(self.driver).send_keys(key).perform()
            self.settle()


@pytest.fixture(scope="module")
def firefox():
    program, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not program or not driver:
        pytest.skip("Firefox and geckodriver are not installed")
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as running:
        running.set_window_size(1366, 740)
        yield running


@pytest.fixture
def page(firefox, serve):
    yield Page(firefox)
    firefox.get("about:blank")


def test_a_project_is_opened_filled_exported_and_emptied_again(page, example, serve, tmp_path):
    path = example("eaf")
    before = path.read_bytes()
    page.visit(serve())
    page.choose("Open a folder or a file", path.name)
    assert "69 still open" in page.text("#totals")
    page.click("Fill in suggestions")
    assert "Filled 69 words" in page.text("#result .files")
    Select(page.shown("#export-format")).select_by_value("csv")
    page.driver.execute_script("arguments[0].scrollIntoView()", export := page.shown("button", "Export"))
    ActionChains(page.driver).double_click(export).perform()
    page.shown("#result", "Converted 1 file")
    [exported] = (tmp_path / "igtassist/exports").rglob("*.csv")
    assert len(words(exported)) == len(words(path))
    page.choose("Take suggestions out", "Take suggestions out")
    page.shown("#totals", " 0 suggested")
    assert path.read_bytes() == before


def test_a_role_is_saved_when_it_is_chosen(page, example, serve, tmp_path):
    path = example("eaf")
    tier = document(path).roles["translation"][0]
    page.visit(serve())
    page.choose("Open a folder or a file", path.name)
    page.click("What each tier holds")
    page.shown(f"[aria-label='Role of {tier}']").send_keys(Keys.DOWN, Keys.END, Keys.UP)
    page.settle()
    assert not (tmp_path / "igtassist.toml").exists()
    page.press(Keys.TAB)
    assert f"note={tier}" in (tmp_path / "igtassist.toml").read_text("utf-8")
    Select(page.shown(f"[aria-label='Role of {tier}']")).select_by_value("")
    until(lambda: not (tmp_path / "igtassist.toml").exists())


def test_words_are_accepted_typed_rejected_and_undone_by_keyboard(page, example, serve):
    path = example("flextext")
    before = path.read_bytes()
    page.visit(serve(path))
    page.press(Keys.ENTER, "e", "dede-m-le", Keys.TAB, "<b>elder-my-with", Keys.ENTER, "x", "s")
    page.shown("#saved.done")
    found = new_words(path)
    assert [word.glossed for word in found[:5]] == [True, True, False, True, False] and found[2].declined
    assert lines(found[1]) == ("dede-m-le", "<b>elder-my-with") and not page.all("#text b")
    page.press(*"zzzz")
    until(lambda: path.read_bytes() == before)


def test_a_search_leads_to_a_word_and_back(page, example, serve):
    page.visit(serve(example("txt")))
    start = page.text("#word")
    page.press("f", "village-LOC", Keys.ENTER)
    page.shown("#finder .hit").click()
    page.settle()
    assert page.text("#word") == "köyde"
    page.driver.back()
    page.shown("#word", start)


def test_the_first_day(page, serve, tmp_path):
    path = transcribed(tmp_path)
    page.visit(serve())
    page.choose("Open a folder or a file", path.name)
    page.choose("Start glossing", "Start glossing")
    page.shown("#text .current")
    page.press("g", "Ayşe", Keys.ENTER)
    page.shown("#saved.done")
    until(lambda: analyses(path)[0] == ("Ayşe", "Ayşe", "Ayşe"))
