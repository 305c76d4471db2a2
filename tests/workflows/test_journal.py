"""The journal: undoing commands, and bringing back decisions that a file has lost."""

import gzip
import os
import re
import shutil
import time
import unicodedata

import pytest

import igtassist
from igtassist.igt import leipzig
from igtassist.project import journal
from tests import flex_projects, toy
from tests.helpers import analyses, backups, checked, words
from tests.workflows.editors import EDITORS, Backslash

LINES = toy.sentences(6) * 2
every_editor = pytest.mark.parametrize("kind", EDITORS)
LOOKUP = ("--engine", "lookup")


def made(kind, folder):
    editor = kind(folder)
    editor.path.write_text(kind.make(LINES, 6), "utf-8")
    return editor


def correct(path, *places):
    """Each place is a sentence, a word, and a new gloss for its stem."""
    texts = igtassist.read(path)
    for sentence, word, gloss in places:
        texts[0].sentences[sentence].words[word].morphemes[0].gloss = gloss
    assert igtassist.correct(path, texts).corrected == len(places)


def stem(path, sentence, word):
    return leipzig.gloss_of(igtassist.read(path)[0].sentences[sentence].words[word]).partition("-")[0]


def parts(path):
    return sorted(path.parent.glob(f"igtassist-backups/{path.name}.journal/*"))


@every_editor
def test_commands_are_undone_one_by_one(run, tmp_path, kind):
    path, states = made(kind, tmp_path).path, []
    for command in (("suggest", *LOOKUP), ("reject",), ("suggest", *LOOKUP), ("accept", "--all")):
        states.append((command[0], path.read_bytes()))
        run(*command, path)
    names = {"suggest": "filling", "reject": "removal", "accept": "accepting"}
    for name, data in reversed(states):
        assert f"took back the {names[name]}" in run("undo", path).stdout and path.read_bytes() == data
    assert "nothing to undo" in run("undo", path).stdout and not parts(path)
    assert [file.name for file in tmp_path.iterdir() if file.is_file()] == [path.name]


def test_the_last_command_is_undone_in_all_its_files_and_in_no_other(run, tmp_path):
    one, two, three = (made(kind, tmp_path).path for kind in EDITORS[:3])
    before = [path.read_bytes() for path in (one, two)]
    run("suggest", three, *LOOKUP)
    run("suggest", one, two, *LOOKUP)
    run("undo", tmp_path)
    assert [path.read_bytes() for path in (one, two)] == before and any(word.suggested for word in words(three))


@every_editor
def test_undo_leaves_only_the_words_that_have_changed_since(run, tmp_path, kind):
    editor = made(kind, tmp_path)
    before = analyses(editor.path)
    correct(editor.path, (0, 0, "first"), (1, 0, "second"), (2, 0, "third"))
    editor.correct(1, 0, "theirs")
    editor.insert(0, 0, "zu", "indeed")
    said = run("undo", editor.path).stdout
    assert "in 2 words" in said and f"“{LINES[1].forms[0]}” in sentence 2: it has been changed since" in said
    assert [now[2].split("-")[0] for now in analyses(editor.path) if now not in before] == ["indeed", "theirs"]


@every_editor
def test_undoing_an_acceptance_after_another_programs_save_makes_suggestions_again(run, tmp_path, kind):
    editor = made(kind, tmp_path)
    before = analyses(editor.path)
    run("suggest", editor.path, *LOOKUP)
    suggested = [(word.suggested, word.confidence) for word in words(editor.path)]
    run("accept", "--all", editor.path)
    editor.renumber()
    run("undo", editor.path)
    assert [(word.suggested, word.confidence) for word in words(editor.path)] == suggested
    run("undo", editor.path)
    assert analyses(editor.path) == before


@every_editor
def test_undo_needs_no_backup(run, tmp_path, kind):
    path = made(kind, tmp_path).path
    before = analyses(path)
    correct(path, (0, 0, "first"))
    backups(path)[0].write_bytes(b"something else")
    run("undo", path)
    assert analyses(path) == before


