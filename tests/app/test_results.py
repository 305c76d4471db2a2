"""The project screen says what is true of each file."""

import shutil
import time

import pytest

from igtassist.project.outcome import Cancelled
from igtassist.project.project import Project
from igtassist.project.settings_change import store
from igtassist.workflows import saving
from igtassist.workflows.conversion import Conversion
from igtassist.workflows.convert import convert_files
from tests.app.driving import choose, click, finished, press, settled, until
from tests.helpers import EXAMPLES, document, words
from tests.workflows.test_flex_backup import toy_backup

TOOLBOX = "\\tx evler geldi\n\\mb ev -ler gel -di\n\\ge house -PL come -PST\n\\ft houses came\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts").mkdir()
    return tmp_path / "texts"


@pytest.fixture
def opened(serve, visit):
    def open_folder():
        page = visit(serve())
        choose(page, "Open a folder or a file", "texts", "Use the whole folder “texts”")
        return page

    return open_folder


def rows(page):
    """The table of results, by file."""
    found = page.locator("#result .files tr:has(th[scope=row])").all()
    return {row.locator("th").text_content(): row.locator("td").text_content() for row in found}


def export(page, to):
    page.get_by_label("Format").select_option(to)
    click(page, "Export")


def test_each_damaged_file_is_named_with_its_cause(folder, opened):
    (folder / "good.txt").write_text(TOOLBOX)
    (folder / "crashed.tbx").write_bytes(bytes(5000))
    (folder / "garbled.xml").write_text('<document version="2"><interlinear-te\x01<<')
    (folder / "story --old.eaf").write_text("<ANNOTATION_DOC")
    (folder / "sound.wav").write_bytes(b"RIFF\0\0")
    (folder / "igtassist.toml").write_text("seed = 1\n")
    page = opened()
    export(page, "csv")
    found = rows(page)
    assert found.keys() == {"good.txt", "crashed.tbx", "garbled.xml", "story --old.eaf"}
    assert "filled with zeros" in found["crashed.tbx"] and "not well-formed" in found["garbled.xml"]
    assert "cut short" in found["story --old.eaf"] and "Converted" in found["good.txt"]
    page.locator("#result").get_by_text("1 other file passed over").click()
    page.wait_for_selector("#result .others:has-text('sound.wav')")
    assert page.get_by_label("Format").input_value() == "csv"


def test_a_read_only_file_keeps_its_name_and_its_cause(folder, opened):
    path = shutil.copy(EXAMPLES / "turkish.eaf", folder / "story --old.eaf")
    path.chmod(0o444)
    page = opened()
    click(page, "Fill in suggestions")
    assert rows(page) == {path.name: "Failed: it is read-only, so it was left as it is. Make it writable."}


def test_each_files_losses_stand_under_its_own_name(folder, opened):
    (folder / "again").mkdir()
    names = [*(f"{number}.txt" for number in range(13)), "again/0.txt"]
    for number, name in enumerate(names):
        (folder / name).write_text(f"{TOOLBOX}\\x{chr(97 + number)} 17\n")
    page = opened()
    export(page, "latex")
    found = {name.replace("\\", "/"): text for name, text in rows(page).items()}
    assert found.keys() == set(names)
    assert all(f"x{chr(97 + number)}" in found[name] for number, name in enumerate(names))


def test_nothing_is_shown_as_wrong_in_a_sound_folder(folder, opened):
    shutil.copy(EXAMPLES / "turkish.eaf", folder)
    (folder / "words.csv").write_text("form,gloss\nköy,village\ngöl,lake\nküçük,small\n", "utf-8")
    (folder / "read me.txt").write_text("These are my texts.\n")
    page = opened()
    page.get_by_label("Language of the glosses").fill("en")
    press(page, "Enter")
    page.get_by_label("Language of the glosses").fill("")
    press(page, "Enter")
    for step in ([], ["Fill in suggestions"], ["Export"], ["Take suggestions out"] * 2):
        if step:
            choose(page, *step)
        assert not page.locator("main :is(.warning, .notice)").locator("visible=true").all_text_contents()
    assert not (folder / "igtassist.toml").exists()


