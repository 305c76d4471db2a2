"""A word in its sentence as arrays: its candidate analyses, and everything known about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, log1p

import numpy as np
from numpy.typing import NDArray

from igtassist.models.examples import Example, Parse
from igtassist.models.ranking.glossary import SLOT, lexemes, pattern_of
from igtassist.models.ranking.knowledge import Knowledge, contexts
from igtassist.models.ranking.morphology import atom
from igtassist.models.ranking.new_roots import COPY, SOURCES, STOCK, VARIANT, Filling, fillings
from igtassist.models.ranking.propose import ATTESTED, BUILT, LOOSE, Proposal, Proposer, Shape, cue
from igtassist.models.ranking.reading import Reading, Recurrence

FEATURES = 117
_NO_FILLING = [0.0] * 18
_NO_CONTEXT = [0.0] * 11


@dataclass(slots=True)
class Question:
    """A node is a morpheme of some candidate, or a candidate's affixes taken together."""

    example: int
    token: int
    seen: int
    choices: list[tuple[Shape, Filling | None]]
    lines: list[str]  # each choice's gloss line
    letters: str
    translation: tuple[str, ...]
    features: NDArray[np.float32]  # a row for each choice; column 0 is a prior score
    cues: NDArray[np.int64]
    cue_counts: list[int]
    nodes: NDArray[np.int64]  # columns: atom, lexeme's atom, start, end, anchor, strength in percent
    node_glosses: list[str]
    members: list[int]  # each choice's nodes, its root first
    member_counts: list[int]
    near: list[int]
    far: list[int]

    def parse(self, choice: int) -> Parse:
        shape, filling = self.choices[choice]
        if filling is None:
            return shape.parse
        root = shape.parse[shape.root]._replace(gloss=filling.gloss)
        return (*shape.parse[: shape.root], root, *shape.parse[shape.root + 1 :])

    def source(self, choice: int) -> str:
        shape, filling = self.choices[choice]
        if filling:
            return {COPY: "copy", STOCK: "model", VARIANT: "similar"}.get(filling.source, "translation")
        if shape.kind in (ATTESTED, LOOSE):
            return "attested"
        return "lexicon" if shape.listed else "morphemes" if shape.kind == BUILT else "similar"


def word_atom(word: str) -> int:
    """Glosses and translations share embeddings, by their first letters, so that `walk` meets `walked`."""
    return atom(word[:4].lower())


class Backdrop:
    """What a whole run of sentences says about each of them."""

    def __init__(self, proposer: Proposer, examples: Sequence[Example]) -> None:
        self.recurrence = Recurrence(examples, [_propose(proposer, example) for example in examples])
        self.nearby = proposer.knowledge.passages.near(examples)
        self._numbers = {self._key(example): number for number, example in enumerate(examples)}

    @staticmethod
    def _key(example: Example) -> object:
        return tuple(token.key for token in example.tokens), example.translation

    def number(self, example: Example) -> int | None:
        return self._numbers.get(self._key(example))


def _propose(proposer: Proposer, example: Example) -> list[Proposal | None]:
    return [None if token.parse else proposer.propose(token) for token in example.tokens]


def ask(proposer: Proposer, examples: Sequence[Example], backdrop: Backdrop) -> Iterator[Question]:
    """A question for each word that has no analysis. Each example is one of the backdrop's."""
    for number, example in enumerate(examples):
        if any(proposals := _propose(proposer, example)):
            place = backdrop.number(example) or 0
            reading = Reading(proposer.knowledge, example, proposals, backdrop.nearby[place])
            for index, proposal in enumerate(proposals):
                if proposal:
                    yield _Asker(proposer.knowledge, reading, backdrop.recurrence, place, index, proposal).question(
                        number
                    )


