"""`replace` on small files of each format."""

import errno
import json
import os
import subprocess
import sys
import tomllib
import unicodedata

import pytest

import igtassist
from igtassist.igt import leipzig
from igtassist.igt.relabelling import with_label
from tests import helpers, toy
from tests.helpers import IS_LONG_RUN, analyses, words
from tests.workflows.editors import EDITORS
from tests.workflows.test_journal import LINES, LOOKUP, made

every_editor = pytest.mark.parametrize("kind", EDITORS)
VERB = LINES[0].words[-1][0]


def text(folder, *records, name="a.txt"):
    """Each record is its words, its morphemes and its glosses."""
    path = folder / name
    path.write_text("".join("\\t {}\n\\m {}\n\\g {}\n\n".format(*record) for record in records), "utf-8")
    return path


def glosses(path):
    return " ".join(map(leipzig.gloss_of, words(path)))


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("go.IPFV", "go.NEW"),
        ("IPFV:IPFV_x", "NEW:NEW_x"),
        ("go\\IPFV", "go\\NEW"),
        ("go(IPFV)", "go(NEW)"),
        ("IPFVX", "IPFVX"),
        ("NIPFV", "NIPFV"),
        ("IPFV2", "IPFV2"),
        ("ipfv", "ipfv"),
    ],
)
def test_a_label_is_found_only_as_a_whole(gloss, expected):
    assert with_label(gloss, "IPFV", "NEW") == expected


@every_editor
def test_each_kind_keeps_the_statuses_and_is_undone_to_the_byte(run, tmp_path, kind):
    path = made(kind, tmp_path).path
    run("suggest", path, *LOOKUP)
    data, before, statuses = path.read_bytes(), analyses(path), [word.statuses for word in words(path)]
    stem = VERB.form
    cases = {
        ("--label", "PST", "PAST"): lambda form, morphs, gloss: (form, morphs, gloss.replace("PST", "PAST")),
        ("--gloss", VERB.gloss, "nap"): lambda form, morphs, gloss: (form, morphs, gloss.replace(VERB.gloss, "nap")),
        ("--spelling", "-be", "-bee"): lambda form, morphs, gloss: (
            (form + "e", morphs + "e", gloss) if gloss.endswith("PST") else (form, morphs, gloss)
        ),
        ("--analysis", f"{stem}-be", f"{stem}b-e"): lambda form, morphs, gloss: (
            form,
            morphs.replace(f"{stem}-be", f"{stem}b-e"),
            gloss,
        ),
    }
    for arguments, change in cases.items():
        run("replace", path, *arguments)
        assert analyses(path) == [change(*word) for word in before] != before
        assert [word.statuses for word in words(path)] == statuses
        run("undo", path)
        assert path.read_bytes() == data


@every_editor
def test_a_renamed_suggestion_is_still_taken_out(run, tmp_path, kind):
    path = made(kind, tmp_path).path
    run("replace", path, "--label", "PST", "PAST")
    expected = analyses(path)
    run("undo", path)
    run("suggest", path, *LOOKUP)
    run("replace", path, "--label", "PST", "PAST")
    run("reject", path)
    assert analyses(path) == expected


def test_an_analysis_is_replaced_inside_longer_words_and_may_change_its_length(run, tmp_path):
    path = text(
        tmp_path,
        ("Ikense maikensela ikensemu", "Ik-ense ma-ik-ense-la ik-ensemu", "go-PST NEG-go-PST-Q go-FUT"),
        ("se", "se", "3SG"),
    )
    run("replace", path, "--analysis", "ik-ense", "ike-nse")
    assert [morphs for _, morphs, _ in analyses(path)] == ["Ike-nse", "ma-ike-nse-la", "ik-ensemu", "se"]
    assert "no gloss for “n”" in run("replace", path, "--analysis", "ike-nse", "ike-n-se", status=1).stderr
    run("replace", path, "--analysis", "ike-nse", "ike-n-se go-PST-3SG")
    assert analyses(path)[1] == ("maikensela", "ma-ike-n-se-la", "NEG-go-PST-3SG-Q")


