"""Nothing that was shown as saved is lost, and what is saved is what was shown."""

import gc
import threading
from pathlib import Path

import pytest

import igtassist
from igtassist.app.review import api
from igtassist.app.workspace import Workspace
from igtassist.collector import paused_collector
from igtassist.converters.document import ReadOptions
from igtassist.models.settings import silent
from igtassist.project import corpus
from igtassist.workflows import saving
from igtassist.workflows.review import reviewed_file
from tests import toy
from tests.app.driving import (
    OPEN,
    SUFFIXES,
    call,
    click,
    lines,
    new_words,
    press,
    retype,
    saved,
    sentence,
    settled,
    typed,
    until,
    wait_for,
)
from tests.helpers import analyses, document, tier_values, words

each_format = pytest.mark.parametrize("suffix", SUFFIXES)
LOOKUP = {"model": None, "engine": "lookup"}


def send(address, name, **request):
    answer = call(address, name, **request)
    assert "error" not in answer and not answer.get("refused"), answer
    wait_for(address, lambda status: status["saved"])
    return answer


def accept_as_shown(address, spot):
    shown = call(address, "detail", spot=spot)["shown"]
    send(address, "accept", words=[{"spot": spot, "lines": [shown["morphs"], shown["gloss"]]}])
    return shown["morphs"], shown["gloss"]


def open_spots(address):
    rows = call(address, "rows", row=OPEN)["rows"]
    states = (([row["number"], i], word) for row in rows for i, word in enumerate(row["words"]))
    return [spot for spot, word in states if word["state"] in ("suggested", "unsure", "empty")]


def read_again(address):
    until(lambda: call(address, "state").get("sitting") == 2)
    return " ".join(call(address, "order", useful=False)["notices"])


def in_the_file(path):
    """Without its journal."""
    return [word for sentence in document(path).sentences for word in sentence.words if word.is_word]


def toolbox(path, *records):
    body = "".join(f"\n\\ref {number}\n{record}\n\\ft It was so.\n" for number, record in enumerate(records))
    path.write_text("\\_sh v3.0  400  Text\n" + body, "utf-8")
    return path


@each_format
def test_a_program_that_opened_the_file_midway_wipes_nothing(example, serve, suffix):
    path = example(suffix)
    before, address = sum(word.glossed for word in words(path)), serve(path)
    first, *others = open_spots(address)[:10]
    send(address, "accept", words=[typed(first, "dün", "eve")])
    opened = path.read_bytes()
    for number, spot in enumerate(others):
        send(address, "accept", words=[typed(spot, "x", f"mine{number}")])
    path.write_bytes(opened.replace(b"Yesterday", b"The day before", 1))
    assert "applied again" in read_again(address)
    assert sum(word.glossed for word in in_the_file(path)) == before + 10 and b"The day before" in path.read_bytes()


def test_the_decisions_that_came_back_can_be_taken_out_again(example, serve, visit):
    path = example("eaf")
    stale, page = path.read_bytes(), visit(serve(path))
    press(page, "Enter")
    saved(page)
    path.write_bytes(stale)
    page.wait_for_selector("#message:has-text('applied again')")
    click(page, "Take them out again")
    assert path.read_bytes() == stale and not new_words(path)[0].glossed and page.is_hidden("#withdraw")


HYPHENATED = "\\tx ente san mesyu\n\\mb en=te s-an mesyu\n\\ge $dem=$dem.med $cl3-3s fish"
IN_COLUMNS = "\\tx nam      dimyane\n\\mb na   -m  dimyane\n\\ge $1sg -$r want"


def test_a_word_is_recut_in_a_record_of_the_other_style(serve, tmp_path):
    path = toolbox(tmp_path / "a.txt", HYPHENATED, *[IN_COLUMNS] * 9)
    address = serve(path, **LOOKUP)
    send(address, "accept", words=[typed([0, 1], "s-a-n", "$cl-3-s")])
    send(address, "accept", words=[typed([0, 2], "mesyu", "shark")])
    send(address, "accept", words=[typed([0, 1], "san", "his")])
    assert [own[1:] for own in analyses(path)[:3]] == [("en=te", "$dem=$dem.med"), ("san", "his"), ("mesyu", "shark")]


