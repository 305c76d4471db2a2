"""The words under review: their alternatives, and the decisions on them."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from igtassist.converters.document import Reviewable
from igtassist.igt.labels import Labels
from igtassist.igt.model import Analysis, Sentence, Status, Word
from igtassist.igt.spelling import plain, word_key
from igtassist.models.glosser import Glosser
from igtassist.project.uses import Sense, senses_of, signature
from igtassist.workflows.plan import obstacle

Spot = tuple[int, int]  # a row, and a word's position in it
IsUsed = Callable[["Row", Sense], bool]  # whether people have used a sense in a row's language
_START, _COMPANY = 4, 5  # letters that words must share, and rows that are brought in for a word
_AHEAD = 40  # rows after a decision that may be on the screen
_NEAREST = 200  # rows that are ranked again after a decision; the others wait until they come into view


def key_of(word: Word) -> str:
    return word_key(word.form)


@dataclass(eq=False)
class Row:
    """A sentence. `human` is how it stands with only people's work in it, this sitting's included."""

    source: Sentence
    glosser: Glosser
    human: Sentence
    offers: dict[int, list[Analysis]] = field(default_factory=dict)  # for each word that waits for review
    shown: dict[int, list[Analysis]] = field(default_factory=dict)  # the offers that the page has listed
    # Each best offer, with the word that it makes. Fitting is slow, and most rankings leave the best as it was.
    fitted: dict[int, tuple[Analysis, Word]] = field(default_factory=dict)
    decided: dict[int, Word] = field(default_factory=dict)  # each word as it is to be
    earlier: dict[int, list[Word]] = field(default_factory=dict)  # the decisions that later ones have replaced

    @property
    def open(self) -> list[int]:
        return [index for index in self.offers if index not in self.decided]

    def showing(self, index: int) -> Analysis | Word:
        """What stands under a word."""
        if index in self.decided:
            return self.decided[index]
        return next(iter(self.offers.get(index, ())), self.source.words[index])


def row_of(sentence: Sentence, glosser: Glosser, *, guesses_too: bool = False, on_record: Container[int] = ()) -> Row:
    human = [word.human_part for word in sentence.words]
    row = Row(sentence, glosser, replace(sentence, words=human))
    for index, (word, bare) in enumerate(zip(sentence.words, human, strict=True)):
        if obstacle(sentence, bare, segmented=glosser.segmented) == "" and (
            index in on_record if word.doubtful else guesses_too or Status.GUESS not in word.statuses
        ):
            # What the file holds comes first, since the linguist may have seen it there.
            stored = Analysis(confidence=word.confidence or 0.0, source="file").with_lines_of(word)
            row.offers[index] = [stored] if word.suggested or word.doubtful else []
    return row


def row_in(document: Reviewable, number: int, glosser: Glosser) -> Row:
    sentence = document.sentences[number]
    on_record = [index for index in range(len(sentence.words)) if (number, index) in document.entries]
    return row_of(sentence, glosser, guesses_too=document.replaces_guesses, on_record=on_record)


class Board:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = list(rows)
        self.total = sum(len(row.offers) for row in rows)
        self.done = 0
        self._waiting: dict[str, list[Spot]] = {}  # by word
        for number, row in enumerate(self.rows):
            for index in row.offers:
                self._waiting.setdefault(key_of(row.source.words[index]), []).append((number, index))
        self._by_start: dict[str, list[int]] = {}
        for key, spots in self._waiting.items():
            self._by_start.setdefault(key[:_START], []).extend(number for number, _ in spots)

    def replace_row(self, number: int, row: Row) -> None:
        """For a sentence that has been reworded."""
        old, self.rows[number] = self.rows[number], row
        self.total += len(row.offers) - len(old.offers)
        self.done += len(row.decided.keys() & row.offers) - len(old.decided.keys() & old.offers)
        for index in old.offers:
            self._waiting[key_of(old.source.words[index])].remove((number, index))
        for index in row.offers:
            key = key_of(row.source.words[index])
            insort(self._waiting.setdefault(key, []), (number, index))
            self._by_start.setdefault(key[:_START], []).append(number)
        vars(self).pop("_letters", None)

    def word(self, spot: Spot) -> Word:
        """As its file had it when the sitting began."""
        return self.rows[spot[0]].source.words[spot[1]]

    def decision(self, spot: Spot) -> Word | None:
        return self.rows[spot[0]].decided.get(spot[1])

    def current(self, spot: Spot) -> Word:
        return self.decision(spot) or self.word(spot)

    def versions(self, spot: Spot) -> list[Word]:
        """The analyses that people have given a word, before this sitting and in it."""
        words = (self.word(spot), *self.rows[spot[0]].earlier.get(spot[1], ()), self.current(spot))
        return [word.keeping(Status.HUMAN) for word in words if word.glossed]

    def apply(self, decisions: Mapping[Spot, Word | None]) -> dict[int, Sentence]:
        """None takes a decision back. Returns the rows that have changed, as they were."""
        before = {number: self.rows[number].human for number, _ in decisions}
        for (number, index), decision in decisions.items():
            row = self.rows[number]
            if index in row.offers:
                self.done += (decision is not None) - (index in row.decided)
            if replaced := row.decided.pop(index, None):
                row.earlier.setdefault(index, []).append(replaced)
            if decision:
                row.decided[index] = decision
            words = list(row.human.words)
            words[index] = self.current((number, index)).keeping(Status.HUMAN)
            row.human = replace(row.human, words=words)
        return before

    def offer(
        self, number: int, ranked: Sequence[Sequence[Analysis]], is_used: IsUsed, *, after_decisions: bool
    ) -> list[Spot]:
        """Take in a new ranking of a row. Returns the words whose best analysis people's work has changed.

        Unless it comes `after_decisions`, it is the first by this model, and the file's suggestions stay in front.
        """
        row, changed = self.rows[number], []
        for index in row.open:
            # Past the first few, hopeless alternatives only crowd out the evidence.
            new = [analysis for n, analysis in enumerate(ranked[index]) if n < 5 or analysis.confidence > 0.005]
            if row.glosser.settings.engine == "default":
                _keep_strongest_attention(new)
            old = row.offers[index]
            word = row.source.words[index]
            is_stored = bool(old) and (word.suggested or word.doubtful) and signature(old[0]) == signature(word)
            if old and (old[0].source == "file" or (is_stored and not after_decisions)):
                others = [analysis for analysis in new if signature(analysis) != signature(old[0])]
                twin = next((analysis for analysis in new if analysis not in others), old[0])
                if new and new[0] is not twin and _is_outdated(row, index, new[0], is_used):
                    new = [others[0], twin, *others[1:]][:9]
                    changed.append((number, index))
                else:
                    new = [twin, *others][:9]
            elif after_decisions and new and old and signature(old[0]) != signature(new[0]):
                changed.append((number, index))
            row.offers[index] = new
        return changed

    def company(self, numbers: Sequence[int]) -> list[int]:
        """A few other rows that may hold the same new roots, since the model reads what it is given as one text."""
        doubtful = (
            key_of(row.source.words[index])
            for row in map(self.rows.__getitem__, numbers)
            for index in row.open
            if row.offers[index] and not row.offers[index][0].uses
        )
        alike = (n for key in doubtful for n in self._by_start[key[:_START]][:_COMPANY])
        glosser = self.rows[numbers[0]].glosser
        return [n for n in dict.fromkeys(alike) if self.rows[n].glosser is glosser][: 3 * _COMPANY]

    @cached_property
    def _letters(self) -> list[tuple[str, list[Spot]]]:
        return [(plain(key), spots) for key, spots in self._waiting.items()]

    def affected(self, spots: Sequence[Spot]) -> list[int]:
        """The rows that decisions on these words bear on, the nearest first: their own, and those with like words."""
        found = dict.fromkeys(number for number, _ in spots)
        for key, (number, index) in {key_of(self.word(spot)): spot for spot in reversed(spots)}.items():
            analysis, offers = self.decision((number, index)), self.rows[number].offers.get(index)
            if analysis and offers and offers[0].uses > 2 and signature(analysis) == signature(offers[0]):
                continue  # one more use of a word's usual analysis changes nothing
            stem = _stem(key, analysis, self.rows[number].glosser.conventions.labels)
            alike = [self._waiting.get(key, []), *(own for letters, own in self._letters if stem and stem in letters)]
            rows = {n for own in alike for n, _ in own}
            found |= dict.fromkeys(sorted(rows, key=lambda n: (n < number, abs(n - number)))[:_NEAREST])
        return list(found)

    def without_offers(self, first: int) -> list[int]:
        """The next rows in which a word has no suggestion, as on the first day. Any decision may give it one."""
        following = range(first, min(first + _AHEAD, len(self.rows)))
        return [n for n in following if not all(self.rows[n].offers[index] for index in self.rows[n].open)]

    def most_useful(self) -> list[int]:
        """Rows in the order of how much their frequent, uncertain words would settle."""
        doubts: dict[str, float] = defaultdict(float)
        first: dict[str, int] = {}
        for key, spots in self._waiting.items():
            for number, index in spots:
                if index not in (row := self.rows[number]).decided:
                    doubts[key] += 1 - (row.offers[index][0].confidence if row.offers[index] else 0.0)
                    first.setdefault(key, number)
        telling = (first[key] for key in sorted(doubts, key=lambda key: -doubts[key]))
        return list(dict.fromkeys([*telling, *sorted(range(len(self.rows)), key=lambda n: not self.rows[n].open)]))


def _keep_strongest_attention(analyses: Sequence[Analysis]) -> None:
    """The default engine's is shown only as the word that a gloss was taken from. The rest would fill the memory."""
    for analysis in analyses:
        analysis.attention = sorted(analysis.attention, key=lambda pair: -pair[1])[:1]


def _is_outdated(row: Row, index: int, best: Analysis, is_used: IsUsed) -> bool:
    """Whether people's work now speaks for another analysis than the file's suggestion, as after a correction."""
    word = row.source.words[index]
    news = set(senses_of(best)) - set(senses_of(word))
    return word.suggested and bool(news) and all(is_used(row, sense) for sense in news)


def _stem(key: str, analysis: Analysis | Word | None, labels: Labels) -> str:
    """What other forms of a word will hold: its longest lexical morpheme, less a last letter that may change."""
    morphemes = analysis.morphemes if analysis else []
    lexical = [m for m in morphemes if not labels.is_label(m.gloss)] or morphemes
    letters = max((plain(m.form) for m in lexical), key=len, default=plain(key)[:5])
    return letters[: max(len(letters) - 1, 3)] if len(letters) > 1 else ""
