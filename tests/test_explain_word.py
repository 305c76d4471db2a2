"""scripts/explain_word.py, which docs/engines.md has a reader run first."""

import subprocess
import sys

from tests.helpers import ROOT


def best_suggestion(*arguments):
    command = [sys.executable, "-X", "utf8", ROOT / "scripts/explain_word.py", *arguments]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    [_, suggestions] = output.split("Suggestions, with their confidences and their evidence:\n")
    return suggestions.splitlines()[0].split()


def test_the_word_of_the_manual_gets_the_gloss_that_the_manual_says(example):
    sentence = ["--sentence", "Çocuklar develere baktılar", "--translation", "The children looked at the camels."]
    assert best_suggestion(example("txt"), "develere", *sentence)[:2] == ["deve-ler-e", "camel-PL-DAT"]


def test_the_projects_dictionary_is_used(example, tmp_path):
    path = example("txt")
    (tmp_path / "words.db").write_text("\\lx deve\n\\ge dromedary\n\n\\lx fil\n\\ge elephant\n")
    (tmp_path / "igtassist.toml").write_text("lexicon = 'words.db'")
    assert best_suggestion(path, "develere")[:2] == ["deve-ler-e", "dromedary-PL-DAT"]
