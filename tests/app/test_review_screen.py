"""The review screen in headless Chromium, and what is in the files afterwards."""

import wave
from collections import Counter

import pytest

import igtassist
from igtassist.igt import leipzig
from tests.app.driving import OPEN, SUFFIXES, click, lines, new_words, press, retype, saved, sentence, settled, until
from tests.helpers import analyses, backups, eaf, eaf_faults

each_format = pytest.mark.parametrize("suffix", SUFFIXES)


@pytest.mark.parametrize(
    ("suffix", "suggested_before"), [("eaf", False), ("eaf", True), ("flextext", True), ("txt", False)]
)
def test_a_file_is_reviewed_by_keyboard_alone(run, example, model, serve, visit, suffix, suggested_before):
    path = example(suffix)
    if suggested_before:
        run("suggest", path, "--model", model)
    before = path.read_bytes()
    page = visit(serve(path))
    # Dün dedemle göle gittik. Göl köyümüzden uzak. Sabah erken kalktık.
    press(page, "Enter")
    second = page.locator(".offer .gloss").nth(1).text_content()
    press(page, "2", "e")
    page.keyboard.type("göl-e")
    press(page, "Tab")
    page.keyboard.type("<script>alert(1)</script>")
    press(page, "Enter")
    assert "2 morphemes and 1 glosses" in page.text_content("#message")
    page.keyboard.type("-DA")
    assert not page.text_content("#message")
    page.wait_for_selector("#completions li:first-child:has-text('DAT')")
    press(page, "ArrowDown", "Enter", "x", "Enter", "z", "ArrowDown", "s")
    saved(page)
    assert page.locator("#text .decided .gloss").nth(2).text_content() == "<script>alert(1)</script>-DAT"
    assert page.text_content("#count").startswith("7 of ")

    found = new_words(path)
    glosses = [leipzig.gloss_of(word) for word in found[:10]]
    assert glosses[:4] == ["yesterday", second, "<script>alert(1)</script>-DAT", ""]
    assert glosses[7:] == ["morning", "early", "get.up-PST-1PL"]
    assert [word.glossed for word in found[:11]] == [True] * 3 + [False] * 4 + [True] * 3 + [False]
    assert found[3].declined and found[4].suggested == suggested_before
    assert len(backups(path)) == 1 + suggested_before and (suffix != "eaf" or not eaf_faults(path))
    after = path.read_bytes()
    press(page, *"zzzzz")
    saved(page)
    assert path.read_bytes() == before
    press(page, *"yyyyy")
    saved(page)
    assert path.read_bytes() == after


@pytest.mark.parametrize("key", ["2", "Enter"])
def test_the_analysis_that_was_shown_is_saved_though_the_ranking_has_moved_on(example, serve, visit, key):
    path = example("eaf")
    page = visit(serve(path))
    press(page, "ArrowRight")
    shown, sitting = page.locator(".offer .gloss").all_text_contents(), serve.workspace.sitting
    with sitting.answering():
        row = sitting.board.rows[OPEN]
        row.offers[1] = row.offers[1][2:]
        sitting.version += 1
        sitting.touched[OPEN] = sitting.version
    for _ in range(2):
        page.wait_for_event("response")
    assert len(shown) > 2 and page.locator(".offer .gloss").all_text_contents() == shown
    press(page, key)
    saved(page)
    assert leipzig.gloss_of(new_words(path)[1]) == shown[key == "2"]


@each_format
def test_the_buttons_keep_what_was_typed_and_a_double_click_decides_one_word(example, serve, visit, suffix):
    path = example(suffix)
    page = visit(serve(path))
    press(page, "ArrowRight")
    retype(page, "Dede=m-le", "Elder=my-with")
    click(page, "rest of sentence")
    page.get_by_role("button", name="accept").dblclick()
    saved(page)
    found = new_words(path)
    assert [word.glossed for word in found[:7]] == [False, True, True, True, True, False, False]
    assert lines(found[1]) == ("Dede=m-le", "Elder=my-with")


