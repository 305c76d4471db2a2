"""A sentence read beside its translation: which translation word speaks for which gloss."""

from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from igtassist.models.examples import Example, Parse, gloss_line
from igtassist.models.ranking.glossary import SLOT, lexemes, likeness, starts
from igtassist.models.ranking.knowledge import Knowledge
from igtassist.models.ranking.morphology import atom
from igtassist.models.ranking.passages import Nearby
from igtassist.models.ranking.propose import ATTESTED, LOOSE, NEW, Proposal

_NEAR = 8  # words on each side that count as the sentence, so that long ones cost no more for each word


class Evidence(NamedTuple):
    """What the translation says for one gloss."""

    match: float  # one of its lexemes is there
    coverage: float  # all of them are
    dice: float
    implied: float  # the highest P(gloss | word)
    missed: float  # it usually matches a word, and here does not
    lift: float
    anchor: int  # the word that says most, or -1


NO_EVIDENCE = Evidence(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1)


class Reading:
    def __init__(
        self, knowledge: Knowledge, example: Example, proposals: Sequence[Proposal | None], nearby: Nearby
    ) -> None:
        self.passages, self.nearby = knowledge.passages, nearby
        self.glossary = glossary = knowledge.glossary
        self.example = example
        self.words = [word.lower() for word in example.translation]
        self._rows = [
            (index, glossary.together[word], glossary.word_counts[word])
            for index, word in enumerate(self.words)
            if word in glossary.word_counts
        ]
        self._by_start: dict[str, list[int]] = {}
        for index, word in enumerate(self.words):
            for start in starts(word):
                self._by_start.setdefault(start, []).append(index)
        self._evidence: dict[str, Evidence] = {}
        self._lifts: dict[str, float] = {}

        # Each word's likeliest analysis stands in for it as its neighbours' context.
        self.parses: list[Parse] = []
        self.roots: list[str] = []
        self.unknown: list[int] = []
        self.anchors: list[int] = []
        self._claims: dict[str, list[tuple[float, int]]] = {}
        for index, (token, proposal) in enumerate(zip(example.tokens, proposals, strict=True)):
            if proposal is None:
                parse, trust = token.parse or (), 1.0
                root = max(range(len(parse)), key=lambda i: len(lexemes(parse[i].gloss)) * 100 + len(parse[i].form))
            else:
                shape = proposal.likeliest
                parse, root, trust = shape.parse, shape.root, 1.0 if shape.kind in (ATTESTED, LOOSE) else 0.7
                if shape.kind == NEW:
                    self.unknown.append(index)
            self.parses.append(parse)
            self.roots.append(parse[root].gloss)
            self._claim(index, parse, root, trust)
        self.free = [
            i for i, word in enumerate(self.words) if self.novelty(word) > -1.2 and self.explained(i, -1) < 0.4
        ]

    def _claim(self, index: int, parse: Parse, root: int, trust: float) -> None:
        self.anchors.append(-1)
        for position, part in enumerate(parse):
            evidence = self.evidence(part.gloss)
            strength = trust * max(evidence.match, evidence.dice)
            if evidence.anchor >= 0:
                self._claims.setdefault(self.words[evidence.anchor], []).append((strength, index))
                if position == root and strength > 0.3:
                    self.anchors[-1] = evidence.anchor

    def evidence(self, gloss: str) -> Evidence:
        found = self._evidence.get(gloss)
        if found is None:
            found = self._evidence[gloss] = self._weigh(gloss) if self.words and gloss != SLOT else NO_EVIDENCE
        return found

    def local_lift(self, gloss: str) -> float:
        found = self._lifts.get(gloss)
        if found is None:
            found = self._lifts[gloss] = self.passages.gloss_lift(self.nearby, gloss)
        return found

    def _weigh(self, gloss: str) -> Evidence:
        glossary = self.glossary
        match = covered = dice = implied = lift = 0.0
        anchor, parts = -1, lexemes(gloss)
        for lexeme in parts:
            best = 0.0
            for index in self._by_start.get(lexeme[:2], ()):
                alike = likeness(lexeme, self.words[index])
                best = max(best, alike)
                # `be` and `to` are in many glosses, and say little about any.
                alike *= 1.0 if len(lexeme) > 2 or len(parts) == 1 else 0.5
                if alike > match:
                    match, anchor = alike, index
            covered += best / len(parts)
        count = glossary.gloss_counts.get(gloss, 0)
        if count:
            usual, strongest = count / (glossary.sentences + 1), match
            for index, row, word_count in self._rows:
                both = row.get(gloss, 0)
                lift += log((both + 3 * usual) / (usual * (word_count + 3)))
                if both:
                    implied = max(implied, both / (word_count + 1.5))
                    here = 2 * both / (count + word_count + 2)
                    dice = max(dice, here)
                    if here > strongest:
                        strongest, anchor = here, index
        missed = (glossary.gloss_matches.get(gloss, 0) + 0.5 * bool(parts)) / (count + 1) * (1 - match)
        return Evidence(match, covered, dice, implied, missed, lift / (len(self._rows) + 2) ** 0.5, anchor)

    def explained(self, position: int, token: int) -> float:
        """How well some other word accounts for a word of the translation."""
        return max(
            (strength for strength, owner in self._claims.get(self.words[position], ()) if owner != token), default=0.0
        )

    def novelty(self, word: str) -> float:
        """The log of a rough chance that a translation's word is the gloss of a root not seen before."""
        count = self.glossary.word_counts.get(word, 0)
        content = (self.glossary.word_matches.get(word, 0) + 0.7) / (count + 1)
        return 0.7 * log(content) - 0.4 * log1p(count) - 0.8 * (len(word) <= 2)

    def place(self, position: int, token: int) -> list[float]:
        """Whether a translation's word stands where this word's own would."""
        if position < 0:
            return [0.0] * 8
        offset = (position + 0.5) / len(self.words) - (token + 0.5) / len(self.parses)
        left = next((a for a in reversed(self.anchors[max(token - 2, 0) : token]) if a >= 0), -1)
        right = next((a for a in self.anchors[token + 1 : token + 3] if a >= 0), -1)
        in_order = 0.0
        if position in self.free and token in self.unknown:
            in_order = 1 - abs(
                (self.free.index(position) + 0.5) / len(self.free)
                - (self.unknown.index(token) + 0.5) / len(self.unknown)
            )
        return [
            offset,
            abs(offset),
            1 / (abs(position - left) + 0.5) if 0 <= left != position else 0.0,
            1 / (abs(position - right) + 0.5) if 0 <= right != position else 0.0,
            (position > left) - 0.5 if left >= 0 else 0.0,
            (position < right) - 0.5 if right >= 0 else 0.0,
            in_order,
            self.explained(position, token),
        ]

    def context(self, index: int, anchor: int) -> tuple[list[int], list[int]]:
        """Atoms for what is next to a word, and for what is anywhere in its sentence or translation."""
        tokens, token = self.example.tokens, self.example.tokens[index]
        near = [
            "",
            f"[{token.before}",
            f"]{token.after}{index == len(tokens) - 1}",
            f"^{index == 0}{token.text[:1].isupper()}",
            f"a{token.key[:2]}",
            f"z{token.key[-2:]}",
            f"Z{token.key[-3:]}",
        ]
        for offset in (-1, 1, -2, 2):
            other = index + offset
            if not 0 <= other < len(tokens):
                near.append(f"{offset}#")
                continue
            parse = self.parses[other]
            near += [f"{offset}w{tokens[other].key}", f"{offset}z{parse[-1].gloss}"]
            if abs(offset) == 1:
                near += [f"{offset}l{gloss_line(parse)}", f"{offset}a{parse[0].gloss}", f"{offset}r{self.roots[other]}"]
                near.append(f"{offset}c{tokens[other].categories}")
        # What stands around its own word in the translation: a preposition, an auxiliary, a subject.
        if anchor >= 0:
            padded = ["#", "#", *self.words[max(anchor - 2, 0) : anchor + 2], "#"][min(anchor, 2) :]
            near += [f"T{offset}{word}" for offset, word in enumerate(padded[:4])]
            near += [f"Tz{padded[2][-1:]}", f"TZ{padded[2][-2:]}"]
        last = next((i for i in range(index + 1, min(index + _NEAR, len(tokens))) if tokens[i].after), index)
        if not token.after:
            near += [f"Ea{self.parses[last][0].gloss}", f"Ez{self.parses[last][-1].gloss}"]
        others = range(max(index - _NEAR, 0), min(index + _NEAR + 1, len(tokens)))
        glosses = dict.fromkeys(f"{i < index}{part.gloss}" for i in others if i != index for part in self.parses[i])
        middle = len(self.words) * index // len(tokens)
        words = dict.fromkeys(self.words[max(middle - 14, 0) : middle + 14])
        return [atom(name) for name in near], [*map(atom, list(glosses)[:28]), *(atom("t" + word) for word in words)]


