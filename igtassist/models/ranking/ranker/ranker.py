"""The ranker as a whole: the network, a corpus's adaptation of it, and its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from igtassist.models.ranking.arrays import Array
from igtassist.models.ranking.features.agreement import agreement_of
from igtassist.models.ranking.features.inputs import Inputs, inputs_of
from igtassist.models.ranking.features.of_choices import ChoiceFacts
from igtassist.models.ranking.ranker import confidence
from igtassist.models.ranking.ranker.adaptation import Adaptation, Practice, adapt
from igtassist.models.ranking.ranker.network import Network, Scores
from igtassist.models.ranking.ranker.shortlist import Shortlist

if TYPE_CHECKING:
    from igtassist.models.encoders import PretrainedEncoder

_CHECKED_WORDS = 4000  # enough to measure confidence by


@dataclass(frozen=True)
class Ranker:
    network: Network
    encoder: "PretrainedEncoder | None" = None
    adaptation: Adaptation = field(default_factory=Adaptation)
    confidence: Array = field(default_factory=confidence.UNCORRECTED.copy)

    def shortlist(self, facts: ChoiceFacts, *, on_card: bool) -> tuple[Shortlist, Array]:
        """The best few choices for each word, and the attention of each of the facts' witnesses."""
        inputs = inputs_of(facts)
        scores = self._rank_on_card(inputs) if on_card else self.network.rank(inputs)
        return Shortlist.of_scores(facts, inputs, scores, self._nearness(facts)), scores.attention

    def _rank_on_card(self, inputs: Inputs) -> Scores:
        from igtassist.models import runtime

        to_card = runtime.mover(runtime.device("cuda"))
        weights = {name: to_card(array) for name, array in self.network.weights.items()}
        with runtime.deterministic():
            scores = replace(self.network, weights=weights).rank(inputs.converted(to_card))
        return Scores(*(tensor.cpu().numpy() for tensor in scores))

    def _nearness(self, facts: ChoiceFacts) -> Array:
        """How near in meaning a pretrained encoder finds a root's gloss to the translation: `house`, `dwelling`."""
        if not self.encoder:
            return np.zeros((facts.size, 0), np.float32)
        mentions, near = facts.mentions, np.zeros((len(facts.mentions.gloss), 1), np.float32)
        order = np.argsort(mentions.sentence, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(mentions.sentence[order])) + 1):
            if translation := facts.text.examples[mentions.sentence[own[0]]].translation:
                near[own, 0] = self.encoder.nearness(facts.glosses.text[mentions.gloss[own]].tolist(), translation).max(
                    1
                )
        return 4 * near[facts.root]

    def _odds(self, shortlist: Shortlist) -> Array:
        claims = shortlist.claims
        agreement = agreement_of(claims, self.adaptation.scores(shortlist))
        odds, doubt = self.network.reconsider(claims.question, shortlist.hidden, agreement)
        found: Array = odds / (1 + np.exp(doubt.astype(np.float64)))[claims.question]
        return found

    def confidences(self, shortlist: Shortlist) -> Array:
        """For each row, the probability that it is right."""
        return confidence.corrected(shortlist.claims, self._odds(shortlist), self.confidence)

    def adapted(self, rounds: Sequence[Sequence[Practice]], seed: int) -> "Ranker":
        """Each round asks about a corpus block by block. The first has the smallest blocks, and so is most like use."""
        course, summaries, is_right = rounds[0], [], []
        # Confidence is measured on words that the adaptation has not seen.
        for held in (course[::2], course[1::2]) if sum(map(_words, course)) < 2 * _CHECKED_WORDS else (course[1::3],):
            trial = replace(self, adaptation=adapt([p for p in course if all(p is not h for h in held)], seed))
            for practice in held:
                top, found = confidence.best_choices(practice.shortlist.claims, trial._odds(practice.shortlist))
                summaries.append(found[practice.has_answer])
                is_right.append(practice.is_right[top][practice.has_answer])
        weights = confidence.fit(np.concatenate(summaries), np.concatenate(is_right))
        weights = confidence.for_new_texts(weights, sum(map(_words, course)))
        return replace(self, adaptation=adapt([p for course in rounds for p in course], seed), confidence=weights)


def _words(practice: Practice) -> int:
    return len(practice.has_answer)