@each_format
def test_old_work_is_corrected_in_all_like_words_after_a_preview(example, serve, visit, suffix):
    path = example(suffix)
    before = analyses(path)
    (form, morphs, gloss), uses = Counter(own for own in before if "-" in own[2]).most_common(1)[0]
    page = visit(serve(path))
    page.fill("#query", form.swapcase())
    page.select_option("#field", "word")
    click(page, "Find")
    page.locator("#finder .hit").filter(has=page.locator(f"b:text-is('{form}')")).first.click()
    settled(page)
    assert page.text_content("#word") == form and "human" in page.get_attribute(".current", "class")
    retype(page, morphs, new := "other-" + gloss.partition("-")[2])
    click(page, "all like words")
    page.locator("#question label").filter(has=page.locator(f"b:text-is('{form}')")).first.uncheck()
    click(page, "Apply here")
    saved(page)
    pairs = list(zip(before, analyses(path), strict=True))
    assert [now[2] for old, now in pairs if old == (form, morphs, gloss)] == [new, gloss, *[new] * (uses - 2)]
    assert uses > 2 and all(old == now for old, now in pairs if old[0].lower() != form.lower())
    assert suffix != "eaf" or not eaf_faults(path)


def test_an_alternative_is_inspected_before_it_is_picked_and_every_line_is_edited(example, serve, visit):
    path = example("flextext")
    page = visit(serve(path))
    press(page, "ArrowRight")
    page.locator(".offer .lines").nth(1).click()
    second = page.locator(".offer .gloss").nth(1).text_content()
    assert page.text_content(".inspected .gloss") == second and page.text_content("#count").startswith("0 of")
    click(page, "edit")
    assert page.input_value("#glosses") == second
    page.get_by_label("Category of").first.fill("kin")
    page.get_by_label("Word gloss").fill("with my grandfather")
    click(page, "accept")
    saved(page)
    word = new_words(path)[1]
    assert (lines(word)[1], word.morphemes[0].category, word.gloss) == (second, "kin", "with my grandfather")
    press(page, "ArrowLeft")
    assert "kin" in page.text_content("#evidence .lines-table")