class _Asker:
    def __init__(
        self,
        knowledge: Knowledge,
        reading: Reading,
        recurrence: Recurrence,
        number: int,
        index: int,
        proposal: Proposal,
    ) -> None:
        self.knowledge, self.reading, self.recurrence = knowledge, reading, recurrence
        self.number, self.index, self.proposal = number, index, proposal
        tokens = reading.example.tokens
        self.token = tokens[index]
        self.contexts = [knowledge.in_context.row(context) for context in contexts(tokens, index)]
        self.previous = reading.parses[index - 1][-1].gloss if index else ""
        self.following = reading.parses[index + 1][0].gloss if index + 1 < len(tokens) else ""
        self.common = [
            float(self.token.text[:1].isupper()) * (1.0 if index else 0.3),
            float(bool(reading.words)),
            log1p(len(reading.free)),
            log1p(len(reading.unknown)),
        ]
        self.nodes: dict[tuple[str, int, int], int] = {}
        self._by_gloss: dict[str, list[float]] = {}
        self._by_shape: dict[int, tuple[list[float], list[int]]] = {}

    def question(self, example: int) -> Question:
        proposal, reading = self.proposal, self.reading
        choices: list[tuple[Shape, Filling | None]] = [(shape, None) for shape in proposal.shapes]
        lines = [shape.line for shape in proposal.shapes]
        for new in fillings(self.knowledge, reading, self.index, proposal):
            if (line := new.frame.line.replace(SLOT, new.gloss)) not in lines:
                choices.append((new.frame, new))
                lines.append(line)
        features: list[float] = []
        cues: list[int] = []
        members: list[int] = []
        cue_counts, member_counts = [], []
        for shape, filling in choices:
            gloss = filling.gloss if filling else shape.parse[shape.root].gloss
            of_shape, affixes = self._shape(shape)
            prior = filling.prior if filling else shape.prior + 2 * reading.evidence(gloss).match + 2 * shape.listed
            features.append(prior)
            features += shape.features
            features += of_shape
            features += self._root(gloss)
            features += self._filling(filling) if filling else _NO_FILLING
            features += self._sequence(
                gloss if not shape.root else shape.parse[0].gloss,
                gloss if shape.root == len(shape.parse) - 1 else shape.parse[-1].gloss,
            )
            features += self.common
            own = shape.cues + self._filling_cues(filling) if filling else shape.cues
            cues += own
            cue_counts.append(len(own))
            signature = shape.signature.replace(SLOT, pattern_of(gloss)) if filling else shape.signature
            members.append(self._node(gloss, shape.bounds[shape.root], shape.bounds[shape.root + 1]))
            members.append(self._node(SLOT + signature, 0, len(proposal.letters)))
            members += affixes
            member_counts.append(2 + len(affixes))
        roots = [reading.evidence(shape.parse[shape.root].gloss) for shape in proposal.shapes[:4]]
        anchor = max(
            ((strength, e.anchor) for e in roots if (strength := max(e.match, e.dice)) > 0.25), default=(0, -1)
        )[1]
        near, far = reading.context(self.index, anchor) if len(choices) > 1 else ([], [])
        return Question(
            example,
            self.index,
            proposal.seen,
            choices,
            lines,
            proposal.letters,
            reading.example.translation,
            np.array(features, dtype=np.float32).reshape(len(choices), -1),
            np.array(cues, dtype=np.int64),
            cue_counts,
            np.array([self._describe(*node) for node in self.nodes], dtype=np.int64),
            [node[0] for node in self.nodes],
            members,
            member_counts,
            near,
            far,
        )

    def _node(self, gloss: str, start: int, end: int) -> int:
        return self.nodes.setdefault((gloss, start, end), len(self.nodes))

    def _describe(self, gloss: str, start: int, end: int) -> tuple[int, ...]:
        if gloss.startswith(SLOT):
            return atom(gloss), atom(gloss), start, end, -1, 0
        evidence = self.reading.evidence(gloss)
        # Weights for a gloss that training never saw would only be other glosses' weights, by hash collision.
        name = gloss if gloss in self.knowledge.glosses else SLOT
        lexeme = word_atom(max(lexemes(gloss), key=len)) if lexemes(gloss) else atom(gloss)
        return atom(name), lexeme, start, end, evidence.anchor, int(100 * max(evidence.match, evidence.dice))

    def _shape(self, shape: Shape) -> tuple[list[float], list[int]]:
        found = self._by_shape.get(id(shape))
        if found is None:
            features = []
            if shape.kind == ATTESTED:
                for row in self.contexts:
                    count, total = row.get(shape.line, 0), sum(row.values())
                    features += [log1p(count), log1p(total - count)]
                features += self.knowledge.passages.analysis_features(self.reading.nearby, self.token.key, shape.line)
            affixes = [i for i in range(len(shape.parse)) if i != shape.root]
            evidence = [self.reading.evidence(shape.parse[i].gloss) for i in affixes]
            lifts = [self.reading.local_lift(shape.parse[i].gloss) for i in affixes]
            features = [
                *(features or _NO_CONTEXT),
                sum(lifts),
                min(lifts, default=0.0),
                sum(e.match for e in evidence),
                sum(e.lift for e in evidence),
                sum(e.missed for e in evidence),
                min((e.implied for e in evidence), default=0.5),
                max((e.dice for e in evidence), default=0.0),
            ]
            nodes = [self._node(shape.parse[i].gloss, shape.bounds[i], shape.bounds[i + 1]) for i in affixes]
            found = self._by_shape[id(shape)] = (features, nodes)
        return found

    def _root(self, gloss: str) -> list[float]:
        found = self._by_gloss.get(gloss)
        if found is None:
            evidence = self.reading.evidence(gloss)
            found = self._by_gloss[gloss] = [
                *evidence[:-1],
                self.reading.local_lift(gloss),
                *self.reading.place(evidence.anchor, self.index),
                log1p(self.knowledge.glosses.get(gloss, 0)),
                float(len(lexemes(gloss))),
                float(gloss[:1].isupper() and not gloss.isupper()),
            ]
        return found

    def _sequence(self, first: str, last: str) -> tuple[float, float]:
        """How much likelier than usual these glosses are beside the neighbours'."""
        follows, counts, words = self.knowledge.follows, self.knowledge.glosses, self.knowledge.words + 2
        usual, usual_next = (
            (counts.get(first, 0) + 0.5) / words,
            (counts.get(self.following, words // 10) + 0.5) / words,
        )
        return (
            log(follows.smooth(self.previous, first, usual) / usual),
            log(follows.smooth(last, self.following, usual_next) / usual_next),
        )

    def _filling(self, filling: Filling) -> list[float]:
        glossary, frame = self.knowledge.glossary, filling.frame
        span = frame.root_span(self.proposal.letters)
        position = filling.position if filling.position >= 0 else self.reading.evidence(filling.gloss).anchor
        word = self.reading.words[position] if position >= 0 else ""
        lexeme = max(lexemes(filling.gloss), key=len, default="")
        return [
            *(float(filling.source == source) for source in SOURCES),
            filling.fit,
            filling.pattern,
            filling.likeness,
            max(filling.likeness - 0.6, 0.0),
            self.reading.novelty(word) if word else 0.0,
            min(len(word), 10),
            float(position > 0 and self.reading.example.translation[position][:1].isupper()),
            float(lexeme == word),
            float(lexeme in glossary.word_counts or lexeme in glossary.by_lexeme.rows),
            *self.recurrence.features(span, word, self.number),
        ]

    def _filling_cues(self, filling: Filling) -> list[int]:
        frame, words, position = filling.frame, self.reading.words, filling.position
        pattern, gloss = atom(pattern_of(filling.gloss)), atom(filling.gloss)
        span = frame.root_span(self.proposal.letters)
        cues = [cue(20, pattern, atom(span[-1:])), cue(21, pattern, atom(span[-2:])), cue(22, pattern, atom(span[:1]))]
        cues += [cue(23, filling.source, atom(span[i : i + 2])) for i in range(min(len(span), 8))]
        neighbours = [*map(atom, frame.inner), atom("<<" + self.previous), atom(">>" + self.following)]
        for neighbour in neighbours:
            cues += [cue(24, neighbour, pattern), cue(25, neighbour, gloss), cue(26, neighbour, filling.source)]
        if position >= 0:
            word, before = words[position], atom(words[position - 1] if position else "")
            ending = atom(word[-2:])
            cues += [cue(27, 0, atom(word)), cue(28, ending, atom(filling.gloss[-2:])), cue(29, 0, before)]
            cues += [cue(30, pattern, ending), cue(31, pattern, before)]
            for neighbour in neighbours:
                cues += [cue(32, neighbour, ending), cue(33, neighbour, before)]
        return cues
