"""The words under review: their alternatives, the decisions on them, and learning from each at once."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from igtassist.errors import IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import Analysis, Morpheme, Sentence, Status, Word
from igtassist.igt.spelling import fold, nfc, peel, plain
from igtassist.models.examples import fits, parse_of, too_long
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, silent
from igtassist.workflows.plan import obstacle

Spot = tuple[int, int]  # a row, and a word's position in it
_START, _COMPANY = 4, 5  # letters that words must share, and rows that are brought in for a word


def key_of(word: Word) -> str:
    return fold(peel(word.form)[1])


def lines_of(analysis: Analysis) -> tuple[str, str]:
    return leipzig.segmentation(analysis.morphemes), leipzig.glosses(analysis.morphemes) or analysis.gloss


def same(one: Analysis, other: Analysis) -> bool:
    (forms, glosses), (other_forms, other_glosses) = lines_of(one), lines_of(other)
    return fold(forms) == fold(other_forms) and nfc(glosses) == nfc(other_glosses)


@dataclass(eq=False)
class Row:
    """A sentence. `human` is how it stands with only people's work in it, this sitting's included."""

    source: Sentence
    glosser: Glosser
    human: Sentence
    offers: dict[int, list[Analysis]] = field(default_factory=dict)  # for each word that is under review
    shown: dict[int, list[Analysis]] = field(default_factory=dict)  # the offers that the page last listed
    decided: dict[int, Analysis | None] = field(default_factory=dict)  # None: declined

    @property
    def open(self) -> list[int]:
        return [index for index in self.offers if index not in self.decided]


def row_of(sentence: Sentence, glosser: Glosser, *, guesses_too: bool, on_record: Container[int]) -> Row:
    human = replace(sentence, words=[word.keeping(Status.HUMAN) for word in sentence.words])
    row = Row(sentence, glosser, human)
    for index, (word, bare) in enumerate(zip(sentence.words, human.words, strict=True)):
        if obstacle(sentence, bare, segmented=glosser.segmented) == "" and (
            index in on_record if word.doubtful else guesses_too or Status.GUESS not in word.statuses
        ):
            # What the file holds comes first, since the linguist may have seen it there.
            stored = Analysis(confidence=word.confidence or 0.0, source="file").with_lines_of(word)
            row.offers[index] = [stored] if word.suggested or word.doubtful else []
    return row


class Board:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = list(rows)
        self._by_key: dict[str, list[Spot]] = {}
        for number, row in enumerate(self.rows):
            for index in row.offers:
                self._by_key.setdefault(key_of(row.source.words[index]), []).append((number, index))
        self._by_start: dict[str, list[int]] = {}
        for key, spots in self._by_key.items():
            self._by_start.setdefault(key[:_START], []).extend(number for number, _ in spots)
        self._untaught: dict[Row, Sentence] = {}  # rows with new decisions, as the model still has them
        self._history: list[dict[Spot, Analysis | None]] = []

    def rank(self, numbers: Iterable[int], progress: Progress = silent) -> list[Spot]:
        """Ask the model again about these rows. Returns the words whose best analysis has changed."""
        self._teach()
        changed, numbers = [], [number for number in numbers if self.rows[number].open]
        for glosser in {id(self.rows[n].glosser): self.rows[n].glosser for n in numbers}.values():
            own = [number for number in numbers if self.rows[number].glosser is glosser]
            text = sorted({*own, *self._company(own)})
            found = dict(zip(text, glosser.suggest([self.rows[n].human for n in text], progress), strict=True))
            for number in own:
                row, ranked = self.rows[number], found[number]
                for index in row.open:
                    # Past the first few, hopeless alternatives only crowd out the evidence.
                    old, new = (
                        row.offers[index],
                        [a for n, a in enumerate(ranked[index]) if n < 5 or a.confidence > 0.005],
                    )
                    if old and old[0].source == "file":
                        twin = next((analysis for analysis in new if same(analysis, old[0])), old[0])
                        new = [twin, *(analysis for analysis in new if analysis is not twin)][:9]
                    elif new and not (old and same(old[0], new[0])):
                        changed.append((number, index))
                    row.offers[index] = new
        return changed

    def _company(self, numbers: Sequence[int]) -> list[int]:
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

    def _teach(self) -> None:
        """Learning takes longer than a key should, so it waits until the model is next needed."""
        for glosser in {id(row.glosser): row.glosser for row in self._untaught}.values():
            own = [row for row in self._untaught if row.glosser is glosser]
            glosser.learn([self._untaught[row] for row in own], forget=True)
            glosser.learn([row.human for row in own])
        self._untaught.clear()

    def decide(self, decisions: Mapping[Spot, Analysis | None]) -> None:
        """One step, which `undo` takes back whole."""
        self._history.append({spot: self.rows[spot[0]].decided.get(spot[1], _UNDECIDED) for spot in decisions})
        self._apply(decisions)

    def undo(self) -> list[Spot]:
        step = self._history.pop() if self._history else {}
        self._apply(step)
        return list(step)

    def _apply(self, decisions: Mapping[Spot, Analysis | None]) -> None:
        for number in dict.fromkeys(number for number, _ in decisions):
            row, old = self.rows[number], self.rows[number].human
            words = list(old.words)
            for index in (index for index in row.offers if (number, index) in decisions):
                analysis, words[index] = (decisions[number, index], row.source.words[index].keeping(Status.HUMAN))
                if analysis is _UNDECIDED:
                    row.decided.pop(index, None)
                    continue
                row.decided[index] = analysis
                if analysis:
                    words[index] = _as_human(slots.merge(words[index], analysis)[0])
            row.human = replace(old, words=words)
            self._untaught.setdefault(row, old)

    def twins(self, spot: Spot, analysis: Analysis) -> list[Spot]:
        """The open occurrences of this word that can take the same analysis."""
        word = self.rows[spot[0]].source.words[spot[1]]
        return [
            (number, index)
            for number, index in self._by_key[key_of(word)]
            if (row := self.rows[number]).glosser is self.rows[spot[0]].glosser
            and index not in row.decided
            and _keeps(analysis, row.human.words[index])
        ]

    def affected(self, spots: Sequence[Spot]) -> list[int]:
        """The rows that decisions on these words bear on, the nearest first: their own, and those with like words."""
        found = dict.fromkeys(number for number, _ in spots)
        for key, (number, index) in {key_of(self.rows[n].source.words[i]): (n, i) for n, i in reversed(spots)}.items():
            row = self.rows[number]
            analysis = row.decided.get(index)
            if analysis and analysis.uses > 2 and analysis is row.offers[index][0]:
                continue  # one more use of a word's usual analysis changes nothing
            stem = _stem(key, analysis)
            alike = (group for other, group in self._by_key.items() if other == key or (stem and stem in plain(other)))
            rows = {n for group in alike for n, _ in group}
            found |= dict.fromkeys(sorted(rows, key=lambda n: (n < number, abs(n - number))))
        return list(found)

    def most_useful(self) -> list[int]:
        """Rows in the order of how much their frequent, uncertain words would settle."""
        doubts: dict[str, float] = defaultdict(float)
        first: dict[str, int] = {}
        for key, spots in self._by_key.items():
            for number, index in spots:
                if index not in (row := self.rows[number]).decided:
                    doubts[key] += 1 - (row.offers[index][0].confidence if row.offers[index] else 0.0)
                    first.setdefault(key, number)
        rest = (number for number, row in enumerate(self.rows) if row.open)
        return list(dict.fromkeys([*(first[key] for key in sorted(doubts, key=lambda key: -doubts[key])), *rest]))

    def typed(self, spot: Spot, segmentation: str, glosses: str) -> Analysis:
        """An analysis from what the linguist typed."""
        self._teach()
        row = self.rows[spot[0]]
        word, glosser = row.source.words[spot[1]].keeping(Status.HUMAN), row.glosser
        segmentation, glosses = nfc(segmentation.strip()), nfc(glosses.strip())
        if not leipzig.value(glosses) or any(character < " " for character in segmentation + glosses):
            raise IgtError("Type a gloss, on one line.")
        if not glosser.segmented:
            return Analysis([], glosses, source="typed")
        morphemes = leipzig.pair(segmentation or peel(word.form)[1], glosses)
        if not morphemes or not all(m.form and m.gloss for m in morphemes):
            sizes = [len(leipzig.cut(line)) for line in (segmentation, glosses)]
            raise IgtError(f"Give each morpheme one gloss: there are {sizes[0]} morphemes and {sizes[1]} glosses.")
        if too_long(Word("", morphemes)):
            raise IgtError("That is past the limits on the length of a word.")
        parse = parse_of(morphemes)
        dressed = [
            _with_spelling(known, own)
            for known, own in zip(glosser.conventions.morphemes(word.form, parse), morphemes, strict=True)
        ]
        analysis = Analysis(dressed, source="typed")
        glosser.conventions.complete(analysis, word.form, parse, made_up=False)
        if not _keeps(analysis, word):
            raise IgtError(
                "This word's segmentation, and any gloss that it had, are in the file as your own work. "
                "Change them there."
            )
        return analysis


_UNDECIDED = Analysis()


def _stem(key: str, analysis: Analysis | None) -> str:
    """What other forms of a word will hold: its longest lexical morpheme, less a last letter that may change."""
    morphemes = analysis.morphemes if analysis else []
    lexical = [m for m in morphemes if not leipzig.is_label(m.gloss)] or morphemes
    letters = max((plain(m.form) for m in lexical), key=len, default=plain(key)[:5])
    return letters[: max(len(letters) - 1, 3)] if len(letters) > 1 else ""


def _with_spelling(known: Morpheme, typed: Morpheme) -> Morpheme:
    return known if known.citation else replace(known, form=typed.form)


def _keeps(analysis: Analysis, word: Word) -> bool:
    return not (word.morphemes and analysis.morphemes) or fits(parse_of(analysis.morphemes), parse_of(word.morphemes))


def _as_human(word: Word) -> Word:
    slots.set_status(word, slots.values(word), Status.HUMAN)
    return replace(word, confidence=None)
