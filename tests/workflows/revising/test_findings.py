"""What `check` finds inconsistent, and the inventory."""

import json

import pytest

import igtassist
from tests import toy
from tests.helpers import analyses, backups
from tests.workflows.editors import EDITORS
from tests.workflows.revising.test_replace import text

LINES = toy.sentences(120)
FILLER = ("evlerde kaldı", "ev-ler-de kal-dı", "house-PL-LOC stay-PST")


def found(path, **options):
    return igtassist.check(path, **options).findings


@pytest.mark.parametrize(
    ("right", "wrong", "kind"),
    [
        (("geldi", "gel-di", "come-PST"), ("geldi", "gel-di", "come-Pst"), "variant"),
        (("geldi", "gel-di", "come-PST"), ("geldi", "gel-di", "cmoe-PST"), "typo"),
        (("geldi", "gel-di", "come-PST"), ("geldi", "gle-di", "come-PST"), "typo"),
        (("geldi", "gel-di", "come-PST"), ("geldi", "geld-i", "come-PST"), "boundary"),
        (("geldi", "gel-di", "come-PST"), ("geldi", "gel-di", "come-PSТ"), "look-alike"),
        (("gün", "gün", "day"), ("gün", "gün", "that.ABL"), "analysis"),
    ],
)
def test_a_slip_is_found_with_its_place_and_fixed(run, tmp_path, right, wrong, kind):
    expected = text(tmp_path, *[right, FILLER] * 42, right).read_bytes()
    path = text(tmp_path, *[right, FILLER] * 42, wrong)
    [finding] = json.loads(run("check", path, "--json").stdout)["findings"]
    assert finding["kind"] == kind and [(place["sentence"], place["word"]) for place in finding["places"]] == [(85, 1)]
    assert f"{finding['id']}  {finding['detail']}" in run("check", path).stdout and not backups(path)
    run("check", path, "--fix", finding["id"])
    assert path.read_bytes() == expected and not found(path)
    assert "There is no finding" in run("check", path, "--fix", finding["id"], status=1).stderr


def test_a_word_with_its_neighbours_morphs_gets_no_fix(tmp_path):
    path = text(tmp_path, *[("sue maami", "sue maami", "say every"), FILLER] * 42, ("sue", "maami", "every"))
    [finding] = found(path)
    assert "may have shifted" in finding.detail and not igtassist.fix(path, [finding]).replaced


def test_two_common_ways_to_write_a_label_are_one_finding_across_files(tmp_path):
    for name in "abc":
        text(tmp_path, *[(name, name, "go.3PL")] * 12, *[(name * 2, name * 2, "see.3Pl")] * 9, name=f"{name}.txt")
    [finding] = found(tmp_path, quick=True)
    assert len(finding.places) == 27
    igtassist.fix(tmp_path, [finding], skip=[finding.places[0].id])
    assert [gloss for _, _, gloss in analyses(tmp_path)].count("see.3Pl") == 1


def test_glosses_with_a_space_are_one_finding(tmp_path):
    content = toy.flextext(LINES)
    for old, new in (("dog", "wild.dog"), ("cat", "wild.cat"), ("fish", "small.fish")):
        content = content.replace(f">{old}<", f">{new}<")
    (path := tmp_path / "a.flextext").write_text(content.replace(">river<", ">big river<"), "utf-8")
    [finding] = found(path, quick=True)
    assert finding.kind == "space" and igtassist.fix(path, [finding]).replaced == content.count(">river<")
    assert path.read_text("utf-8") == content.replace(">river<", ">big.river<")


@pytest.mark.parametrize("kind", EDITORS)
def test_a_consistent_corpus_has_no_findings_and_a_dismissed_one_stays_away(run, tmp_path, kind):
    editor = kind(tmp_path)
    editor.path.write_text(kind.make(LINES, None), "utf-8")
    assert not found(tmp_path)
    editor.correct(3, 0, "stone")
    [finding] = found(tmp_path)
    run("check", tmp_path, "--dismiss", finding.id)
    editor.insert(0, 0, "zu", "indeed")
    assert not found(tmp_path) and not found(editor.path)
    assert "stone" not in (tmp_path / "igtassist.toml").read_text("utf-8")


def test_a_notice_that_many_files_share_is_given_once(run, tmp_path):
    for name in "abcd":
        text(tmp_path, *[FILLER] * 5, ("evler var", "ev-ler var", "house-PL"), name=f"{name}.txt")
    said = run("check", tmp_path).stdout
    assert said.count("is misaligned") == 1 and "In 4 files" in said


def test_the_inventory_counts_what_people_have_glossed_apart_from_the_rest(run, tmp_path):
    path = text(tmp_path, ("Evler kızlar", "ev-ler kız-lar", "house-PL girl-PL"), ("kediler", "kedi-ler", "cat-Pl"))
    path.write_text(path.read_text("utf-8") + "\\t kızlar geldi\n", "utf-8")
    run("suggest", path, "--engine", "lookup")

    def rows(of):
        return {i.form: (i.count, i.unconfirmed, i.glosses, i.variants) for i in igtassist.inventory(path, of)}

    assert rows("labels")["PL"] == (2, 1, {"PL": 2}, ["Pl"])
    assert rows("morphemes")["-ler"] == (2, 0, {"PL": 1, "Pl": 1}, ["-lar"])
    assert rows("words")["evler"] == (1, 0, {"house-PL": 1}, []) and rows("words")["geldi"][:2] == (0, 1)
    listed = json.loads(run("list", "morphemes", path, "--sort", "form", "--json").stdout)["morphemes"]
    assert [row["form"] for row in listed] == ["ev", "kedi", "kız", "-lar", "-ler"]
    assert "PL (1), Pl (1)" in run("list", "morphemes", path).stdout
