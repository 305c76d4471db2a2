"""Whatever goes wrong, the original stays whole and the user gets one line."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import igtassist
from igtassist import files, limits
from igtassist.converters.flex.document import FlexDocument
from igtassist.errors import FileError
from igtassist.project import cache, replacing
from tests import toy
from tests.helpers import EXAMPLES, backups, words

LOOKUP = ("--engine", "lookup")


def refused(run, path, *more):
    before = path.read_bytes()
    result = run("suggest", path, *LOOKUP, *more, status=1)
    assert path.read_bytes() == before and not list(path.parent.glob(".igtassist*"))
    assert len(result.stderr.splitlines()) == 1 and path.name in result.stderr
    return result.stderr


@pytest.mark.parametrize("suffix", ["flextext", "eaf"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda _: b"", lambda _: b"\x89PNG\r\n\0\0", lambda _: b"<html/>"]
)
def test_a_damaged_or_wrong_file_is_refused(run, example, suffix, damage):
    path = example(suffix)
    path.write_bytes(damage(path.read_bytes()))
    assert "backup" in refused(run, path)


@pytest.mark.parametrize(("code", "advice"), [(errno.ENOSPC, "free space"), (errno.EACCES, "read-only")])
@pytest.mark.parametrize("failing", [1, 2])
def test_a_full_disk_or_a_closed_folder_changes_nothing(run, example, monkeypatch, code, advice, failing):
    calls = []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == failing:
            raise OSError(code, os.strerror(code))

    path = example("eaf")
    monkeypatch.setattr(os, "fsync", fsync)
    assert advice in refused(run, path)
    assert list(path.parent.iterdir()) == [path]


def test_a_file_locked_by_another_program_is_left_without_a_stray_backup(run, example, monkeypatch):
    path, replace = example("eaf"), Path.replace

    def locked(self, target):
        if Path(target).name == path.name:
            raise PermissionError(errno.EACCES, "in use")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(files, "RETRY_PAUSES", (0.0,))
    assert "other program" in refused(run, path)
    assert list(path.parent.iterdir()) == [path]


def test_a_read_only_file_is_left_alone(run, example):
    path = example("txt")
    path.chmod(0o444)
    assert "read-only" in refused(run, path)


@pytest.mark.parametrize("moment", [1, 2])
def test_a_kill_during_the_write_leaves_the_original(example, moment):
    path = example("flextext")
    script = f"""
import os, sys, igtassist
calls = []
os.fsync = lambda _: calls.append(1) or len(calls) == {moment} and os._exit(9)
igtassist.suggest(sys.argv[1], engine="lookup")"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_bytes() == (EXAMPLES / path.name).read_bytes()
    assert len(words(path.parent)) == len(words(path))
    igtassist.suggest(path, engine="lookup")
    assert not list(path.parent.glob(".igtassist*"))


def test_ctrl_c_harms_nothing(run, example, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path = example("eaf")
    monkeypatch.setattr(os, "fsync", interrupt)
    assert "Stopped" in run("suggest", path, *LOOKUP, status=130).stderr
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == (EXAMPLES / path.name).read_bytes()


def test_a_write_that_would_lose_human_work_is_refused(run, example, monkeypatch):
    apply = FlexDocument.apply
    monkeypatch.setattr(FlexDocument, "apply", lambda *arguments: apply(*arguments).replace(b">village<", b">town<", 1))
    assert "left as it is" in refused(run, example("flextext"))


def test_a_file_that_changed_meanwhile_is_not_overwritten(tmp_path):
    path = tmp_path / "a.eaf"
    path.write_bytes(b"theirs")
    with pytest.raises(FileError, match="changed it meanwhile"):
        replacing.change(path, b"as read", b"ours")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"theirs"]