def test_joined_morphemes_are_saved_as_they_were_shown(serve, tmp_path):
    mixed = "\\tx ente          nam\n\\mb en=te         na   -m\n\\ge $dem=$dem.med $1sg -$r"
    path = toolbox(tmp_path / "a.txt", mixed, *[IN_COLUMNS] * 9, "\\tx ente dimyane")
    assert accept_as_shown(serve(path, **LOOKUP), [10, 0]) == ("en=te", "$dem=$dem.med") == analyses(path)[-2][1:]


@pytest.mark.parametrize(
    "record", ["\\tx ngetak\n\\mb nge=tak\n\\ge $3sg=$dem", "\\tx batom\n\\mb bat-om\n\\ge $head-$2"]
)
def test_a_gloss_of_joined_morphemes_is_corrected(serve, tmp_path, record):
    path = toolbox(tmp_path / "a.txt", record, *[IN_COLUMNS] * 9)
    address = serve(path, **LOOKUP)
    morphs, gloss = call(address, "detail", spot=[0, 0])["shown"]["editing"]
    send(address, "accept", words=[typed([0, 0], morphs, gloss + ".prox")])
    assert f"\\ge {record.rpartition(' ')[2]}.prox\n" in path.read_text("utf-8")


@pytest.mark.parametrize("make", [toy.flextext, toy.backslash, toy.toolbox])
def test_a_word_with_nothing_to_suggest_stays_rejected(serve, tmp_path, make):
    unknown = toy.Line([[toy.Morph("zuvak", "", "", ""), toy.Morph("-qa", "", "", "")]], "Hm.", "Hm.")
    path = tmp_path / ("a.flextext" if make is toy.flextext else "a.txt")
    path.write_text(make([*toy.sentences(5), unknown]).replace("\\g -\n", ""), "utf-8")
    send(address := serve(path, **LOOKUP), "reject", spot=[5, 0])
    serve.stop()
    assert in_the_file(path)[-1].declined and len(in_the_file(path)[-1].morphemes) == 2
    assert call(address := serve(path, **LOOKUP), "status")["status"]["total"] == 0
    assert call(address, "detail", spot=[5, 0])["word"]["state"] == "declined"


def test_a_rejection_beside_another_programs_guess_is_kept_with_that_guess(serve, tmp_path):
    text = toy.flextext(toy.sentences(3) * 2)
    (path := tmp_path / "a.flextext").write_text(
        '<morphemes analysisStatus="guess">'.join(text.rsplit("<morphemes>", 1)), "utf-8"
    )
    address = serve(path, **LOOKUP)
    send(address, "reject", spot=call(address, "find", kind="open")["spot"])
    word = in_the_file(path)[-1]
    assert word.declined and word.segmentation_status is igtassist.Status.GUESS


def test_enter_in_another_tab_keeps_what_that_tab_shows(example, serve, visit):
    path = example("txt")
    one = visit(address := serve(path))
    other = visit(address)
    retype(one, "dün", "eve")
    press(one, "Enter")
    other.wait_for_selector(".current:has-text('eve')")
    press(other, "Enter")
    saved(other)
    assert lines(new_words(path)[0]) == ("dün", "eve")


@each_format
def test_decisions_on_a_read_only_file_go_in_after_a_restart(example, serve, suffix):
    (path := example(suffix)).chmod(0o444)
    before = path.read_bytes()
    send(address := serve(path), "accept", words=[typed([OPEN, 0], "dün", "eve")])
    assert "read-only" in wait_for(address, lambda status: status["trouble"])["trouble"][0]
    serve.stop()
    assert path.read_bytes() == before
    path.chmod(0o644)
    assert "applied again" in " ".join(call(serve(path), "order", useful=False)["notices"])
    assert ("dün", "eve") in map(lines, in_the_file(path))


def test_decisions_are_kept_in_the_cache_if_the_folder_is_closed(example, serve, tmp_path):
    path = example("txt")
    (tmp_path / "igtassist-backups").touch()
    send(serve(path), "accept", words=[typed([OPEN, 0], "dün", "eve")])
    serve.stop()
    assert ("dün", "eve") not in map(lines, in_the_file(path)) and lines(new_words(path)[0]) == ("dün", "eve")


