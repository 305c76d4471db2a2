"""One sitting: the board, the files behind it, and the work that goes on between keystrokes."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from igtassist.collector import release_memory
from igtassist.converters.document import Fillable
from igtassist.converters.flex.project.new_morphemes import EntryChoice
from igtassist.errors import FileError
from igtassist.igt.labels import Labels
from igtassist.igt.model import Place, Sentence, Word
from igtassist.messages.problems import Message, Problem, ProblemKind
from igtassist.models.conventions import Conventions
from igtassist.models.settings import Progress, silent
from igtassist.project.index import Index, IndexedSentence
from igtassist.project.marks import ProjectMarks
from igtassist.project.outcome import Cancelled, fault, logged
from igtassist.project.recent import Bookmark
from igtassist.project.uses import Sense, Use, UseStatus, query_for, senses_of
from igtassist.workflows.review.board import Board, Row, Spot
from igtassist.workflows.review.offers import Origin, shown_sentence
from igtassist.workflows.review.ranking import Ranking
from igtassist.workflows.review.reviewed_backup import ReviewedBackup
from igtassist.workflows.review.reviewed_file import ReviewedFile, stop_worker
from igtassist.workflows.review.steps import RewordingStep, Step, Tab
from igtassist.workflows.review.under_review import UnderReview

_QUIET = 0.04  # seconds without a request before ranking goes on, since one key makes several requests
_WORTH_WAITING = 0.06  # seconds that a word may wait for its new ranking
_FIRST_RANKING_WAIT = 10.0  # and that it may wait if it has none yet
_BATCH = 8  # rows that are ranked together, when none is waited for
WORDS_WORTH_WAITING_FOR = 1500  # that are ranked or trained on before the review opens; more would take seconds
_BACKLOG_WORDS = 400  # that are ranked together later
_PAUSE, _LONGEST_WAIT = 0.6, 10.0  # seconds before saving starts: without a decision, and with no such pause
_RETRY = 2.0
_LISTED = 5  # of the decisions that a file cannot hold

Improvement = Callable[[Progress], bool]  # slow work that may make a model better, and says whether it has


@dataclass(frozen=True)
class Knowledge:
    """What people have done in one language. The page reads this, while the model is busy with its own copy."""

    index: Index
    conventions: Conventions
    dictionary: frozenset[Sense]

    def is_used(self, sense: Sense) -> bool:
        """Whether people have glossed a morpheme so."""
        return bool(self.index.count(query_for(sense, UseStatus.HUMAN)))


class Sitting:
    """Use the board only while `answering`."""

    def __init__(
        self,
        rows: list[Row],
        origins: list[Origin],
        indexes: Mapping[int, Index],
        improvements: Sequence[Improvement] = (),
        progress: Progress = silent,
    ) -> None:
        """`indexes` has each language's index, by the `id` of its model. The sitting keeps them up to date.

        The `improvements` are made once it has started, and so are the rankings of all but the first rows.
        """
        self.board, self.origins = Board(rows), origins
        self.files = list(dict.fromkeys(origin.file for origin in origins))
        self.row_numbers = {origin.address: number for number, origin in enumerate(origins)}
        self._knowledge: dict[int, Knowledge] = {}
        for key, glosser in {id(row.glosser): row.glosser for row in rows}.items():
            dictionary = frozenset((entry.form, entry.gloss) for entry in glosser.lexicon)
            self._knowledge[key] = Knowledge(indexes[key], glosser.conventions.copy(), dictionary)
        self.ranking = Ranking(self.board, lambda row, sense: self._knowledge[id(row.glosser)].is_used(sense))
        self.ranking.start_again()
        first_rows = self.ranking.next_of_backlog(WORDS_WORTH_WAITING_FOR)
        # The words whose suggestion a correction has changed.
        self.changed: set[Spot] = set(self.ranking.rank(first_rows, progress))
        for number, row in enumerate(rows):
            if not number % 1000:
                progress("Indexing", number, len(rows))
            if row.offers:
                self._reindex(number)
        self.place: Spot | None = None  # of the cursor, in whichever tab moved last
        self.notices: list[str] = []  # for the user, on arrival
        self.marks = ProjectMarks()
        self.version = 0
        self.touched: dict[int, int] = {}  # the version in which each row last changed
        self.ranking_trouble: Message | None = None
        self.saving_trouble: Message | None = None
        self.after_saving: Callable[[], None] = lambda: None
        self._tabs: dict[str, Tab] = {}
        self._turn = threading.Condition(threading.Lock())
        self._awaited: int | None = None
        self._withdrawals = 0
        self._asked_at = self._decided_at = self._unsaved_since = self._ranking_took = 0.0
        self._closed = threading.Event()
        self._improvements = list(improvements)
        work = (self._keep_ranking, self._keep_saving, self._improve)
        self._workers = [threading.Thread(target=target, daemon=True) for target in work]

    def start(self) -> None:
        for worker in self._workers:
            worker.start()

    def close(self) -> None:
        with self._turn:
            self._closed.set()
        for worker in self._workers:
            if worker.is_alive():
                worker.join()
        self.save(at_once=True)
        stop_worker()

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    @contextmanager
    def answering(self) -> Iterator[None]:
        with self._turn:
            yield

    def knowledge(self, number: int) -> Knowledge:
        return self._knowledge[id(self.board.rows[number].glosser)]

    @property
    def indexes(self) -> list[Index]:
        """One for each language."""
        return [knowledge.index for knowledge in self._knowledge.values()]

    def labels_of(self, index: Index) -> Labels:
        return next(knowledge for knowledge in self._knowledge.values() if knowledge.index is index).conventions.labels

    def entry(self, number: int) -> IndexedSentence:
        """A row as its index has it."""
        return self.knowledge(number).index[self.origins[number].address]

    def spot_of(self, use: Use) -> Spot | None:
        """None for a use in a sentence that is only learned from."""
        number = self.row_numbers.get(use.sentence)
        return None if number is None else (number, use.word)

    def tab(self, name: str) -> Tab:
        return self._tabs.setdefault(name, Tab(range(len(self.board.rows))))

    def place_of(self, spot: Spot) -> tuple[UnderReview, Place]:
        return self.origins[spot[0]].file, Place(self.origins[spot[0]].number, spot[1])

    @property
    def bookmark(self) -> Bookmark | None:
        if not self.place:
            return None
        file, place = self.place_of(self.place)
        return Bookmark(str(file.path), *place)

    def resume(self, bookmark: Bookmark | None) -> None:
        for number, origin in enumerate(self.origins if bookmark else ()):
            if bookmark and origin.number == bookmark.sentence and str(origin.file.path) == bookmark.file:
                words = self.board.rows[number].source.words
                self.place = next(((number, i) for i, w in enumerate(words) if i >= bookmark.word and w.is_word), None)

    @property
    def unsaved(self) -> bool:
        return any(file.version != file.saved_version for file in self.files)

    def decide(self, decisions: Mapping[Spot, Word], tab: Tab) -> None:
        step = Step({spot: self.board.decision(spot) for spot in decisions}, dict(decisions))
        self._do(step)
        tab.done.append(step)
        tab.undone.clear()
        for other in self._others(tab):
            other.forget_rewordings(step.rows)

    @property
    def backups(self) -> list[ReviewedBackup]:
        """Those of its files that are FLEx backups."""
        return [file for file in self.files if isinstance(file, ReviewedBackup)]

    def choose_entries(self, backup: ReviewedBackup, choices: Sequence[EntryChoice]) -> None:
        backup.choose(choices)
        self._note_change(backup)

    def _others(self, tab: Tab) -> list[Tab]:
        return [other for other in self._tabs.values() if other is not tab]

    def reword(self, step: RewordingStep, tab: Tab, document: Fillable) -> None:
        """`document` is its file with the new wording."""
        self._take(step, tab, document)
        tab.done.append(step)
        tab.undone.clear()

    def _take(self, step: RewordingStep, tab: Tab, document: Fillable | None = None) -> list[Spot]:
        """Nothing happens if another tab has reworded the file since."""
        number = step.old_spot[0]
        file, place = self.place_of(step.old_spot)
        assert isinstance(file, ReviewedFile)
        if file.wording is not step.old_wording:
            tab.forget(number)
            return []
        file.reword(step.new_wording, place.sentence, step.new_row.decided, document)
        self.board.replace_row(number, step.new_row)
        for other in self._others(tab):
            other.forget(number)
        self._withdrawals += 1  # a ranking that is under way may be for the old words
        self.ranking.ranked.pop(number, None)
        self.changed = {spot for spot in self.changed if spot[0] != number}
        self.place = step.new_spot
        self._note_change(file)
        self._learn({number: step.old_row.human}, [number])
        return [step.new_spot]

    def _do(self, step: Step) -> None:
        step.lessons = self.ranking.lessons
        for (number, index), decision in step.after.items():
            offered = {s for offer in self.board.rows[number].offers.get(index, ()) for s in senses_of(offer)}
            step.novel |= set(senses_of(decision)) - offered if decision else set()
        self._apply(step.after)

    def undo(self, tab: Tab) -> list[Spot]:
        """A word that another tab has decided since stays as it is."""
        if not tab.done:
            return []
        tab.undone.append(step := tab.done.pop())
        if isinstance(step, RewordingStep):
            return self._take(step.inverse, tab)
        self._apply({spot: old for spot, old in step.before.items() if self.board.decision(spot) is step.after[spot]})
        self._withdraw(step)
        return list(step.before)

    def redo(self, tab: Tab) -> list[Spot]:
        if not tab.undone:
            return []
        old = tab.undone.pop()
        if isinstance(old, RewordingStep):
            tab.done.append(old)
            return self._take(old, tab)
        after = {spot: new for spot, new in old.after.items() if self.board.decision(spot) is old.before[spot]}
        tab.done.append(step := Step({spot: old.before[spot] for spot in after}, after))
        self._do(step)
        return list(old.after)

    def _withdraw(self, step: Step) -> None:
        """Take what only this step taught out of the suggestions at once, and have those rows ranked again."""
        self._withdrawals += 1
        since = [number for number, lessons in self.ranking.ranked.items() if lessons > step.lessons]
        for number in since:
            row = self.board.rows[number]
            gone = {sense for sense in step.novel if not self.knowledge(number).is_used(sense)}
            for index, offers in row.offers.items():
                row.offers[index] = [a for a in offers if a.source == "file" or gone.isdisjoint(senses_of(a))]
                self.changed.discard((number, index))
            self._touch(number)
        self.ranking.stale |= dict.fromkeys(self.ranking.behind(since))

    def _apply(self, decisions: Mapping[Spot, Word | None]) -> None:
        before = self.board.apply(decisions)
        for spot, decision in decisions.items():
            file, place = self.place_of(spot)
            if decision:
                file.decisions[place] = decision
            else:
                file.decisions.pop(place, None)
            self._note_change(file)
            self.changed.discard(spot)
        affected = self.board.affected(list(decisions)) + self.board.without_offers(min(before, default=0))
        self._learn(before, affected)

    def _note_change(self, file: UnderReview) -> None:
        now = time.monotonic()
        self._unsaved_since, self._decided_at = self._unsaved_since if self.unsaved else now, now
        file.version += 1

    def _learn(self, before: Mapping[int, Sentence], affected: Sequence[int]) -> None:
        """`before` are the rows that have changed, as they were. The `affected` ones are ranked again."""
        for number, old in before.items():
            knowledge = self.knowledge(number)
            knowledge.index.prefer(self.origins[number].address)
            knowledge.conventions.add_words(self.board.rows[number].human.words)
            knowledge.conventions.add_words(old.words, -1)
            self._touch(number)
        self.ranking.note(before, affected)

    def _touch(self, number: int) -> None:
        self.version += 1
        self.touched[number] = self.version
        self._reindex(number)

    def _reindex(self, number: int) -> None:
        origin = self.origins[number]
        self.knowledge(number).index.put(origin.address, shown_sentence(self.board.rows[number], origin))

    def show(self, spot: Spot) -> None:
        """Bring a word's alternatives up to date, if that is quick, since the page then holds them still."""
        number, index = self.place = spot
        is_first_ranking = number not in self.ranking.ranked
        if is_first_ranking:
            self.ranking.hurry([number])
        is_open = index in self.board.rows[number].open
        if (is_first_ranking or number in self.ranking.stale) and is_open and not self.ranking_trouble:
            self._awaited = number
            self._turn.notify_all()
            if is_first_ranking:
                self._turn.wait_for(lambda: number in self.ranking.ranked or self.ranking_trouble, _FIRST_RANKING_WAIT)
            elif self._ranking_took < _WORTH_WAITING:
                self._turn.wait_for(lambda: number not in self.ranking.stale, _WORTH_WAITING)
        self._asked_at = time.monotonic()
        row = self.board.rows[number]
        row.shown[index] = [*row.offers.get(index, ()), *row.shown.get(index, ())][:30]

    def _keep_ranking(self) -> None:
        while not self.is_closed:
            try:
                self._rank_some()
            except Exception as error:  # whatever it is, the user must know that suggestions no longer improve
                with self._turn:
                    self.ranking_trouble = _not_ranking(error)
                    self._turn.notify_all()
                return

    def _improve(self) -> None:
        def stop_if_closed(stage: str, done: int, total: int) -> None:
            if self.is_closed:
                raise Cancelled

        # The user is waiting for the first rankings, and not for better ones.
        while self._improvements and self.ranking.backlog and not self._closed.wait(0.1):
            pass
        try:
            for improve in self._improvements:
                if improve(stop_if_closed):
                    with self._turn:
                        self.ranking.start_again(self.place[0] if self.place else 0)
        except Cancelled:
            pass
        except Exception as error:  # whatever it is, the model as it was still serves
            logged(error)
        self._improvements.clear()  # they hold a copy of each model

    def _rank_some(self) -> None:
        ranking = self.ranking
        with self._turn:
            self._turn.wait_for(lambda: self._awaited is not None, 0.01)
            awaited, self._awaited = self._awaited, None
            if awaited is None and time.monotonic() - self._asked_at < _QUIET:
                return
            urgent = list(islice(ranking.stale, _BATCH)) if awaited is None else [awaited]
            if not (numbers := urgent or ranking.next_of_backlog(_BACKLOG_WORDS)):
                return
            questions, lessons, withdrawals = ranking.questions(numbers), ranking.lessons, self._withdrawals
        started = time.monotonic()
        rankings = {number: ranked for question in questions for number, ranked in question.answer().items()}
        with self._turn:
            self._ranking_took = time.monotonic() - started if awaited is not None else self._ranking_took
            if withdrawals == self._withdrawals:
                self.changed.update(ranking.take(rankings, lessons))
                for number in rankings:
                    self._touch(number)
                for number in set(numbers) - set(ranking.behind(numbers)):
                    ranking.stale.pop(number, None)
            self._turn.notify_all()
        if any(question.lessons for question in questions):
            release_memory()  # the model's counts have been made anew

    def _keep_saving(self) -> None:
        while not self._closed.wait(0.2):
            now = time.monotonic()
            if now - self._decided_at > _PAUSE or now - self._unsaved_since > _LONGEST_WAIT:
                self.save()
                try:
                    self.after_saving()
                    self.saving_trouble = None
                except Exception as error:  # whatever it is, saving must go on
                    self.saving_trouble = self.saving_trouble or fault(error)
                if any(file.trouble for file in self.files):
                    self._closed.wait(_RETRY)

    def save(self, *, at_once: bool = False) -> None:
        for file in self.files:
            with self._turn:
                work, version = file.work, file.version
                self._unsaved_since = time.monotonic()
            is_kept = False
            try:
                file.keep(work)
                is_kept = True
                file.write(at_once=at_once)
                file.trouble = _refusals(file)
            except Exception as error:  # whatever it is, the page must not go on saying that it is saving
                file.trouble = _explained(file, error, is_kept=is_kept)
            if is_kept:
                file.saved_version = version


def _not_ranking(error: Exception) -> Message:
    detail = f"The suggestions no longer learn from your decisions, and some may be missing ({error!r:.120})."
    remedy = f"Your decisions are still saved. Open the review again to go on learning. {logged(error)}"
    return Message(detail, remedy, ProblemKind.FAULT)


def _refusals(file: UnderReview) -> Problem | None:
    refused = "; ".join(map(str, file.refused[:_LISTED]))
    return Problem(file.path, f"it cannot hold {refused}", "Change that, or undo it.") if refused else None


def _explained(file: UnderReview, error: Exception, *, is_kept: bool) -> Problem | None:
    problem = error.problem if isinstance(error, FileError) else fault(error).at(file.path)
    if problem.kind is ProblemKind.CHANGED:
        return None  # that is waited for
    if not is_kept:
        return problem
    detail = f"{problem.detail} Your decisions are kept, and go into the file as soon as it can be written."
    return replace(problem, detail=detail, remedy=problem.remedy if problem.kind is ProblemKind.FAULT else "")