def test_taking_guesses_out_of_a_flex_backup_is_undone(run, tmp_path):
    path = flex_projects.from_toy(toy.sentences(30), 8).save(tmp_path / "p.fwbackup")
    run("suggest", path)
    filled = (output := tmp_path / "p.igtassist.fwbackup").read_bytes()
    run("reject", output)
    assert output.read_bytes() != filled
    run("undo", output)
    assert output.read_bytes() == filled


@every_editor
def test_every_reading_has_the_decisions_that_a_stale_save_wiped(run, tmp_path, kind):
    editor = made(kind, tmp_path)
    path, stale = editor.path, editor.path.read_bytes()
    correct(path, (2, 0, "kept"))
    path.write_bytes(stale)
    editor.insert(2, 0, "zu", "indeed")
    editor.merge(0)
    theirs = path.read_bytes()
    assert stem(path, 1, 1) == "kept" and "applied again" in run("check", path).stderr
    run("convert", path, "--to", "eaf", "-o", copy := tmp_path / "out/copy.eaf")
    assert b"kept" in copy.read_bytes() and path.read_bytes() == theirs
    run("reject", path)
    assert b"kept" in path.read_bytes() and "applied again" not in run("check", path).stderr
    assert "applied again" in run("undo", path).stdout
    assert path.read_bytes() == theirs and stem(path, 1, 1) != "kept"


@every_editor
def test_a_word_that_someone_has_changed_is_a_conflict_and_is_told_once(run, tmp_path, kind):
    editor = made(kind, tmp_path)
    correct(editor.path, (0, 0, "ours"))
    editor.correct(0, 0, "theirs")
    assert re.search(f"“{LINES[0].forms[0]}” in sentence 1 .you had .*ours", run("reject", editor.path).stderr)
    assert stem(editor.path, 0, 0) == "theirs" and "changed since" not in run("check", editor.path).stderr


def test_a_decision_joins_what_someone_has_done_to_the_word_s_other_slots(tmp_path):
    rows = (("mb", "form"), ("ge", "gloss"), ("ps", "category"))
    (path := tmp_path / "a.txt").write_text(stale := toy.toolbox(LINES, 6, rows), "utf-8")
    correct(path, (0, 0, "ours"))
    path.write_text(stale.replace("\\ps n", "\\ps x", 1), "utf-8")
    assert (words(path)[0].morphemes[0].gloss, words(path)[0].morphemes[0].category) == ("ours", "x")


def test_nothing_comes_back_after_weeks_or_into_another_text(tmp_path, monkeypatch):
    path = made(Backslash, tmp_path).path
    stale = path.read_bytes()
    correct(path, (0, 0, "ours"))
    path.write_text(toy.backslash([LINES[0]._replace(words=LINES[0].words[:1]), *toy.sentences(9, 1, 1)]), "utf-8")
    assert stem(path, 0, 0) != "ours"
    path.write_bytes(stale)
    assert stem(path, 0, 0) == "ours"
    later = time.time() + journal.OPEN_SECONDS
    monkeypatch.setattr(time, "time", lambda: later)
    assert stem(path, 0, 0) != "ours"