def test_finding_ones_way_and_the_place_is_kept(example, serve, visit):
    path = example("flextext")
    page = visit(serve(path))
    press(page, "n")
    assert "unsure" in page.get_attribute(".current", "class")
    press(page, "o")
    assert "Most useful" in page.text_content("#order") and "unsure" in page.locator(".sentence").first.inner_html()
    press(page, "o", "t")
    assert "69 to review" in page.locator("#finder .hit").last.text_content()
    page.keyboard.type("6")
    press(page, "Enter", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert page.text_content("#word") == "atlar"
    press(page, "k")
    assert page.text_content("#finder h2") == "Concordance of at"
    assert all(text.startswith("horse") for text in page.locator("#finder .hit .gloss").all_text_contents())
    assert page.locator("#finder .hit").count() >= 3
    page.locator("#text").evaluate("text => text.scrollTop = 0")
    press(page, "Enter")  # which shows the word again, and does not accept it unseen
    assert page.text_content(".current .form") == "atlar" and page.text_content("#count").startswith("0 of")
    page.close()
    serve.stop()
    assert visit(serve(path)).text_content(".current .form") == "atlar"


def test_each_tab_has_its_own_undo(example, serve, visit):
    path = example("txt")
    one = visit(address := serve(path))
    other = visit(address)
    press(one, "Enter")
    press(other, "ArrowDown", "Enter")
    press(one, "z", "z")
    assert one.text_content("#message") == "There is nothing to undo."
    press(one, "ArrowRight")
    assert not one.text_content("#message")
    saved(one)
    assert [word.form for word in new_words(path) if word.glossed] == ["Göl"]


@each_format
def test_decisions_survive_another_programs_save(example, serve, visit, suffix):
    path = example(suffix)
    theirs = path.read_bytes().replace(b"esterday", b"ESTERDAY", 1)
    page = visit(serve(path))
    retype(page, "dün", "the.day.before")
    press(page, "Enter")
    saved(page)
    path.write_bytes(theirs)  # it had the file open all along
    page.wait_for_selector("#message:has-text('applied again')")
    saved(page)
    assert b"ESTERDAY" in path.read_bytes() and lines(sentence(path, OPEN)[0])[1] == "the.day.before"
    assert page.text_content("#word") == "dedemle"


@each_format
def test_decisions_on_a_read_only_file_go_in_once_it_is_writable(example, serve, visit, suffix):
    path = example(suffix)
    path.chmod(0o444)
    before = path.read_bytes()
    page = visit(serve(path))
    press(page, "Enter")
    page.wait_for_selector("#trouble:has-text('read-only')")
    assert "decisions are kept" in page.text_content("#trouble") and " -o" not in page.text_content("#trouble")
    saved(page)
    assert new_words(path)[0].glossed and path.read_bytes() == before
    path.chmod(0o644)
    page.wait_for_selector("#trouble", state="hidden")
    assert new_words(path)[0].glossed and path.read_bytes() != before


def test_a_fault_in_ranking_is_shown_and_saving_goes_on(example, serve, visit, monkeypatch):
    path = example("eaf")
    page = visit(serve(path))
    monkeypatch.setattr("igtassist.models.glosser.Glosser.suggest", lambda *arguments: 1 / 0)
    press(page, "Enter")
    page.wait_for_selector("#trouble:has-text('no longer learn')")
    press(page, "Enter")
    saved(page)
    assert [word.glossed for word in new_words(path)[:3]] == [True, True, False]


def test_examples_quote_their_translations(example, serve, visit):
    path = example("eaf")
    page = visit(serve(path))
    translations = {f"‘{own.translation()}’" for own in igtassist.read(path)[0].sentences}
    quoted = page.locator(".example .quotation").all_text_contents()
    assert quoted and set(quoted) <= translations


def with_recording(path, link, more=""):
    descriptor = f'<MEDIA_DESCRIPTOR MEDIA_URL="{link}" MIME_TYPE="audio/x-wav" {more}/><PROPERTY'
    path.write_text(path.read_text("utf-8").replace("<PROPERTY", descriptor, 1), "utf-8")
    return path


def test_a_key_plays_the_sentence_from_the_recordings_time_origin(example, serve, visit, tmp_path):
    with wave.open(str(recording := tmp_path / "my sound.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 400)
    page = visit(serve(with_recording(example("eaf"), "file:///D:/old/my%20sound.wav", 'TIME_ORIGIN="20000"')))
    page.keyboard.press("p")
    page.wait_for_selector(".playing:has-text('stop')")
    player = page.locator("#player")
    until(lambda: player.evaluate("audio => audio.played.length"))
    assert player.evaluate("audio => audio.played.start(0)") == pytest.approx(3.0 * OPEN + 20, abs=0.1)
    recording.write_bytes(b"no sound")
    press(page, "ArrowDown", "p")
    page.wait_for_selector("#message:has-text('cannot play')")
    assert not page.locator(".playing").count()


def test_right_to_left_goes_by_most_words_and_the_end_is_told_truly(serve, visit, tmp_path):
    path = tmp_path / "hebrew.txt"
    glossed = "\\t הילד אכל לחם\n\\m ה-ילד אכל לחם\n\\g DEF-boy ate bread\n\\l The boy ate bread.\n\n"
    misaligned = "\\t הילד אכל\n\\m ה-ילד אכל לחם\n\\g DEF-boy\n\\l The boy ate.\n\n"
    path.write_text(glossed * 3 + misaligned + "\\t Tom אכל לחם\n\\l Tom ate bread.\n", "utf-8")
    page = visit(serve(path, model=None, engine="lookup"))
    first, second = (page.locator(".sentence").last.locator(".word").nth(n).bounding_box()["x"] for n in (0, 1))
    assert first > second
    press(page, "Enter")  # with nothing to accept, this asks for a gloss
    page.keyboard.type("Tom")
    press(page, "Shift+Enter")
    assert page.text_content("#message").startswith(
        "No suggestion is left to review. Still without your gloss: 2 words,"
    )


def test_morphs_with_times_are_glossed_anew_but_not_cut_anew(serve, visit, tmp_path):
    path = tmp_path / "timed.eaf"
    tiers = [
        ("tx", None, "top", ["evler geldi"] * 4),
        ("word", "tx", "ts", [["evler", "geldi"]] * 4),
        ("mb", "word", "ts", [["ev", "-ler"], ["gel", "-di"]] * 4),
        ("ge", "mb", "as", ["house", "-PL", "come", "-PST"] * 4),
    ]
    path.write_bytes(eaf(tiers))
    page = visit(serve(path, model=None, engine="lookup"))
    retype(page, "e-vler", "home-PL")
    press(page, "Enter")
    assert "cut them anew in ELAN" in page.text_content("#message")
    page.fill("#morphs", "ev-ler")
    press(page, "Enter")
    saved(page)
    assert lines(sentence(path, 0)[0]) == ("ev-ler", "home-PL") and path.read_bytes().count(b"<ALIGNABLE") == 28


def test_typing_is_not_dropped_by_a_click_and_undo_outlives_a_reload(example, serve, visit):
    path = example("txt")
    page = visit(serve(path))
    retype(page, "dün", "eve")
    page.locator("#text .suggested").last.click()
    click(page, "Project")
    assert "First save or cancel" in page.text_content("#message")
    click(page, "save")
    saved(page)
    assert lines(new_words(path)[0]) == ("dün", "eve")
    page.reload()
    settled(page)
    press(page, "z")
    saved(page)
    assert not new_words(path)[0].glossed