def test_morphemes_that_change_places_keep_their_glosses(run, tmp_path):
    path = text(tmp_path, ("geldi", "gel-di", "come-PST"))
    run("replace", path, "--analysis", "gel-di", "di-gel")
    assert analyses(path) == [("geldi", "di-gel", "PST-come")]


def test_a_clitic_becomes_a_suffix_on_every_line(run, tmp_path):
    path = text(tmp_path, ("tea geldi", "te=a gel=di", "in=ART come=PST"))
    run("replace", path, "--analysis", "te=a", "te-a")
    run("replace", path, "--analysis", "=di", "-di")
    assert path.read_text("utf-8") == "\\t tea geldi\n\\m te-a gel-di\n\\g in-ART come-PST\n\n"


def test_a_renaming_is_never_made_twice(run, tmp_path):
    path = text(tmp_path, *[("tea geldi", "te-a gel-di", "PREP-ART come-PST")] * 9)
    (new := tmp_path / "new.txt").write_text("\\t tea geldi\n", "utf-8")
    for old, label in (("PREP", "PREP.LOC"), ("PREP", "PREP.LOC"), ("ART", "X"), ("PST", "ART"), ("X", "PST")):
        run("replace", tmp_path, "--label", old, label)
    run("suggest", new, "--train", path)
    assert glosses(new) == "PREP.LOC-PST come-ART"


def test_a_capital_is_passed_over_only_where_a_sentence_begins(run, tmp_path):
    path = text(tmp_path, ("Ben ve Ben . Ben ben", "ben ve Ben . ben ben", "1SG and Ben . 1SG 1SG"))
    run("replace", path, "--spelling", "ben", "men")
    assert path.read_text("utf-8").startswith("\\t Men ve Ben . Men men\n\\m men ve Ben . men men\n")


def test_the_word_gloss_follows_its_morphemes(run, tmp_path):
    path = tmp_path / "a.flextext"
    word_gloss = f'<item type="gls" lang="en">{VERB.gloss}-PST</item><item type="pos" lang="en">v<'
    path.write_text(toy.flextext(LINES[:1]).replace('<item type="pos" lang="en">v<', word_gloss), "utf-8")
    run("replace", path, "--gloss", VERB.gloss, "nap")
    run("replace", path, "--label", "PST", "PAST")
    run("replace", path, "--category", "v", "vi")
    verb = words(path)[-1]
    assert (verb.gloss, verb.category, verb.morphemes[0].category) == ("nap-PAST", "vi", "vi")
    assert verb.morphemes[1].other_glosses == {"es": "PAST"}


def test_it_is_limited_to_a_morph_a_speaker_or_some_places(run, tmp_path):
    path = text(tmp_path, ("evler kedi-lar evler", "ev-ler kedi-lar ev-ler", "house-PL cat-PL house-PL"))
    run("replace", path, "--label", "PL", "PLUR", "--morph", "-lar")
    assert glosses(path) == "house-PL cat-PLUR house-PL"
    first, _ = json.loads(run("replace", path, "--label", "PL", "P", "--dry-run", "--json").stdout)["places"]
    assert first["changes"] == [{"line": "gloss", "old": "house-PL", "new": "house-P"}]
    assert "is not one of the places" in run("replace", path, "--label", "PL", "P", "--skip", "x:1:1", status=1).stderr
    run("replace", path, "--label", "PL", "P", "--skip", first["id"])
    assert glosses(path) == "house-PL cat-PLUR house-P" and not (tmp_path / "igtassist.toml").exists()

    path = tmp_path / "b.eaf"
    path.write_bytes(helpers.eaf(toy.elan_tiers(LINES[:2]) + toy.elan_tiers(LINES[2:4], speaker="B", offset=50_000)))
    run("replace", path, "--label", "PST", "PAST", "--speaker", "B")
    assert [helpers.tier_values(path, tier).count("PAST") for tier in ("ge@A", "ge@B")] == [0, 2]


def test_what_is_typed_finds_either_unicode_form_and_is_written_in_the_files(run, tmp_path):
    def decomposed(letters):
        return unicodedata.normalize("NFD", letters)

    path = text(tmp_path, map(decomposed, ("göller göl", "göl-ler göl", "lake-PL lake")))
    run("replace", path, "--spelling", "göl", "gül")
    assert path.read_text("utf-8").startswith(decomposed("\\t güller gül\n\\m gül-ler gül\n"))


