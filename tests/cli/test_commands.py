"""The command line: options, settings, check and evaluate."""

import json
import os
import subprocess
import sys

import pytest

from igtassist.workflows.scores import Line, score
from tests.helpers import EXAMPLES, words

LOOKUP = ("--engine", "lookup")
GEORGIAN = "\\t bavšvebi saxlši cavidnen da c'igni c'aik'itxes\n\\t mdinare k'argia magram c'q'ali civia\n"


def suggested(path):
    return [word for word in words(path) if word.suggested]


def test_with_nothing_to_learn_it_says_what_to_pass(run, tmp_path):
    (tmp_path / "a.txt").write_text(GEORGIAN, "utf-8")
    assert "--train" in run("suggest", tmp_path, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_a_model_never_glosses_another_language_unless_told_that_it_is_one(run, model, tmp_path):
    (tmp_path / "a.txt").write_text(GEORGIAN, "utf-8")
    assert "--language" in run("suggest", tmp_path, "--model", model, status=1).stderr
    run("suggest", tmp_path, "--model", model, "--language", "tur")
    assert len(suggested(tmp_path)) == 11


def test_a_saved_model_takes_in_the_glosses_that_it_is_given(run, model, tmp_path):
    (tmp_path / "a.txt").write_text(
        "\\t çocuklar zürafa\n\\m çocuk-lar zürafa\n\\g child-PL giraffe\n\n\\t çocuklar zürafadan korktular\n", "utf-8"
    )
    run("suggest", tmp_path, "--model", model)
    assert [m.gloss for m in suggested(tmp_path)[1].morphemes] == ["giraffe", "ABL"]


def test_dry_run_and_output_leave_the_input_alone(run, example, tmp_path):
    path = example("flextext")
    assert "would fill" in run("suggest", path, *LOOKUP, "--dry-run").stdout
    assert list(tmp_path.iterdir()) == [path]
    for _ in range(2):
        run("suggest", tmp_path, *LOOKUP, "-o", tmp_path / "out")
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["turkish.flextext", "turkish.notes.flextext"]
    assert suggested(tmp_path / "out") and path.read_bytes() == (EXAMPLES / path.name).read_bytes()
    assert "would replace another input" in run("suggest", example("txt"), "--train", path, "-o", path, status=1).stderr


def test_confidence_limits_what_is_filled_and_accepted(run, example, model):
    path = example("txt")
    assert "A lower --min-confidence" in run("suggest", path, "--model", model, "--min-confidence", 0.75).stdout
    confidences = [word.confidence for word in suggested(path)]
    assert 0.75 <= min(confidences) < 0.9 < max(confidences)
    run("accept", path, status=2)
    run("accept", path, "--min-confidence", 0.9)
    assert [word.confidence for word in suggested(path)] == [sure for sure in confidences if sure < 0.9]


def test_texts_can_be_chosen(run, example):
    path = example("flextext")
    assert "Texts: Köyde bir gün" in run("suggest", path, "--text", "nothing", status=1).stderr
    run("suggest", path, *LOOKUP, "--text", "pazar*")
    assert not suggested(path)
    run("suggest", path, *LOOKUP, "--text", "GÖLDE")
    assert suggested(path)


def test_settings_beside_the_corpus_are_defaults(run, example, tmp_path):
    path, settings = example("txt"), tmp_path / "igtassist.toml"
    settings.write_text("engine = 'lookup'\nmin-confidence = 1\n[tier]\ngloss = 'g'\n", "utf-8-sig")
    assert "filled 0 words" in run("suggest", path).stdout
    assert "no analysis to offer" in run("suggest", path, "--min-confidence", 0).stdout and suggested(path)
    for text, message in (
        ("engin = 'x'", "no setting called 'engin'"),
        ("engine = 'x'", "engine: 'x' is not"),
        ("seed = 'x'", "a number"),
        ("=", "TOML"),
    ):
        settings.write_text(text)
        assert message in run("suggest", path, status=1).stderr


def test_windows_habits(tmp_path):
    """Wildcards that the shell left, a path outside ASCII, and IPA on a stream in an old code page."""
    (tmp_path / "ʔörnek ŋ.txt").write_text("\\t ʔaŋa\n\\g fish\n", "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        [sys.executable, "-m", "igtassist", "check", tmp_path / "*.txt"], capture_output=True, env=environment
    )
    assert result.returncode == 0 and "ʔaŋa" in result.stdout.decode() and "ʔörnek" in result.stdout.decode()


def test_the_light_commands_never_import_torch(run, example, tmp_path):
    path = example("flextext")
    run("suggest", path, *LOOKUP)
    commands = [
        ["--help"],
        ["check", path],
        ["convert", path, "--to", "eaf", "-o", tmp_path / "a.eaf"],
        ["accept", path, "--min-confidence", 0.9],
        ["reject", path],
    ]
    script = f"""
import sys
from igtassist.cli import igtassist
for command in {[list(map(str, command)) for command in commands]!r}:
    assert not igtassist(command, standalone_mode=False)
sys.exit("torch" in sys.modules)"""
    assert subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True).returncode == 0