class Recurrence:
    """Evidence from the rest of the unglossed text: a new root that keeps meeting one translation word."""

    def __init__(self, examples: Sequence[Example], proposals: Sequence[Sequence[Proposal | None]]) -> None:
        self._words = [{word.lower()[:5] for word in example.translation} for example in examples]
        self._counts: dict[str, int] = {}
        for words in self._words:
            for word in words:
                self._counts[word] = self._counts.get(word, 0) + 1
        self._sentences: dict[str, dict[int, None]] = {}
        self._types: dict[str, set[str]] = {}
        for number, row in enumerate(proposals):
            for proposal in row:
                for frame in proposal.frames[:4] if proposal and not proposal.seen else ():
                    assert proposal
                    span = frame.root_span(proposal.letters)
                    self._types.setdefault(span, set()).add(proposal.letters)
                    if len(sentences := self._sentences.setdefault(span, {})) < 12 and self._words[number]:
                        sentences[number] = None

    def share(self, word: str) -> float:
        """Of the text's other translations, about how many hold this word."""
        return (self._counts.get(word[:5], 1) - 1) / (len(self._words) + 5)

    def features(self, span: str, word: str, sentence: int) -> list[float]:
        others = [self._words[number] for number in self._sentences.get(span, ()) if number != sentence]
        types = log1p(min(len(self._types.get(span, ())), 6))
        if not others or not word:
            return [types, 0.0, 0.0, 0.0]
        hits = sum(word[:5] in words for words in others)
        chance = self._counts.get(word[:5], 1) / len(self._words)
        return [types, log1p(hits), log1p(len(others) - hits), hits / (len(others) + 0.5) * min(-log(chance), 3.0)]