def test_a_sentence_that_does_not_align_is_left_and_named(run, tmp_path):
    path = text(tmp_path, *[("evler", "ev-ler", "house-PL")] * 9, ("evler var", "ev-ler var", "house-PL"))
    said = run("replace", path, "--label", "PL", "PLUR").stdout
    assert "Changed 9 words" in said and "left in 1 sentence, on lines that do not align: line 37." in said
    assert path.read_text("utf-8").endswith("\\g house-PL\n\n")


def test_a_label_is_replaced_in_a_word_that_has_fewer_glosses_than_morphemes(run, tmp_path):
    tiers = toy.elan_tiers(LINES)[:3]
    glossed = toy.hyphenated(LINES, "gloss")
    glossed[-1] = "too-many-PST"
    tiers += [("mot@A", "tx@A", "sub", [line.hyphenated("form") for line in LINES]), ("ge@A", "mot@A", "as", glossed)]
    (path := tmp_path / "a.eaf").write_bytes(helpers.eaf(tiers))
    run("replace", path, "--label", "PST", "PAST")
    assert helpers.tier_values(path, "ge@A") == [gloss.replace("PST", "PAST") for gloss in glossed]

    path = text(tmp_path, ("geldi gitti", "gel-di git-ti", "come-PST go-PST-3SG"))
    run("replace", path, "--label", "PST", "PAST")
    assert path.read_text("utf-8") == "\\t geldi gitti\n\\m gel-di git-ti\n\\g come-PAST go-PAST-3SG\n\n"


def test_what_a_file_cannot_hold_is_refused_with_its_reason(run, tmp_path):
    path = text(tmp_path, ("evler", "ev-ler", "house-PL"))
    data = path.read_bytes()
    assert "type “big_house”" in run("replace", path, "--gloss", "house", "big house").stdout
    for wrong in (
        (),
        ("--label", "PL", "PL"),
        ("--label", "PL", ""),
        ("--label", "PL", "A-B"),
        ("--analysis", "a-b x", "ab"),
    ):
        run("replace", path, *wrong, status=2)
    assert path.read_bytes() == data