def test_a_remedy_is_a_button_that_mends_the_problem(folder, opened):
    (folder / "old.txt").write_bytes(TOOLBOX.replace("houses", "hüses").encode("cp1252"))
    page = opened()
    assert "--" not in page.text_content("main") and "`" not in page.text_content("main")
    click(page, "Set the code page")
    page.keyboard.type("cp1252")
    press(page, "Enter")
    assert "2 glossed by you" in page.text_content("#totals") and not page.locator("main .warning").count()


def test_cancelled_filling_says_which_files_were_written(folder, opened, serve, monkeypatch):
    paths = [shutil.copy(EXAMPLES / "turkish.txt", folder / f"{number}.txt") for number in range(4)]
    save = saving.save

    def cancel_at_the_second(source, *arguments):
        serve.workspace.job.cancelled = source.path == paths[1]
        return save(source, *arguments)

    monkeypatch.setattr(saving, "save", cancel_at_the_second)
    page = opened()
    click(page, "Fill in suggestions")
    changed = [path.name for path in paths if any(word.suggested for word in words(path))]
    assert list(rows(page)) == changed == ["0.txt", "1.txt"] and "Cancelled" in page.text_content("#result")
    assert "138 suggested" in page.text_content("#totals")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_cancelled_export_lists_just_the_files_that_it_has_written(folder, tmp_path, jobs):
    for number in range(60):
        shutil.copy(EXAMPLES / "turkish.txt", folder / f"{number}.txt")

    def progress(stage, done, total):
        if done:
            raise Cancelled

    report = convert_files(Project.open(folder), tmp_path / "out", Conversion("eaf"), jobs=jobs, progress=progress)
    assert report.cancelled and 0 < len(report.converted) < 60
    assert {file.output for file in report.converted} == set((tmp_path / "out").iterdir())


def test_a_cancelled_change_of_roles_leaves_the_old_role(folder, opened, monkeypatch):
    def endless(project, progress):
        while True:
            time.sleep(0.02)
            progress("Reading", 0, 1)

    tier = document(shutil.copy(EXAMPLES / "turkish.eaf", folder / "a.eaf")).roles["translation"][0]
    page = opened()
    page.get_by_text("What each tier holds").click()
    monkeypatch.setattr("igtassist.app.workspace.check_files", endless)
    page.get_by_label(f"Role of {tier}", exact=True).select_option("ignore")
    page.wait_for_selector("#job[open]")
    click(page, "Cancel")
    assert page.get_by_label(f"Role of {tier}", exact=True).input_value() == ""
    assert not (folder / "igtassist.toml").exists()


def test_a_role_is_saved_when_it_is_chosen_and_not_at_each_arrow(folder, opened):
    tier = document(shutil.copy(EXAMPLES / "turkish.eaf", folder / "a.eaf")).roles["translation"][0]
    page = opened()
    page.get_by_text("What each tier holds").click()
    page.get_by_label(f"Role of {tier}", exact=True).focus()
    press(page, "ArrowDown", "End", "ArrowUp")
    assert not (folder / "igtassist.toml").exists()
    press(page, "Enter")
    assert f"note={tier}" in (folder / "igtassist.toml").read_text("utf-8")
    assert page.evaluate("document.activeElement.ariaLabel") == f"Role of {tier}"


def test_a_double_click_is_one_click(folder, serve, visit, tmp_path):
    (folder / "a.txt").write_text(TOOLBOX)
    page = visit(serve())
    click(page, "Open a folder or a file")
    page.locator("#question").get_by_role("button", name="texts").dblclick(delay=150)
    click(page, "Use the whole folder “texts”")
    assert page.text_content("#files") == "texts"
    page.get_by_role("button", name="Export").dblclick()
    settled(page)
    assert [path.name for path in (tmp_path / "igtassist/exports").iterdir()] == ["texts eaf"]


def test_the_guesses_in_a_backup_are_counted_once_and_can_be_taken_out(folder, opened):
    toy_backup(folder)
    page = opened()
    totals = page.text_content("#totals")
    click(page, "Write a backup with guesses")
    [guesses] = [text.split()[1] for text in rows(page).values()]
    assert page.text_content("#totals").startswith(totals.partition(" 0 suggested")[0] + f" {guesses} suggested")
    click(page, "Open the new backup")
    assert int(guesses) and f" {guesses} suggested" in page.text_content("#totals")
    click(page, "Start")
    page.locator("#recent").get_by_role("button").nth(1).click()
    settled(page)
    choose(page, "Take suggestions out", "Take suggestions out")
    assert f"Removed {guesses} suggestions" in rows(page)["p.igtassist.fwbackup"]
    assert page.text_content("#totals") == totals