def test_backups_never_replace_each_other(run, example):
    path, states = example("eaf"), []
    for command in (("suggest", *LOOKUP), ("reject",), ("suggest", *LOOKUP)):
        states.append(path.read_bytes())
        run(*command, path)
    assert [backup.read_bytes() for backup in backups(path)] == states


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither modes nor, by default, links")
def test_a_link_and_a_private_mode_survive(run, example, tmp_path):
    path, link = example("txt"), tmp_path / "link.txt"
    path.chmod(0o600)
    link.symlink_to(path)
    run("suggest", link, *LOOKUP)
    assert link.is_symlink() and any(word.suggested for word in words(path))
    assert {file.stat().st_mode & 0o777 for file in (path, *backups(path))} == {0o600}


def test_two_runs_at_once_corrupt_nothing(example):
    path = example("eaf")
    command = [sys.executable, "-m", "igtassist", "suggest", path, *LOOKUP]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for _ in range(3)]
    assert all(b"Traceback" not in process.communicate()[1] for process in runs)
    assert [backup.read_bytes() for backup in backups(path)] == [(EXAMPLES / path.name).read_bytes()]
    assert any(word.suggested for word in words(path))


def test_entities_are_not_read_from_outside_the_file(run, example, tmp_path):
    path, secret = example("flextext"), tmp_path / "secret"
    secret.write_text("hush")
    doctype = f'<!DOCTYPE document [<!ENTITY x SYSTEM "{secret.as_uri()}">]><document'
    path.write_text(path.read_text("utf-8").replace("<document", doctype).replace(">village<", ">&x;<"), "utf-8")
    assert "hush" not in refused(run, path)


def test_an_entity_bomb_is_refused(run, tmp_path):
    path = tmp_path / "bomb.flextext"
    entities = '<!ENTITY e0 "boom">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    path.write_text(f"<!DOCTYPE document [{entities}]><document><interlinear-text>&e10;</interlinear-text></document>")
    assert "damaged" in refused(run, path)


@pytest.mark.parametrize("depth", [limits.XML_DEPTH, 5000])
def test_deep_nesting_is_refused(run, tmp_path, depth):
    path = tmp_path / "deep.flextext"
    path.write_text(f"<document>{'<a>' * depth}{'</a>' * depth}</document>")
    assert f"more than {limits.XML_DEPTH} levels" in refused(run, path)


