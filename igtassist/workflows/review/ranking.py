"""Learning from each decision, and ranking again. The model is asked outside the lock, so that no key waits for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from igtassist.igt import slots
from igtassist.igt.model import Analysis, Sentence
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, silent
from igtassist.workflows.review.board import Board, IsUsed, Spot

Rankings = dict[int, list[list[Analysis]]]


def _copy(sentence: Sentence) -> Sentence:
    return replace(sentence, words=list(map(slots.copy, sentence.words)))


@dataclass
class Question:
    """What one model is to forget, learn and rank. It shares nothing with the board."""

    glosser: Glosser
    outdated: list[Sentence]
    lessons: list[Sentence]
    text: dict[int, Sentence]
    wanted: list[int]

    def answer(self, progress: Progress = silent) -> Rankings:
        self.glosser.revise(self.outdated, self.lessons)
        found = dict(zip(self.text, self.glosser.suggest(list(self.text.values()), progress), strict=True))
        return {number: found[number] for number in self.wanted}


class Ranking:
    """Which rows are behind the decisions."""

    def __init__(self, board: Board, is_used: IsUsed = lambda row, sense: False) -> None:
        self._board, self._is_used = board, is_used
        self._untaught: dict[int, Sentence] = {}  # rows with new decisions, as the model still has them
        self.stale: dict[int, None] = {}  # the most urgent first
        self.backlog: dict[int, None] = {}  # rows that the model as it is now has never ranked, whatever the decisions
        self.lessons = 0  # decisions so far
        self.ranked: dict[int, int] = {}  # how many of them each row has profited from

    def note(self, before: Mapping[int, Sentence], affected: Iterable[int]) -> None:
        self.lessons += 1
        self._untaught = {**before, **self._untaught}
        self.hurry(affected)

    def hurry(self, numbers: Iterable[int]) -> None:
        self.stale = dict.fromkeys(self.behind(numbers)) | self.stale

    def behind(self, numbers: Iterable[int]) -> list[int]:
        outdated = (n for n in numbers if n in self.backlog or self.ranked.get(n, 0) < self.lessons)
        return [number for number in outdated if self._board.rows[number].open]

    def start_again(self, first: int = 0) -> None:
        """Put all open rows into the backlog, from this one on and then from the top."""
        rows = self._board.rows
        self.backlog = dict.fromkeys(n for n in (*range(first, len(rows)), *range(first)) if rows[n].open)

    def next_of_backlog(self, words: int) -> list[int]:
        """Its first rows, with about so many open words."""
        numbers = []
        for number in self.backlog:
            numbers.append(number)
            words -= len(self._board.rows[number].offers)
            if words <= 0:
                break
        for number in numbers:
            if not self._board.rows[number].open:  # it has been decided meanwhile
                del self.backlog[number]
        return numbers

    def questions(self, numbers: Iterable[int]) -> list[Question]:
        rows, found = self._board.rows, []
        numbers = [number for number in numbers if rows[number].open]
        for glosser in {id(rows[n].glosser): rows[n].glosser for n in numbers}.values():
            own = [number for number in numbers if rows[number].glosser is glosser]
            taught = [number for number in self._untaught if rows[number].glosser is glosser]
            outdated = [_copy(self._untaught.pop(number)) for number in taught]
            text = {n: _copy(rows[n].human) for n in sorted({*own, *self._board.company(own)})}
            found.append(Question(glosser, outdated, [_copy(rows[n].human) for n in taught], text, own))
        return found

    def take(self, rankings: Rankings, lessons: int) -> list[Spot]:
        """`lessons` are those that the rankings have profited from. Returns the words that have a new best analysis."""
        self.ranked |= dict.fromkeys(rankings, lessons)
        changed = []
        for number, ranked in rankings.items():
            changed += self._board.offer(number, ranked, self._is_used, after_decisions=number not in self.backlog)
            self.backlog.pop(number, None)
        return changed

    def rank(self, numbers: Sequence[int], progress: Progress = silent) -> list[Spot]:
        """All in one go, for when nobody else is using the board."""
        answers = (question.answer(progress) for question in self.questions(numbers))
        return [spot for rankings in answers for spot in self.take(rankings, self.lessons)]
