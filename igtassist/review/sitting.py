"""One sitting: the board, the files behind it, and the work that goes on between keystrokes."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from igtassist.errors import FileError, IgtError, NoFilesError
from igtassist.igt.model import Analysis, Morpheme, Place, Status, words_of
from igtassist.models.conventions import usual_lines
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus
from igtassist.project.corpus import Paths, Source
from igtassist.project.outcome import Outcome, logged
from igtassist.review.board import Board, Row, Spot, row_of
from igtassist.review.media import recording
from igtassist.review.saving import Decision, ReviewedFile
from igtassist.workflows.targets import Selection, able_projects, fillable, foreign
from igtassist.workflows.train import Learning, gather

_QUIET = 0.04  # seconds without a request before ranking goes on, since one key makes several requests
_PAUSE, _LONGEST_PAUSE = 0.6, 3.0  # seconds without a decision before saving starts
_WAIT, _LONGEST_WAIT = 10.0, 30.0  # and with no such pause


class Origin(NamedTuple):
    file: ReviewedFile
    number: int  # of the sentence in its file
    title: str
    recording: Path | None


class Sitting:
    """Use the board only while `answering`."""

    def __init__(self, rows: list[Row], origins: list[Origin]) -> None:
        self.board, self.origins = Board(rows), origins
        self.files = list(dict.fromkeys(origin.file for origin in origins))
        self._lock = threading.Lock()
        self._asked_at = 0.0
        self.version = 0
        self.touched: dict[int, int] = {}  # the version in which each row last changed
        self.changed: set[Spot] = set()  # words whose suggestion a correction has changed
        self._stale: dict[int, None] = {}
        self._lessons = 0  # decisions so far
        self._ranked: dict[int, int] = {}  # how many of them each row has profited from
        self._decided_at = self._unsaved_since = 0.0
        self._closed = threading.Event()
        self._workers = [threading.Thread(target=work, daemon=True) for work in (self._keep_ranking, self._keep_saving)]

    def start(self) -> None:
        for worker in self._workers:
            worker.start()

    @contextmanager
    def answering(self) -> Iterator[None]:
        """A request waits for at most the one row that is being ranked."""
        self._asked_at = time.monotonic()
        with self._lock:
            yield
            self._asked_at = time.monotonic()

    def close(self) -> None:
        self._closed.set()
        for worker in self._workers:
            if worker.is_alive():
                worker.join()
        self.save()

    @property
    def unsaved(self) -> bool:
        return any(file.decisions != file.saved for file in self.files)

    @property
    def busy(self) -> bool:
        return bool(self._stale)

    def decide(self, decisions: Mapping[Spot, Analysis | None]) -> None:
        """None declines a word. Words that their file cannot hold so are refused, unless others go through."""
        fitting = {spot: analysis for spot, analysis in decisions.items() if self._fits(spot, analysis)}
        if decisions and not fitting:
            raise IgtError(
                self.origins[next(iter(decisions))[0]].file.trouble
                or "The file's layout has no room for this analysis."
            )
        if fitting:
            self.board.decide(fitting)
            self._after(list(fitting))

    def undo(self) -> list[Spot]:
        spots = self.board.undo()
        self._after(spots)
        return spots

    def _decision(self, spot: Spot, analysis: Analysis | None) -> Decision:
        row = self.board.rows[spot[0]]
        word = row.source.words[spot[1]]
        # To be flagged as declined, a word first needs some suggestion to take away.
        stand_in = (
            Analysis([replace(m, gloss="?") for m in word.morphemes or [Morpheme(word.form)]])
            if row.glosser.segmented
            else Analysis([], "?")
        )
        chosen = analysis or next(iter(row.offers[spot[1]]), stand_in)
        keeps_gloss = (
            chosen.morphemes and word.gloss and word.gloss_status is not Status.SUGGESTED and not word.doubtful
        )
        return Decision(replace(chosen, gloss="") if keeps_gloss else chosen, analysis is not None)

    def _fits(self, spot: Spot, analysis: Analysis | None) -> bool:
        file, number, *_ = self.origins[spot[0]]
        place = Place(number, spot[1])
        return not file.changed_on_disk and bool(file.original.fit({place: self._decision(spot, analysis).analysis}))

    def _after(self, spots: list[Spot]) -> None:
        now = time.monotonic()
        self._unsaved_since, self._decided_at = self._unsaved_since if self.unsaved else now, now
        self.version += 1
        self._lessons += 1
        for number, index in spots:
            row, (file, sentence, *_) = self.board.rows[number], self.origins[number]
            # Declining our analysis says nothing about another program's guess, which stays.
            if row.decided.get(index) or (
                index in row.decided
                and (Status.GUESS not in (word := row.source.words[index]).statuses or word.doubtful)
            ):
                file.decisions[Place(sentence, index)] = self._decision((number, index), row.decided[index])
            else:
                file.decisions.pop(Place(sentence, index), None)
            self.changed.discard((number, index))
            self.touched[number] = self.version
        self._stale = dict.fromkeys(self.board.affected(spots)) | self._stale

    def refresh(self, numbers: list[int]) -> None:
        """Rows that come into view should profit from all that has been learned."""
        behind = [n for n in numbers if self._ranked.get(n, 0) < self._lessons and self.board.rows[n].open]
        self._stale |= dict.fromkeys(behind)

    def show(self, spot: Spot) -> None:
        """Bring a word's alternatives up to date before the page lists them, since it then holds them still."""
        number, index = spot
        if number in self._stale:
            self._rank(number)
        row = self.board.rows[number]
        row.shown[index] = row.offers[index]

    def _rank(self, number: int) -> None:
        del self._stale[number]
        self.version += 1
        self.changed.update(self.board.rank([number]))
        self.touched[number], self._ranked[number] = self.version, self._lessons

    def _keep_ranking(self) -> None:
        while not self._closed.wait(0.005 if self._stale else 0.02):
            if self._stale and time.monotonic() - self._asked_at > _QUIET:
                with self._lock:
                    if self._stale:  # a request may have ranked the last row meanwhile
                        self._rank(next(iter(self._stale)))

    def _keep_saving(self) -> None:
        """Saving a large file slows the keys down, so the longer it took, the longer a pause it waits for."""
        took = sum(len(file.on_disk) for file in self.files) / 2**20
        while not self._closed.wait(0.2):
            now, unsaved = time.monotonic(), self.unsaved
            paused = now - self._decided_at > max(_PAUSE, min(took, _LONGEST_PAUSE))
            if paused or now - self._unsaved_since > min(max(_WAIT, 8 * took), _LONGEST_WAIT):
                self.save()
                took = time.monotonic() - now if unsaved else took

    def save(self) -> None:
        for file in self.files:
            with self._lock:
                decisions, self._unsaved_since = dict(file.decisions), time.monotonic()
            try:
                file.watch()
                if decisions != file.saved:
                    file.save(decisions)
                file.trouble = ""
            except Exception as error:  # whatever it is, the page must not go on saying that it is saving
                file.trouble = (
                    str(error)
                    if isinstance(error, FileError)
                    else f"{file.path}: not saved ({error!r}). {logged(error)}"
                )
                self._decided_at = time.monotonic() + 2  # try again, but not at once