def test_a_huge_file_is_refused(run, example, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    assert "limit" in refused(run, example("eaf"))


def test_an_absurd_word_or_sentence_is_skipped_and_reported(run, example, model):
    path = example("txt")
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n\\t evler {'ab' * 50_000}\n\n\\t {'ev ' * 1001}\n")
    assert "1,002 words past the limits" in run("suggest", path, "--model", model).stdout
    assert [word.suggested for word in words(path)[-1003:-1000]] == [True, False, False]
    assert run("check", path).stdout.count("past the limit") == 2


def test_a_damaged_cache_is_rebuilt_and_the_cache_is_private_and_bounded(run, tmp_path, monkeypatch):
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "a.txt"
    path.write_text("\\t evler\n\\m ev-ler\n\\g house-PL\n\n\\t ev\n", "utf-8")
    run("suggest", path, "--dry-run")
    assert not (tmp_path / "cache").exists()
    run("suggest", path, "-o", tmp_path / "b.txt")
    [(folder, size)] = cache.models()
    assert os.name == "nt" or not (tmp_path / "cache").stat().st_mode & 0o077
    made = (folder / "model.json").stat().st_mtime_ns
    run("suggest", path, "--dry-run")
    assert (folder / "model.json").stat().st_mtime_ns == made
    (folder / "weights.safetensors").write_bytes(b"junk")
    assert "filled 1 word" in run("suggest", path, "-o", tmp_path / "b.txt").stdout
    assert cache.models() == [(folder, size)]
    time.sleep(0.02)
    monkeypatch.setattr(cache, "LIMIT", size * 3 // 2)
    run("suggest", path, "-o", tmp_path / "b.txt", "--seed", 1)
    assert len(cache.models()) == 1 and not folder.exists()
    assert "1 model," in run("cache").stdout and "0 models" in run("cache", "clear").stdout


def test_a_lock_that_times_out_stops_the_write(run, example, monkeypatch):
    path = example("txt")
    monkeypatch.setattr(replacing, "LOCK_SECONDS", 0.05)
    with replacing._turn(path.resolve()):
        assert "another igtassist" in refused(run, path)


def test_a_file_that_a_scanner_holds_for_a_while_is_written(run, example, monkeypatch):
    path, replace, waited = example("txt"), Path.replace, []

    def held(self, target):
        if sum(waited) < 8:
            raise PermissionError(errno.EACCES, "in use")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(time, "sleep", waited.append)
    run("suggest", path, *LOOKUP)
    assert any(word.suggested for word in words(path))


def test_a_hard_link_is_not_parted(run, example, tmp_path):
    os.link(path := example("txt"), tmp_path / "twin.txt")
    assert "hard link" in refused(run, path)


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="only Linux lets Python set extended attributes")
def test_extended_attributes_are_kept(run, example):
    try:
        os.setxattr(path := example("txt"), "user.origin", b"archive")
    except OSError:
        pytest.skip("this disk has no extended attributes")
    run("suggest", path, *LOOKUP)
    assert os.getxattr(path, "user.origin") == b"archive" and backups(path)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_write_that_cannot_keep_the_permissions_is_refused(run, example, monkeypatch):
    def forbidden(*_):
        raise PermissionError(errno.EPERM, "not permitted")

    (path := example("txt")).chmod(0o640)
    monkeypatch.setattr(Path, "chmod", forbidden)
    assert "owner and permissions" in refused(run, path)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_copies_and_side_files_are_as_private_as_their_source(run, example, tmp_path):
    (path := example("flextext")).chmod(0o600)
    run("suggest", path, *LOOKUP, "-o", tmp_path / "copy.flextext")
    run("accept", "--all", tmp_path / "copy.flextext")
    run("convert", path, "--to", "csv", "-o", tmp_path / "copy.csv")
    made = [file for file in tmp_path.rglob("copy*") if file.is_file()]
    assert len(made) == 4 and {file.stat().st_mode & 0o777 for file in made} == {0o600}


def test_a_copy_that_has_been_worked_in_is_replaced_only_when_asked(run, example, tmp_path):
    path, copy = example("txt"), tmp_path / "copy.txt"
    run("suggest", path, *LOOKUP, "-o", copy)
    path.write_bytes(path.read_bytes() + b"\n\\t ev\n")
    run("suggest", path, *LOOKUP, "-o", copy)
    copy.write_bytes(worked := copy.read_bytes().replace(b"\\l ", b"\\l Well: ", 1))
    assert "--overwrite" in run("suggest", path, *LOOKUP, "-o", copy, status=1).stderr and copy.read_bytes() == worked
    run("suggest", path, *LOOKUP, "-o", copy, "--overwrite")
    assert backups(copy)[-1].read_bytes() == worked != copy.read_bytes()


def test_flags_stay_on_until_the_side_files_are_written(run, example, tmp_path):
    (path := tmp_path / "a.flextext").write_text(toy.flextext(toy.sentences(3) * 2, 3), "utf-8")
    run("suggest", path, *LOOKUP)
    (tmp_path / "blocker").touch()
    before = path.read_bytes()
    run("accept", "--all", path, "--lift", tmp_path / "blocker/new.lift", status=1)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "name", ["s.notes (1).flextext", "s.import - Copy.flextext", "s.flextext.bak (2)", "igtassist-backups/s.flextext"]
)
def test_renamed_side_files_are_no_input(example, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes((path := example("flextext")).read_bytes())
    assert len(words(tmp_path)) == len(words(path))


def test_an_unexpected_error_is_logged_where_the_message_says(run, example, monkeypatch):
    monkeypatch.setattr(FlexDocument, "apply", lambda *_: 1 / 0)
    log = Path(refused(run, example("flextext")).partition("details in ")[2].strip())
    assert "ZeroDivisionError" in log.read_text("utf-8") and "Traceback" in log.read_text("utf-8")


def test_a_sentence_that_would_be_harmed_does_not_stop_the_others(run, example, monkeypatch):
    apply = FlexDocument.apply

    def faulty(self, edits):
        data = apply(self, edits)
        return data.replace(b"Yesterday", b"Today") if any(edit.place.sentence == 100 for edit in edits) else data

    monkeypatch.setattr(FlexDocument, "apply", faulty)
    assert "cannot hold" in run("suggest", path := example("flextext"), *LOOKUP).stdout
    assert b"Yesterday" in path.read_bytes() and any(word.suggested for word in words(path))


def test_a_write_that_would_lose_a_category_is_refused(run, tmp_path, monkeypatch):
    (path := tmp_path / "a.flextext").write_text(toy.flextext(toy.sentences(3) * 2, 3), "utf-8")
    apply = FlexDocument.apply
    monkeypatch.setattr(FlexDocument, "apply", lambda *arguments: apply(*arguments).replace(b">sfx<", b">n<", 1))
    assert "left as it is" in refused(run, path)


def test_clearing_the_cache_leaves_what_is_not_ours(run, tmp_path, monkeypatch):
    (theirs := tmp_path / "models/thesis").mkdir(parents=True)
    (theirs / "model.json").touch()
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path))
    run("cache", "clear")
    assert (theirs / "model.json").exists()