def test_nothing_is_shown_as_saved_until_the_journal_has_it(example, serve, monkeypatch):
    address = serve(example("txt"))
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", lambda _: Path("/no/such/disk").stat())
        call(address, "accept", words=[typed([OPEN, 0], "dün", "eve")])
        assert not wait_for(address, lambda status: status["trouble"])["saved"]
    wait_for(address, lambda status: status["saved"] and not status["trouble"])


@pytest.mark.parametrize("new", ["grandfathers", "house"])
def test_changing_a_gloss_changes_no_other_line(example, serve, new):
    path, spot = example("flextext"), [OPEN, 1]
    cells = (["word-gloss", None, "with grandpa"], ["category", 0, "kin"], ["category", 1, ""])
    send(address := serve(path), "accept", words=[typed(spot, "dede-m-le", "grandfather-my-with", *cells)])
    send(address, "accept", words=[typed(spot, "dede-m-le", f"{new}-my-with")])
    word = sentence(path, OPEN)[1]
    assert (word.gloss, [m.category for m in word.morphemes[:2]]) == ("with grandpa", ["kin", ""])
    assert word.morphemes[0].gloss == new


def test_a_like_word_that_got_the_same_wrong_gloss_is_ticked_and_all_can_be(example, serve, visit):
    path, spot = example("txt"), [OPEN, 0]
    path.write_text(path.read_text("utf-8") + "\n\\t Dün\n\\m dün\n\\g past\n\\l Yesterday.\n", "utf-8")
    page = visit(address := serve(path))
    others = [hit["spot"] for hit in call(address, "like", word=typed(spot, "dün", "wrong"))["hits"]]
    send(address, "accept", words=[typed(spot, "dün", "wrong")], alike=others[:1])
    send(address, "accept", words=[typed(spot, "dün", "right")])
    page.wait_for_selector(".current:has-text('right')")
    press(page, "a")
    ticks = [box.is_checked() for box in page.locator("#question li input").all()]
    assert ticks[0] and not all(ticks)
    page.get_by_label("Tick all").check()
    click(page, "Apply here")
    saved(page)
    assert {gloss for form, _, gloss in analyses(path) if form.lower() == "dün"} == {"right"}


@pytest.mark.parametrize("saved_first", [False, True])
def test_an_emptied_word_gloss_is_emptied_in_all_like_words(serve, tmp_path, saved_first):
    text = toy.flextext(toy.sentences(1) * 8).replace(
        "</morphemes>", '</morphemes><item type="gls" lang="en">it</item>'
    )
    (path := tmp_path / "a.flextext").write_text(text, "utf-8")
    address = serve(path, **LOOKUP)
    morphs, gloss = call(address, "detail", spot=[0, 0])["shown"]["editing"]
    word = typed([0, 0], morphs, gloss, ["word-gloss", None, ""])
    if saved_first:
        send(address, "accept", words=[word])
        word = {"spot": [0, 0], "lines": [morphs, gloss]}
    alike = [hit["spot"] for hit in call(address, "like", word=word)["hits"] if hit["chosen"]]
    assert send(address, "accept", words=[word], alike=alike)["count"] == 8
    assert [own.words[0].gloss for own in document(path).sentences] == [""] * 8


def test_a_line_whose_cells_touch_moves_with_the_others(serve, tmp_path):
    rows = "\\tx musee    doo\n\\mb musu  -e doo bi\n\\ge woman -A one be\n\\ps n     -sfxn  cop".replace(
        "doo\n", "doo bi\n"
    )
    usual = "\\tx doo bi\n\\mb doo bi\n\\ge one be\n\\ps n   cop"
    path = toolbox(tmp_path / "a.txt", rows, *[usual] * 9)
    send(serve(path, **LOOKUP), "accept", words=[typed([0, 0], "musu-e", "grandmother-A")])
    assert "\\ge grandmother -A one be\n\\ps n           -sfxn  cop\n" in path.read_text("utf-8")


def test_the_corpus_s_own_gloss_with_a_space_is_saved_as_it_is(serve, tmp_path):
    known = "\\tx bun\n\\mb b-   u        -n\n\\ge III- do, make -PFT"
    path = toolbox(tmp_path / "a.txt", known, known, "\\tx bun bun", *[IN_COLUMNS] * 9)
    accept_as_shown(serve(path, **LOOKUP), [2, 0])
    serve.stop()
    igtassist.suggest(path, engine="lookup")
    assert [word.morphemes[1].gloss for word in words(path)[:4]] == ["do, make"] * 4