def test_exports_and_the_example_are_no_part_of_a_project_above_them(example, serve, visit, tmp_path, monkeypatch):
    example("eaf")
    page = visit(serve())
    click(page, "Open the example")
    click(page, "Start")
    choose(page, "Open a folder or a file", "Up", "Up", f"Use the whole folder “{tmp_path.name}”")
    export(page, "toolbox")
    [exported] = (tmp_path / "igtassist/exports").rglob("*.*")
    exported.write_bytes(exported.read_bytes() + b"\n")
    click(page, "Fill in suggestions")
    assert list(rows(page)) == ["turkish.eaf"]


def test_changes_that_other_programs_make_are_noticed(folder, opened, tmp_path):
    (folder / "a.txt").write_text(TOOLBOX)
    (tmp_path / "words.csv").write_text("form,gloss\nev,house\n")
    (tmp_path / "broken.eaf").write_text("<ANNOTATION_DOC")
    page = opened()
    choose(page, "Add a dictionary", "Up", "words.csv")
    choose(page, "Add glossed texts", "broken.eaf")
    assert "not kept" in page.text_content("#result") and "broken.eaf" in page.text_content("#result .warning")
    (folder / "b.txt").write_text(TOOLBOX)
    page.wait_for_selector("#totals:has-text('2 files')")
    (tmp_path / "words.csv").unlink()
    page.wait_for_selector("#project .warning:has-text('words.csv')")
    click(page, "Remove")
    assert not page.locator("main .warning").count()


def test_a_lift_file_is_offered_on_accepting_in_flextext(folder, opened, tmp_path):
    shutil.copy(EXAMPLES / "turkish.flextext", folder)
    page = opened()
    click(page, "Fill in suggestions")
    click(page, "Accept the sure ones")
    assert page.get_by_label("Also write a LIFT file").is_checked()
    page.locator("#question .main").click()
    [lift] = until(lambda: list((tmp_path / "igtassist/exports").glob("*.lift")))
    page.wait_for_selector(f"#result:has-text('{lift.name}')")


def test_the_chooser_says_so_if_igtassist_has_stopped(serve, visit):
    page = visit(serve())
    serve.stop()
    click(page, "Open a folder or a file")
    page.wait_for_selector("#question:has-text('not answering')")
    click(page, "Cancel")
    assert not page.locator("#question").is_visible()


def test_a_role_reaches_a_file_that_has_roles_of_its_own(folder, serve):
    for name in ("a.txt", "b.txt"):
        (folder / name).write_text(TOOLBOX + "\\nt a note\n")
    store(folder / "a.txt", {"tier": [("ignore", "nt")]})
    address = serve()
    serve.workspace.choose([folder])
    file = finished(address, "run", name="check")["project"]["files"][0]
    files = finished(address, "setting", key="tier", value="note=ft", id=file["id"])["project"]["files"]
    told = [{tier["name"]: tier["told"] for tier in file["tiers"] if tier["told"]} for file in files]
    assert told == [{"ft": "note", "nt": "ignore"}, {"ft": "note"}]


def test_undo_says_beforehand_what_it_will_take_back(folder, opened):
    shutil.copy(EXAMPLES / "turkish.txt", folder)
    page = opened()
    click(page, "Review")
    press(page, "Enter")
    click(page, "Project")
    click(page, "Fill in suggestions")
    for what, warnings in (("filling", 0), ("review", 1)):
        click(page, "Undo the last change")
        page.wait_for_selector(f"#question[open]:has-text('Take back the {what} in turkish.txt?')")
        assert page.locator("#question .warning").count() == warnings
        page.locator("#question .main").click()
        page.wait_for_selector(f"#result:has-text('Took back the {what}')")
    assert (folder / "turkish.txt").read_bytes() == (EXAMPLES / "turkish.txt").read_bytes()