def test_a_renamed_label_does_not_come_back_from_files_that_are_only_read(run, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    older = text(tmp_path, *[("geldi gitti", "gel-di git-ti", "come-PST go-PST")] * 9, name="older.txt")
    (dictionary := tmp_path / "words.csv").write_text("form,gloss\nvardı,exist.PST\n", "utf-8")
    path = text(corpus, ("geldi", "gel-di", "come-PST"))
    path.write_text(path.read_text("utf-8") + "\\t gitti vardı\n", "utf-8")
    others = older.read_bytes(), dictionary.read_bytes()

    def suggested():
        run("suggest", corpus, "--train", older, "--lexicon", dictionary)
        found = glosses(path)
        run("undo", corpus)
        return found

    run("replace", corpus, "--label", "PST", "PAST")
    [renaming] = tomllib.loads((corpus / "igtassist.toml").read_text("utf-8"))["for"]["."]["renamed"]
    assert renaming.startswith("PST=PAST=")
    assert suggested() == "come-PAST go-PAST exist.PAST"
    # Renamings hold in the order in which they were made, whatever they were made for, and are undone one by one.
    steps = [(path, "PAST", "PT"), (corpus, "PT", "PST"), (corpus, "PST", "PAST")]
    for owner, old, new in steps:
        run("replace", owner, "--label", old, new)
        assert suggested() == f"come-{new} go-{new} exist.{new}"
    for _, old, _ in reversed(steps):
        run("undo", corpus)
        assert suggested() == f"come-{old} go-{old} exist.{old}"
    run("undo", corpus)
    assert suggested() == "come-PST go-PST exist.PST" and (older.read_bytes(), dictionary.read_bytes()) == others


def corpus_of(folder, count):
    paths = [folder / f"part{number % 3}" / f"{number}.txt" for number in range(count)]
    for number, path in enumerate(paths):
        path.parent.mkdir(exist_ok=True)
        path.write_text(toy.backslash(toy.sentences(2, seed=number)), "utf-8")
    return paths


def test_one_file_that_cannot_be_read_or_written_stops_all(run, tmp_path, monkeypatch):
    paths = corpus_of(tmp_path, 4)
    data = [path.read_bytes() for path in paths]
    (tmp_path / "broken.eaf").write_text("<ANNOTATION_DOCUMENT>")
    assert "No file was changed" in run("replace", tmp_path, "--label", "PST", "PAST", status=1).stdout
    (tmp_path / "broken.eaf").unlink()

    def replace(source, target, real=os.replace):
        if str(target) == str(paths[2]):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(source, target)

    monkeypatch.setattr("os.replace", replace)
    assert "No file was changed" in run("replace", tmp_path, "--label", "PST", "PAST", status=1).stdout
    assert [path.read_bytes() for path in paths] == data and not (tmp_path / "igtassist.toml").exists()
    assert "nothing to undo" in run("undo", tmp_path).stdout


def test_a_disk_that_stays_full_is_reported_and_mended_at_the_next_start(run, tmp_path, monkeypatch):
    paths = corpus_of(tmp_path, 3)
    data = [path.read_bytes() for path in paths]

    def fsync(descriptor):
        if paths[0].read_bytes() != data[0]:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        said = run("replace", tmp_path, "--label", "PST", "PAST", status=1).output
    assert "only some of the files have it" in said and "No file was changed" not in said
    assert "taken all of that back" in run("list", "labels", tmp_path).output
    assert [path.read_bytes() for path in paths] == data


def test_a_replacement_is_not_undone_in_only_some_files(run, tmp_path):
    paths = corpus_of(tmp_path, 3)
    run("replace", tmp_path, "--label", "PST", "PAST")
    paths[1].chmod(0o444)
    run("undo", tmp_path, status=1)
    assert all("PAST" in path.read_text("utf-8") for path in [*paths, tmp_path / "igtassist.toml"])


# It forks a run for each step at which a file is created, renamed or deleted, and ends that run there.
KILLING = """
import os, shutil, sys
from pathlib import Path
import igtassist

pristine, stride = Path(sys.argv[1]), int(sys.argv[2])
steps_left = -1

def die_at_the_step(event, arguments):
    global steps_left
    if event in ("os.rename", "os.remove", "os.mkdir", "os.link") or (event == "open" and arguments[2] & os.O_CREAT):
        steps_left -= 1
        if not steps_left:
            os._exit(9)

def copy(name):
    return shutil.copytree(pristine, pristine.with_name(name))

sys.addaudithook(die_at_the_step)
folder = copy("whole")
steps_left = -1
igtassist.replace(folder, "label", "PST", "PAST")
steps = -steps_left
for step in sorted({*range(1, steps, stride), *range(steps - 12, steps)}):
    folder = copy(f"killed{step}")
    if not os.fork():
        steps_left = step
        igtassist.replace(folder, "label", "PST", "PAST")
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it needs fork")
@pytest.mark.parametrize(("count", "stride"), [(3, 1), (50, 1 if IS_LONG_RUN else 131)])
def test_a_kill_at_any_point_leaves_it_finished_or_undone_at_the_next_start(tmp_path, count, stride):
    (pristine := tmp_path / "pristine").mkdir()
    names = [path.relative_to(pristine) for path in corpus_of(pristine, count)]
    subprocess.run([sys.executable, "-c", KILLING, pristine, str(stride)], check=True)

    def state(folder):
        settings = folder / "igtassist.toml"
        return [(folder / name).read_bytes() for name in names], settings.exists() and settings.read_bytes()[:30]

    before, after, found = state(pristine), state(tmp_path / "whole"), []
    for folder in tmp_path.glob("killed*"):
        was_mixed = state(folder) not in (before, after)
        igtassist.read(folder / names[-1])  # a start on any one of the files settles all of them
        found.append((was_mixed, state(folder) == after))
        assert state(folder) in (before, after), folder
        igtassist.undo(folder)
        assert state(folder) == before and not list(folder.rglob("*.unfinished")), folder
    assert {(True, False), (False, True), (False, False)} <= set(found)
