"""Letting the words of a text weigh in on each other's new roots, once each has been ranked alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import exp
from typing import NamedTuple

from igtassist.models.examples import Prediction
from igtassist.models.ranking.propose import ATTESTED, LOOSE
from igtassist.models.ranking.questions import Question
from igtassist.models.ranking.reading import Recurrence

_STEM = 3  # roots that begin alike count as one, since where a new root ends is often in doubt
_SAME_ROOT, _SAME_WORD, _COMMON = 0.5, 0.3, 0.5  # exponents


class Claim(NamedTuple):
    """What a candidate asserts that other words can bear out or dispute."""

    odds: float
    stem: str  # "" in an attested analysis, which needs no support
    gloss: str
    line: str
    source: str  # the translation's word that its root's gloss is taken from, if any


class Ballot(NamedTuple):
    sentence: int
    letters: str
    claims: list[Claim]
    predictions: list[Prediction]  # one for each claim, the best first


def claim_of(question: Question, choice: int, odds: float) -> Claim:
    shape, filling = question.choices[choice]
    root = shape.root_span(question.letters)
    return Claim(
        odds,
        "" if question.seen or shape.kind in (ATTESTED, LOOSE) else root[:_STEM],
        filling.gloss if filling else shape.parse[shape.root].gloss,
        question.lines[choice],
        question.translation[filling.position].lower() if filling and filling.position >= 0 else "",
    )


class Agreement:
    """A root has one gloss throughout a text, and a translation's word usually glosses one root."""

    def __init__(self, ballots: Iterable[Ballot], recurrence: Recurrence) -> None:
        self._recurrence = recurrence
        # By stem, and then by gloss and by whole analysis: in all (None), and in each sentence.
        self._votes: dict[str, dict[tuple[str, str, int | None], float]] = defaultdict(lambda: defaultdict(float))
        for ballot in ballots:
            for claim in ballot.claims:
                if not claim.stem:
                    continue
                for sentence in (None, ballot.sentence):
                    self._votes[claim.stem]["", claim.gloss, sentence] += claim.odds
                    self._votes[claim.stem][ballot.letters, claim.line, sentence] += claim.odds

    def overrule(self, spellings: Iterable[str]) -> None:
        """Drop the guesses at words and roots that the linguist has since glossed."""
        for spelling in spellings:
            self._votes.pop(spelling[:_STEM], None)

    def settle(self, ballots: Sequence[Ballot]) -> list[list[Prediction]]:
        """The predictions for the words of one sentence, in their final order."""
        taken: dict[tuple[str, str | None], float] = defaultdict(float)
        for ballot in ballots:
            for claim in ballot.claims:
                for letters in (None, ballot.letters):
                    taken[claim.source, letters] += claim.odds

        def weight(ballot: Ballot, claim: Claim) -> float:
            odds = claim.odds * self._support(ballot, claim)
            if claim.source:
                odds *= exp(taken[claim.source, ballot.letters] - taken[claim.source, None])
                # What is in many of the text's translations is likely a function word.
                odds /= (1 + 20 * self._recurrence.share(claim.source)) ** _COMMON
            return odds

        return [_reordered(ballot, [weight(ballot, claim) for claim in ballot.claims]) for ballot in ballots]

    def _support(self, ballot: Ballot, claim: Claim) -> float:
        if not (votes := self._votes.get(claim.stem)):
            return 1.0
        root, word = (
            max(votes.get((*key, None), 0.0) - votes.get((*key, ballot.sentence), 0.0), 0.0)
            for key in (("", claim.gloss), (ballot.letters, claim.line))
        )
        return float((1 + 10 * root) ** _SAME_ROOT * (1 + 10 * word) ** _SAME_WORD)


def _reordered(ballot: Ballot, weights: list[float]) -> list[Prediction]:
    """Agreement never raises a confidence: the same mistake made twice also agrees."""
    order = sorted(range(len(weights)), key=weights.__getitem__, reverse=True)
    if order == sorted(order):
        return ballot.predictions
    lead = weights[order[0]] / sum(weights) * sum(claim.odds for claim in ballot.claims) / ballot.claims[0].odds
    sure = ballot.predictions[0].confidence * (min(lead, 1.0) if order[0] else 1.0)
    return [
        replace(ballot.predictions[choice], confidence=min(held.confidence, sure))
        for choice, held in zip(order, ballot.predictions, strict=True)
    ]