def test_check_counts_words_and_finds_slips(run, tmp_path):
    def record(gloss, form="gel-di"):
        return f"\\t {form.replace('-', '')} .\n\\m {form} .\n\\g {gloss} .\n\n"

    slips = record("come-PAST") * 2 + record("come-РST") + record("come-PRS") + record("come", "gel-di") + record("***")
    (tmp_path / "a.txt").write_text(record("come-PST") * 200 + slips, "utf-8")
    report = json.loads(run("check", tmp_path, "--json").stdout)
    [file] = report["files"]
    assert [file[key] for key in ("format", "sentences", "words", "glossed", "suggested")] == [
        "backslash",
        206,
        206,
        204,
        0,
    ]
    assert len(file["problems"]) == 1 and "sentence 205 is misaligned" in file["problems"][0]
    look_alike, variant, *_ = (finding["detail"] for finding in report["findings"])
    assert (
        "CYRILLIC CAPITAL LETTER ER" in look_alike and variant == "di is glossed ‘PAST’ 2 times, and ‘PST’ 200 times."
    )
    assert "    gel-di\n    come-PST" in run("check", tmp_path).stdout


def test_the_measures_on_a_worked_example():
    gold = [
        Line("dog-PL see-PST .", ["toku-na", "wen-na", "."], ["tokuna", "wenna", "."], [False, True, False]),
        Line("[UNK] tree"),
        Line(""),
    ]
    predicted = [Line("dog see-PST .", ["tokuna", "wen-na", "."]), Line("[UNK] tree extra"), Line("x")]
    scores = score(gold, predicted)
    # One missing morpheme shifts the rest of its sentence, unless each word is padded.
    expected = {
        "word_accuracy": 3 / 5,
        "word_accuracy_per_sentence": (2 / 3 + 1 / 2) / 2,
        "morpheme_accuracy": 2 / 7,
        "padded_morpheme_accuracy": 5 / 7,
    }
    expected |= {
        "stem_precision": 2 / 4,
        "stem_recall": 2 / 4,
        "gram_precision": 1 / 2,
        "gram_recall": 1 / 3,
        "edit_distance": 3 / 5,
    }
    expected |= {"segmentation_f1": 2 * 3 / 9, "seen_word_accuracy": 1, "unseen_word_accuracy": 0, "bleu": 0}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert score([Line("a b c d e")], [Line("a b c d")])["bleu"] == pytest.approx(0.7788, abs=1e-4)


def test_evaluate_scores_one_file_against_another_in_any_format(run, example, tmp_path):
    gold, predicted = tmp_path / "gold.txt", tmp_path / "predicted.txt"
    gold.write_text("\\t a b .\n\\g x-Y z .\n")
    predicted.write_text("\\t a b .\n\\g x-Y .\n")
    scores = json.loads(run("evaluate", "--gold", gold, "--pred", predicted, "--json").stdout)
    assert (scores["word_accuracy"], scores["morpheme_accuracy"]) == (1 / 3, 2 / 4)
    assert "100.00%" in run("evaluate", "--gold", example("eaf"), "--pred", example("flextext")).stdout
    assert "sentences" in run("evaluate", "--gold", gold, "--pred", example("txt"), status=1).stderr
    run("evaluate", "--gold", gold, status=2)


def test_evaluate_tries_held_out_sentences_and_counts_a_text_in_three_files_once(run):
    result = json.loads(run("evaluate", EXAMPLES, "--json").stdout)
    assert result["learned_from"] + result["words"] == sum(word.glossed for word in words(EXAMPLES / "turkish.txt"))
    assert result["word_accuracy"] > result["lookup"]["word_accuracy"] + 0.15 and result["confusions"]
    assert "in 100 suggestions will be fully right" in run("evaluate", EXAMPLES).stdout