def test_a_decision_stays_on_its_line_in_another_reading(tmp_path):
    (path := tmp_path / "a.flextext").write_text(stale := toy.flextext(LINES), "utf-8")
    texts = igtassist.read(path, gloss_lang="es")
    texts[0].sentences[0].words[0].morphemes[0].gloss = "nuestro"
    igtassist.correct(path, texts, gloss_lang="es")
    path.write_text(stale, "utf-8")
    morpheme = igtassist.read(path, gloss_lang="en")[0].sentences[0].words[0].morphemes[0]
    assert (morpheme.gloss, morpheme.other_glosses) == (LINES[0].words[0][0].gloss, {"es": "nuestro"})


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_the_journal_is_as_private_as_its_file(tmp_path):
    (path := made(Backslash, tmp_path).path).chmod(0o600)
    correct(path, (0, 0, "ours"))
    assert [part.stat().st_mode & 0o777 for part in parts(path)] == [0o600]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:40], "damaged"),
        (lambda data: gzip.compress(gzip.decompress(data).replace(b'"version":1', b'"version":99')), "newer igtassist"),
    ],
)
def test_a_journal_that_cannot_be_read_is_named_and_left_alone(run, tmp_path, damage, message):
    correct(path := made(Backslash, tmp_path).path, (0, 0, "ours"))
    [part] = parts(path)
    part.write_bytes(data := damage(part.read_bytes()))
    for command in ("check", "undo"):
        said = run(command, path, status=1).stderr
        assert message in said and part.name in said
    assert part.read_bytes() == data and b"ours" in path.read_bytes()


def test_a_journal_is_no_input(run, tmp_path):
    correct(made(Backslash, tmp_path).path, (0, 0, "ours"))
    assert len(checked(run, tmp_path)) == 1


def records(*sentences):
    """Each is its words and its translation. Every word is its own gloss."""
    return "".join(f"\\t {text}\n\\m {text}\n\\g {text}\n\\l {translation}\n\n" for text, translation in sentences)


@pytest.mark.parametrize(
    ("ours", "other"),
    [
        (("yüz gördüm", "I saw a hundred."), ("yüz çizdim", "I drew a face.")),
        (("yüz", "a hundred"), ("yüz", "a face")),
    ],
)
def test_a_decision_does_not_move_into_another_sentence_when_its_own_is_deleted(run, tmp_path, ours, other):
    rest = toy.backslash(LINES)
    (path := tmp_path / "a.txt").write_text(records(ours, other) + rest, "utf-8")
    correct(path, (0, 0, "hundred"))
    path.write_text(records(other) + rest, "utf-8")
    assert "you had yüz ‘hundred’" in run("reject", path).stderr and stem(path, 0, 0) == "yüz"


def test_a_decision_is_found_after_its_sentence_is_split_and_translated_anew(tmp_path):
    (path := tmp_path / "a.txt").write_text(records(("bir iki üç dört", "Counting.")), "utf-8")
    correct(path, (0, 2, "three"))
    path.write_text(records(("bir iki", "One, two."), ("üç dört", "Three, four.")), "utf-8")
    assert stem(path, 1, 0) == "three"


def test_accepting_a_word_anew_outlasts_an_earlier_decision_to_empty_it(tmp_path):
    path = made(Backslash, tmp_path).path
    before, texts = analyses(path), igtassist.read(path)
    texts[0].sentences[0].words[1].morphemes = []
    assert igtassist.correct(path, texts).corrected == 1
    igtassist.suggest(path, engine="lookup")
    igtassist.accept(path)
    assert analyses(path)[1] == before[1]


def test_a_persons_gloss_cannot_be_declined(tmp_path):
    texts = igtassist.read(path := made(Backslash, tmp_path).path)
    texts[0].sentences[0].words[0].declined = True
    report = igtassist.correct(path, texts)
    assert not report.corrected and "gloss of yours" in str(report.refused[0])


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("txt", b"village mountain-PL-GEN between", b"village  mountain-PL-GEN   between"),
        ("txt", b"\n\n", b"\n\n\n\n"),
        ("eaf", rb">(?=\s*<ANNOTATION_VALUE>LOC<)", b' CVE_REF="cve8">'),
    ],
)
def test_undo_keeps_another_programs_spaces_and_vocabulary_links(run, example, suffix, old, new):
    before = (path := example(suffix)).read_bytes()
    correct(path, (0, 3, "hamlet"))
    path.write_bytes(re.sub(old, new, path.read_bytes(), count=1))
    run("undo", path)
    assert new not in before and new in path.read_bytes() and b"hamlet" not in path.read_bytes()