def test_an_error_message_does_not_steer_the_terminal(run, tmp_path):
    (path := tmp_path / "a.txt").write_text("\\id \x1b[2J\n\\ref 1\n\\tx ev\n")
    assert "\x1b" not in run("reject", path, "--text", "other", status=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has, by default, no links")
def test_a_link_to_a_folder_is_named(run, example, tmp_path):
    example("txt")
    (tmp_path / "linked").symlink_to(EXAMPLES)
    assert "linked" in run("check", tmp_path).stderr


def test_the_api_reads_the_settings_of_the_file_s_own_folder(example, tmp_path, monkeypatch):
    path = example("txt")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/igtassist.toml").write_text("speaker = 'nobody'")
    (tmp_path / "igtassist.toml").write_text("engine = 'lookup'\nmin-confidence = 0.8")
    monkeypatch.chdir(tmp_path / "other")
    filled = igtassist.suggest(f"../{path.name}", dry_run=True).filled
    assert 0 < filled < igtassist.suggest(path, dry_run=True, min_confidence=0.0).filled < 69


def test_annotations_that_hide_markup_are_filled_and_restored(run, example):
    """They are found twice, by the parser and in the text, and both must agree."""
    path = example("eaf")
    odd = b"<ANNOTATION_VALUE><![CDATA[</ANNOTATION> & <ANNOTATION>]]><!-- </ANNOTATION> -->"
    data = path.read_bytes().replace(b"<ANNOTATION_VALUE>", odd, 1).replace(b"</ANNOTATION>\n", b"</ANNOTATION >\n", 3)
    path.write_bytes(data := data.replace(b"</TIER>", b"<!-- <ANNOTATION> --><ANNOTATION/></TIER>"))
    assert "filled" in run("suggest", path, "--engine", "lookup").stdout and path.read_bytes() != data
    run("reject", path)
    assert path.read_bytes() == data


@pytest.mark.parametrize("codec", ["utf-16", "utf-32"])
def test_an_elan_file_in_a_wide_encoding_is_filled_and_restored(run, example, codec):
    path = example("eaf")
    path.write_bytes(data := path.read_text("utf-8").replace("UTF-8", codec.upper(), 1).encode(codec))
    assert "filled 38 words" in run("suggest", path, "--engine", "lookup").stdout
    run("reject", path)
    assert path.read_bytes() == data