def open_sitting(
    paths: Paths, learning: Learning, selection: Selection, progress: Progress = silent
) -> tuple[Sitting, Outcome]:
    outcome = Outcome()
    sources, projects = gather(corpus.find(paths, outcome), learning, outcome, progress)
    selection.check([source.document for source in sources])
    documents = dict(fillable(sources, outcome))
    if not documents:
        notes = outcome.failed + outcome.skipped
        raise (FileError.of(notes[0]) if notes else NoFilesError())
    glossers: dict[tuple[Source, int], Glosser] = {}
    for project in able_projects(projects, list(documents), learning):
        voices = [voice for voice in project.voices if voice.source in documents]
        waiting = [
            s for voice in voices for s in voice.sentences if not all(w.glossed or not w.is_word for w in s.words)
        ]
        glosser = project.glosser(learning.settings, waiting, progress)
        # Each decision takes its sentence out of the model and puts it back, so all of them must be in it.
        glosser.learn((sentence for voice in voices for sentence in voice.sentences), only_new=True)
        glossers |= {(voice.source, number): glosser for voice in voices for number in voice.numbers}
    rows: list[Row] = []
    origins: list[Origin] = []
    for source, document in documents.items():
        own = [word for word in words_of(document.texts) if word.glossed]
        file, selected, before = (
            ReviewedFile(source.path, document, usual_lines(own)),
            selection.numbers(document),
            len(rows),
        )
        find = cache(partial(recording, source.path))
        for number, text, sentence in document.numbered():
            if number in selected and (source, number) in glossers and any(word.is_word for word in sentence.words):
                glosser = glossers[source, number]
                on_record = [index for index in range(len(sentence.words)) if (number, index) in document.entries]
                rows.append(row_of(sentence, glosser, guesses_too=document.replaces_guesses, on_record=on_record))
                file.usual_lines = file.usual_lines or glosser.conventions.usual_lines()
                links = (sentence.media,) if sentence.media else (*text.nearby_media.values(), *text.media)
                origins.append(
                    Origin(file, number, text.title or source.path.name, find(links) if sentence.end else None)
                )
        if len(rows) == before and selected:
            outcome.skipped.append(foreign(source.path))
    sitting = Sitting(rows, origins)
    sitting.board.rank(range(len(rows)), progress)
    return sitting, outcome
