"""What the review's server makes of decisions, without a browser."""

import json
import subprocess
import sys

import pytest

from tests.app.driving import OPEN, SUFFIXES, call, lines, sentence, typed, until, wait_for
from tests.helpers import analyses, document, eaf_faults

each_format = pytest.mark.parametrize("suffix", SUFFIXES)


def accept(address, *words):
    answer = call(address, "accept", words=words)
    if "error" not in answer:
        assert not wait_for(address, lambda status: status["saved"] or status["trouble"])["trouble"]
    return answer.get("error", "")


def later_horses(address):
    rows = call(address, "rows", row=OPEN)["rows"]
    return [row["words"][1] for row in rows if row["number"] in (OPEN + 6, OPEN + 7)]


def test_a_correction_changes_other_forms_of_the_stem_until_it_is_undone(example, serve):
    address = serve(example("eaf"))
    accept(address, typed([OPEN + 5, 1], "at-lar", "steed-PL"))
    wait_for(address, lambda status: not status["busy"])
    found = [(word["gloss"], word["changed"]) for word in later_horses(address)]
    assert found == [("steed-PL-ABL", True), ("steed-PL-DAT", True)]
    first = call(address, "detail", spot=[OPEN + 6, 1])["shown"]["examples"][0]
    assert first["analyses"][0]["gloss"] == "steed-PL"
    call(address, "undo")
    for _ in ("at once", "and after ranking again"):
        assert "steed" not in json.dumps([call(address, "detail", spot=[OPEN + n, 1]) for n in (5, 6, 7)])
        wait_for(address, lambda status: not status["busy"])
    assert later_horses(address)[0]["gloss"] == "horse-PL-ABL"


@each_format
def test_a_new_affix_keeps_its_mark_and_its_type(example, serve, suffix):
    path = example(suffix)
    assert not accept(serve(path), typed([OPEN, 2], "gö-l=E", "PRE-lake=towards"))
    word = sentence(path, OPEN)[2]
    assert lines(word) == ("gö-l=E", "PRE-lake=towards") and word.glossed
    if suffix == "flextext":
        assert [m.type for m in word.morphemes] == ["prefix", "stem", "enclitic"]


@each_format
def test_a_gloss_with_a_hyphen_is_saved_or_refused_with_the_reason(example, serve, suffix):
    path = example(suffix)
    address = serve(path)
    assert "type \\-" in accept(address, typed([OPEN, 1], "dede-m-le", "father-in-law-my-with"))
    assert "different marks" in accept(address, typed([OPEN, 1], "dede-m=le", "elder-my-with"))
    refusal = accept(address, typed([OPEN, 1], "dede-m-le", "father\\-in\\-law-my-with"))
    if suffix == "txt":
        assert "father.in.law" in refusal and not sentence(path, OPEN)[1].glossed
    else:
        assert [m.gloss for m in sentence(path, OPEN)[1].morphemes] == ["father-in-law", "my", "with"]
        assert call(address, "detail", spot=[OPEN, 1])["shown"]["editing"][1] == "father\\-in\\-law-my-with"


@pytest.mark.parametrize("recut", [False, True])
@each_format
def test_a_correction_changes_one_word_and_undoing_it_leaves_no_trace(example, serve, suffix, recut):
    path = example(suffix)
    before, data = analyses(path), path.read_bytes()
    at = next(at for at, (_, morphs, _) in enumerate(before) if "-" in morphs)
    form, morphs, gloss = before[at]
    new = (form, "whole") if recut else (morphs, "other-" + gloss.partition("-")[2])
    address = serve(path)
    spot = call(address, "search", text=form, field="word")["hits"][0]["spot"]
    assert not accept(address, typed(spot, *new))
    assert analyses(path) == [*before[:at], (form, *new), *before[at + 1 :]]
    assert b'igtassist":' not in path.read_bytes() and (suffix != "eaf" or not eaf_faults(path))
    call(address, "undo")
    wait_for(address, lambda status: status["saved"])
    assert path.read_bytes() == data


def test_evidence_comes_from_the_files_and_not_from_an_older_model(example, serve):
    path = example("txt")
    path.write_text(path.read_text("utf-8").replace("yesterday", "day.before"), "utf-8")
    offers = {offer["gloss"]: offer for offer in call(serve(path), "detail", spot=[OPEN, 0])["offers"]}
    assert offers["day.before"]["uses"] == len([own for own in analyses(path) if own[2] == "day.before"])
    assert (offers["yesterday"]["uses"], offers["yesterday"]["examples"]) == (0, [])


def test_a_request_for_a_sitting_that_has_ended_is_not_carried_out(example, serve):
    path = example("txt")
    address = serve(path)
    path.write_bytes(path.read_bytes().replace(b"dedemle", b"ninemle"))
    until(lambda: call(address, "state").get("sitting") == 2)
    assert call(address, "reject", spot=[OPEN, 0], sitting=1) == {"gone": True}


def test_what_another_program_undid_on_purpose_stays_undone(example, serve):
    path = example("txt")
    address = serve(path)
    accept(address, typed([OPEN, 0], "dün", "eve"), typed([OPEN + 1, 0], "göl", "pond"))
    path.write_bytes(theirs := path.read_bytes().replace(b"pond", b"pool"))
    until(lambda: call(address, "state").get("sitting") == 2)
    serve.stop()
    assert path.read_bytes() == theirs


def test_a_large_file_is_patched_in_another_process(run, example, serve, monkeypatch, tmp_path):
    monkeypatch.setattr("igtassist.workflows.review.reviewed_file._LARGE", 0)
    path = example("flextext")
    assert not accept(serve(path), typed([OPEN, 0], "dün", "eve"))
    assert lines(document(path.with_suffix(".import.flextext")).sentences[0].words[0])[1] == "eve"
    assert sentence(path, OPEN)[0].glossed
    run("convert", path, example("txt"), "--to", "json", "-o", tmp_path / "out", "--jobs", 2)  # its workers still start


def test_killing_the_server_loses_nothing_shown_as_saved(example):
    path = example("flextext")
    command = [sys.executable, "-m", "igtassist", "review", path, "--no-browser", "--engine", "lookup"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            word = typed([OPEN, 1], "dede-m-le", "elder-my-with")
            assert not call(address, "accept", words=[word])["status"]["saved"]
            wait_for(address, lambda status: status["saved"])
        finally:
            process.kill()
    assert ("dedemle", "dede-m-le", "elder-my-with") in analyses(path)


def test_a_text_that_is_there_twice_counts_each_word_once_whichever_copy_is_glossed(example, serve, tmp_path):
    path = example("txt")
    (tmp_path / "twin.txt").write_bytes(path.read_bytes())

    def statuses(address):
        found = (call(address, "search", text=form, field="word")["statuses"] for form in ("dedemle", "göle"))
        return [(own["human"], sum(own.values())) for own in found]

    address = serve(tmp_path)
    before = statuses(address)
    call(address, "accept", words=[typed([OPEN, 1], "dede-m-le", "elder-my-with")])
    call(address, "accept", words=[typed([OPEN + 120, 2], "göl-e", "lake-to")])
    assert statuses(address) == [(human + 1, total) for human, total in before]
    after = statuses(address)
    serve.stop()
    assert statuses(serve(tmp_path)) == after