def test_stale_saves_leave_no_further_files_to_import(run, example):
    stale = (path := example("flextext")).read_bytes()
    correct(path, (0, 3, "hamlet"))
    path.write_bytes(stale)
    run("reject", path)
    assert b"hamlet" in path.read_bytes() and len(list(path.parent.glob("*.import.flextext"))) == 1


@every_editor
def test_the_journal_follows_a_file_that_is_renamed(run, tmp_path, kind):
    before = (path := made(kind, tmp_path).path).read_bytes()
    correct(path, (0, 0, "ours"))
    run("undo", path := path.rename(path.with_stem("renamed")))
    assert path.read_bytes() == before


def test_a_copy_does_not_take_its_originals_journal(run, tmp_path):
    correct(path := made(Backslash, tmp_path).path, (0, 0, "ours"))
    assert "nothing to undo" in run("undo", shutil.copy(path, path.with_stem("copy"))).stdout and parts(path)


def test_a_decision_is_found_in_a_sentence_that_has_moved_and_has_other_accents(run, tmp_path):
    sentences = [("üç gün", "Three days."), ("bir ev", "A house."), ("iki at", "Two horses."), ("su", "Water.")]
    (path := tmp_path / "a.txt").write_text(records(*sentences), "utf-8")
    correct(path, (0, 0, "three"))
    theirs = unicodedata.normalize("NFD", records(*reversed(sentences)))
    path.write_text(theirs, "utf-8")
    run("reject", path)
    assert path.read_text("utf-8") == theirs.replace("\\g u\u0308c\u0327", "\\g three") != theirs


@every_editor
def test_undo_keeps_the_line_ends_that_another_program_has_given_a_file(run, tmp_path, kind):
    (path := made(kind, tmp_path).path).write_bytes(path.read_bytes().replace(b"\r\n", b"\n"))
    before = analyses(path)
    run("suggest", path, *LOOKUP)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    run("undo", path)
    assert analyses(path) == before and path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")


def test_a_value_of_the_wrong_type_is_refused_before_anything_is_written(tmp_path):
    before = (path := made(Backslash, tmp_path).path).read_bytes()
    texts = igtassist.read(path)
    texts[0].sentences[0].words[0].morphemes[0].gloss = None
    with pytest.raises(igtassist.IgtError, match="wrong type"):
        igtassist.correct(path, texts)
    assert path.read_bytes() == before and not parts(path)


def test_a_correction_gets_the_unicode_form_of_its_file(tmp_path):
    (path := tmp_path / "a.txt").write_text(unicodedata.normalize("NFD", records(("üç gün", "Three days."))), "utf-8")
    correct(path, (0, 0, "été"))
    assert unicodedata.is_normalized("NFD", path.read_text("utf-8")) and "e\u0301te\u0301" in path.read_text("utf-8")


def test_the_file_to_import_loses_the_decisions_that_are_taken_out_again(run, example):
    correct(path := example("flextext"), (0, 3, "hamlet"), (1, 0, "wrong"))
    path.write_bytes(path.read_bytes().replace(b">wrong<", b">village<"))
    run("reject", path)
    run("undo", path)
    importable = path.with_suffix(".import.flextext").read_bytes()
    assert b"hamlet" in importable and b"wrong" not in importable + path.read_bytes()


def test_undo_gives_each_line_its_own_accents_back(run, tmp_path):
    text = records(("he\u0301", "Hey."), ("su", "Water.")).replace("\\g he\u0301", "\\g h\u00e9")
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    correct(path, (0, 0, "hey"))
    path.write_text(path.read_text("utf-8") + records(("at", "Horse.")), "utf-8")
    backups(path)[0].unlink()
    run("undo", path)
    assert path.read_text("utf-8") == text + records(("at", "Horse."))
