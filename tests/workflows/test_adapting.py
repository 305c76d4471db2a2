"""When the default engine is adapted, and when a run does without waiting for that."""

import threading
import time

import pytest

import igtassist
from igtassist.models.ranking.engine import RankingEngine
from igtassist.project import cache
from igtassist.project.journal import Action, Command
from igtassist.project.project import Project
from igtassist.workflows.review.opening import open_sitting
from tests import toy

LINES = toy.sentences(300)


def unglossed(lines):
    return "".join(f"\\t {line.text}\n\\l {line.english}\n\n" for line in lines)


@pytest.fixture
def adaptations(monkeypatch, tmp_path):
    """Grows by one whenever the default engine is adapted."""
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / "cache"))
    calls, adapt = [], RankingEngine.adapt
    monkeypatch.setattr(RankingEngine, "adapt", lambda *arguments: calls.append(adapt(*arguments)))
    return calls


@pytest.fixture
def suggest(tmp_path):
    def run(lines, **options):
        (tmp_path / "corpus.txt").write_text(toy.backslash(lines), "utf-8")
        (tmp_path / "new.txt").write_text(unglossed(toy.sentences(3, seed=1)), "utf-8")
        return igtassist.suggest(tmp_path / "new.txt", train=tmp_path / "corpus.txt", **options)

    return run


def test_a_corpus_that_has_grown_a_little_is_counted_again_but_not_adapted_to(adaptations, suggest):
    before = suggest(LINES[:100]).learned[0].words
    assert suggest(LINES[:104]).learned[0].words > before
    assert len(adaptations) == 1


def test_small_steps_do_not_put_off_adapting_for_ever(adaptations, suggest):
    for size in range(100, 125, 4):
        suggest(LINES[:size])
    assert 2 <= len(adaptations) <= 3


def test_another_corpus_is_adapted_to(adaptations, suggest, tmp_path):
    suggest(LINES[:100])
    suggest(LINES[100:200])
    assert len(adaptations) == 2


@pytest.mark.parametrize("how", ["seed", "train"])
def test_a_run_that_must_be_repeatable_starts_afresh(adaptations, suggest, tmp_path, how):
    suggest(LINES[:100])
    suggest(LINES[:104])
    if how == "seed":
        suggest(LINES[:104], seed=0)
    else:
        igtassist.train(tmp_path / "corpus.txt")
    assert len(adaptations) == 2


def test_an_adaptation_that_gains_nothing_is_dropped(tmp_path):
    (tmp_path / "a.txt").write_text(toy.backslash(LINES), "utf-8")
    ranker = igtassist.train(tmp_path / "a.txt").engines[0].ranker
    assert len(ranker.adapted_to) and not ranker.adaptation.sparse.any()


def test_the_adaptation_of_a_damaged_model_is_not_reused(adaptations, suggest):
    suggest(LINES[:100])
    [(folder, _)] = cache.models()
    weights = (folder / "weights.safetensors").read_bytes()
    (folder / "weights.safetensors").write_bytes(weights[:-1000] + bytes(1000 * [255]))
    assert suggest(LINES[:100]).filled
    assert len(adaptations) == 2


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def large_review(tmp_path, monkeypatch):
    """A sitting whose adaptation waits for an event."""
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / "cache"))
    # The file's own suggestion is one that no model of this corpus would make.
    (tmp_path / "a.txt").write_text("\\t zuvakri\n\\l The lions.\n\n", "utf-8")
    (tmp_path / "words.csv").write_text("zuvakri,yak\n", "utf-8")
    igtassist.suggest(tmp_path / "a.txt", lexicon=tmp_path / "words.csv")
    stored = (tmp_path / "a.txt").read_text("utf-8")
    (tmp_path / "a.txt").write_text(
        stored + toy.backslash(LINES) + "\n" + unglossed(toy.sentences(800, seed=1)), "utf-8"
    )
    cache.clear()

    may_adapt, adapt = threading.Event(), RankingEngine.adapt
    may_adapt.is_awaited = threading.Event()

    def adapt_when_allowed(*arguments):
        may_adapt.is_awaited.set()
        may_adapt.wait(120)
        adapt(*arguments)

    monkeypatch.setattr(RankingEngine, "adapt", adapt_when_allowed)
    sitting, _ = open_sitting(Project.open(tmp_path / "a.txt"), Command.start(Action.REVIEW))
    yield sitting, may_adapt
    may_adapt.set()
    sitting.close()


def test_a_large_review_opens_at_once_and_takes_the_adapted_model_later(large_review):
    sitting, may_adapt = large_review
    rows = sitting.board.rows
    engine = rows[0].glosser.engines[0]
    assert rows[len(LINES) + 1].offers[0] and not rows[-1].offers[0] and not len(engine.ranker.adapted_to)

    sitting.start()
    with sitting.answering():
        sitting.show((len(rows) - 1, 0))
        assert rows[-1].offers[0]
    wait_for(lambda: all(offers for row in rows for offers in row.offers.values()))
    may_adapt.set()
    wait_for(lambda: len(engine.ranker.adapted_to) and cache.models() and not sitting.ranking.backlog)
    assert [[m.gloss for m in offer.morphemes] for offer in rows[0].offers[0][:2]] == [["yak"], ["lion", "PL"]]
    assert not sitting.changed and not sitting.ranking_trouble


def test_closing_a_review_stops_its_adaptation(large_review):
    sitting, may_adapt = large_review
    sitting.start()
    wait_for(may_adapt.is_awaited.is_set)
    threading.Timer(0.3, may_adapt.set).start()
    sitting.close()
    assert not cache.models() and not sitting.ranking_trouble
