"""The prior, a saved model and a cached one are used only with the features that they were trained on."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import igtassist
from igtassist.models.ranking.engine import RankingEngine
from igtassist.models.ranking.features import of_roots
from igtassist.models.ranking.ranker import prior
from scripts import feature_probe
from tests.helpers import EXAMPLES


def changed_features():
    stored, now = prior.stored_probe(), feature_probe.probe()
    if list(stored) != list(now):
        return sorted(stored.keys() ^ now.keys()) or ["their order"]
    return [name for name in now if now[name] != pytest.approx(stored[name], rel=1e-4, abs=1e-6)]


def test_the_prior_is_small_and_was_trained_on_what_the_features_compute_today():
    assert not changed_features(), "Train the prior again, as docs/engines.md describes."
    assert prior.PATH.stat().st_size < 2 * 10**6


def test_a_feature_that_keeps_its_name_and_computes_something_else_is_noticed(monkeypatch):
    monkeypatch.setattr(of_roots, "_SHORT_ROOT", 3)
    assert "hypotheses: root is short" in changed_features()


def test_every_feature_has_its_own_name_and_shows_in_the_probe():
    """One that is always 0 could be changed unnoticed. Add a sentence that has it to scripts/invented_corpus.txt."""
    silent = set(feature_probe.probe())
    for search in feature_probe.searches():
        for table, features in feature_probe.feature_tables(search).items():
            assert len(set(features.names)) == len(features.names)
            is_used = features.values.any(axis=0)
            silent -= {f"{table}: {name}" for name, used in zip(features.names, is_used, strict=True) if used}
    assert not silent


@pytest.fixture
def trainings(monkeypatch):
    """Grows by one whenever the default engine is trained."""
    calls, train = [], RankingEngine.start
    monkeypatch.setattr(RankingEngine, "start", lambda *arguments: calls.append(train(*arguments)))
    return calls


def other_code(monkeypatch):
    for module in ("models.store", "project.cache"):
        monkeypatch.setattr(f"igtassist.{module}.code_fingerprint", lambda: "0badc0de")


def test_a_saved_model_is_trained_again_only_by_other_code_and_only_once(model, trainings, monkeypatch, tmp_path):
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path))
    sentence = igtassist.Sentence(words=[igtassist.Word("köylerden")])
    as_saved = igtassist.load(model).suggest([sentence])
    assert not trainings
    other_code(monkeypatch)
    for _ in range(2):
        assert igtassist.load(model).suggest([sentence]) == as_saved and len(trainings) == 1


def test_a_cached_model_is_used_only_by_the_same_code(trainings, monkeypatch, tmp_path):
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path))
    igtassist.train(EXAMPLES / "turkish.txt")
    igtassist.train(EXAMPLES / "turkish.txt")
    assert len(trainings) == 1
    other_code(monkeypatch)
    igtassist.train(EXAMPLES / "turkish.txt")
    assert len(trainings) == 2


def test_the_codes_fingerprint_changes_with_a_feature_or_the_prior_and_not_with_the_system(tmp_path):
    package = shutil.copytree(Path(igtassist.__file__).parent, tmp_path / "igtassist")
    feature = package / "models/ranking/features/of_roots.py"

    def fingerprint_with(path, content):
        path.write_bytes(content)
        code = "from runpy import run_path; import sys; print(run_path(sys.argv[1])['code_fingerprint']())"
        return subprocess.check_output([sys.executable, "-c", code, package / "models/code_fingerprint.py"])

    source = feature.read_text("utf-8").encode()
    original = fingerprint_with(feature, source)
    assert fingerprint_with(feature, source.replace(b"\n", b"\r\n")) == original
    assert fingerprint_with(feature.with_name("._of_roots.py"), b"\0\5\x16\7\xff") == original
    changed = fingerprint_with(feature, source.replace(b"np.log1p", b"np.sqrt"))
    assert original != changed != fingerprint_with(package / "models/ranking/ranker/prior.safetensors", b"other")