def test_typing_goes_on_while_another_program_saves(example, serve, visit):
    path = example("txt")
    page = visit(address := serve(path))
    retype(page, "dün", "ev")
    path.write_bytes(b"\\t Merhaba\n\\l Hello.\n\n" + path.read_bytes())
    until(lambda: call(address, "state").get("sitting") == 2)
    page.wait_for_event("response")
    page.keyboard.type("e")
    press(page, "Enter")
    until(lambda: ("dün", "eve") in map(lines, in_the_file(path)))
    assert lines(sentence(path, OPEN + 1)[0]) == ("dün", "eve") and b"Merhaba" in path.read_bytes()


@pytest.mark.parametrize("suffix", ["eaf", "txt"])
def test_a_slow_save_is_waited_for(example, serve, suffix):
    path = example(suffix)
    theirs, address = path.read_bytes().replace(b"Yesterday", b"The day before", 1), serve(path)
    with path.open("wb", buffering=0) as file:
        file.write(theirs[: len(theirs) // 2])
        for number in range(3):  # which takes longer than a finished save is left to rest
            send(address, "accept", words=[typed([OPEN, 0], "dün", f"eve{number}")])
            assert not call(address, "status")["status"]["trouble"]
        assert path.stat().st_size == len(theirs) // 2
        file.write(theirs[len(theirs) // 2 :])
    read_again(address)
    assert ("dün", "eve2") in map(lines, in_the_file(path)) and b"The day before" in path.read_bytes()


def test_a_file_that_stays_unreadable_is_said_to_be_so_and_the_review_goes_on(example, serve, monkeypatch):
    monkeypatch.setattr(reviewed_file, "_PATIENCE", 0)
    path = example("eaf")
    whole, address = path.read_bytes(), serve(path)
    path.write_bytes(whole[:5000])
    send(address, "accept", words=[typed([OPEN, 0], "dün", "eve")])
    assert "decisions are kept" in wait_for(address, lambda status: status["trouble"])["trouble"][0]
    path.write_bytes(whole)
    until(lambda: path.read_bytes() != whole)
    assert lines(document(path).sentences[OPEN].words[0]) == ("dün", "eve")


@each_format
def test_an_outside_edit_of_one_word_stops_no_decision_on_the_others(example, serve, suffix):
    path = example(suffix)
    theirs, address = path.read_bytes().replace(b"dedemle", b"ninemle"), serve(path)
    decided = (([OPEN, 0], "dün", "eve"), ([OPEN, 1], "dede-m-le", "elder-my-with"), ([OPEN, 2], "göl-e", "pond-DAT"))
    send(address, "accept", words=[typed(*word) for word in decided])
    path.write_bytes(theirs)
    assert "(you had dede-m-le ‘elder-my-with’)" in read_again(address)
    assert list(map(lines, document(path).sentences[OPEN].words[:3])) == [
        ("dün", "eve"),
        ("", ""),
        ("göl-e", "pond-DAT"),
    ]


def test_other_forms_still_follow_a_correction_after_a_restart(run, example, serve):
    run("suggest", path := example("eaf"))
    send(serve(path, model=None), "accept", words=[typed([OPEN + 5, 1], "at-lar", "steed-PL")])
    serve.stop()
    word = call(serve(path, model=None), "detail", spot=[OPEN + 6, 1])["word"]
    assert (word["gloss"], word["changed"]) == ("steed-PL-ABL", True)


def test_morphemes_that_are_cut_anew_get_their_types(example, serve):
    path = example("flextext")
    send(serve(path), "accept", words=[typed([0, 3], "k-öy=de", "PRE-hamlet=at")])
    assert [m.type for m in document(path).sentences[0].words[3].morphemes] == ["prefix", "stem", "enclitic"]


@pytest.mark.parametrize("filled", [False, True])
def test_the_flag_of_a_rejected_word_says_so(run, example, model, serve, filled):
    path = example("eaf")
    if filled:
        run("suggest", path, "--model", model)
    send(serve(path), "reject", spot=[OPEN, 0])
    [name] = document(path).roles["review"][:1]
    assert tier_values(path, name).count("rejected") == 1 and new_words(path)[0].declined


def test_a_fault_after_saving_is_shown_and_saving_goes_on(example, serve, monkeypatch):
    address = serve(path := example("txt"))
    with monkeypatch.context() as patch:
        patch.setattr("igtassist.project.recent.keep_place", lambda *_: 1 / 0)
        assert "ZeroDivisionError" in wait_for(address, lambda status: status["trouble"])["trouble"][0]
        send(address, "accept", words=[typed([OPEN, 0], "dün", "eve")])
    assert ("dün", "eve") in map(lines, in_the_file(path))


def test_the_collector_stays_off_until_the_last_thread_has_finished():
    entered, leave = threading.Event(), threading.Event()

    def work():
        with paused_collector():
            entered.set()
            leave.wait()

    with paused_collector():
        (thread := threading.Thread(target=work)).start()
        entered.wait()
    was_on = gc.isenabled()
    leave.set()
    thread.join()
    assert not was_on and gc.isenabled()


def test_the_project_screen_undoes_a_review(example, serve, visit):
    path = example("txt")
    before, page = path.read_bytes(), visit(serve(path))
    press(page, "Enter")
    saved(page)
    click(page, "Project")
    click(page, "Undo the last change")
    page.locator("#question button.main").click()
    page.wait_for_selector("#result:has-text('took back the review in 1 word')")
    settled(page)
    assert path.read_bytes() == before


def test_a_second_review_does_not_write_an_old_journal_over_the_first_ones(example, serve):
    (path := example("txt")).chmod(0o444)
    first = serve(path)
    send(first, "accept", words=[typed([OPEN, 0], "dün", "eve")])
    [source] = corpus.read_all(path, lambda path: ReadOptions())
    send(first, "accept", words=[typed([OPEN, 2], "göl-e", "pond-DAT")])
    serve.stop()
    path.chmod(0o644)
    saving.put_back(source)
    assert [lines(sentence(path, OPEN)[index]) for index in (0, 2)] == [("dün", "eve"), ("göl-e", "pond-DAT")]


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_taking_decisions_out_again_spares_a_later_one(example, serve, visit, mode):
    stale = (path := example("txt")).read_bytes()
    send(serve(path), "accept", words=[typed([OPEN, 0], "dün", "eve"), typed([OPEN, 2], "göl-e", "pond-DAT")])
    serve.stop()
    path.write_bytes(stale)
    path.chmod(mode)
    page = visit(address := serve(path))
    send(address, "accept", words=[typed([OPEN, 0], "dün", "better")])
    click(page, "Take them out again")
    read_again(address)
    serve.stop()
    path.chmod(0o644)
    path.write_bytes(stale)
    assert [lines(sentence(path, OPEN)[index]) for index in (0, 2)] == [("dün", "better"), ("", "")]


def test_ending_a_review_says_so_if_not_even_the_journal_could_be_written(example, model, monkeypatch):
    (workspace := Workspace()).choose([example("txt")], {"model": model})
    workspace.review(silent)
    monkeypatch.setattr("os.fsync", lambda _: Path("/no/such/disk").stat())
    api.answer(workspace.sitting, "accept", {"words": [typed([OPEN, 0], "dün", "eve")]})
    workspace.close()
    assert len(workspace.troubles) == 1 and "are kept" not in str(workspace.troubles[0])


@pytest.mark.parametrize("renamed", ["file", "folder"])
def test_decisions_follow_a_file_that_is_renamed_during_the_review(example, serve, tmp_path, renamed):
    (tmp_path / "old").mkdir()
    address = serve(path := example("txt").rename(tmp_path / "old/a.txt"))
    send(address, "accept", words=[typed([OPEN, 0], "dün", "eve")])
    until(lambda: ("dün", "eve") in map(lines, in_the_file(path)))
    new = path.rename(path.with_stem("b")) if renamed == "file" else path.parent.rename(tmp_path / "new") / path.name
    send(address, "accept", words=[typed([OPEN, 2], "göl-e", "pond-DAT")])
    serve.stop()
    assert [lines(sentence(new, OPEN)[index]) for index in (0, 2)] == [("dün", "eve"), ("göl-e", "pond-DAT")]
