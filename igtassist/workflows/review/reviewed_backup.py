"""A FLEx backup under review. It never changes: its decisions go into its journal, and from there into a new backup."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from msgspec import structs

from igtassist import files
from igtassist.converters.advice import HOW_TO_TAKE_WORK_HOME
from igtassist.converters.flex.project import archive
from igtassist.converters.flex.project.confirming import ConfirmedWork
from igtassist.converters.flex.project.decisions import Decision
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.new_morphemes import EntryChoice, NewMorpheme, Way, key_of
from igtassist.converters.flex.project.reviewable import ReviewableProject
from igtassist.errors import FileError, FormatError
from igtassist.messages import remedies
from igtassist.messages.numbers import count, listed
from igtassist.messages.problems import Message, Problem, ProblemKind
from igtassist.messages.summary import FileResult
from igtassist.project import flex_reviews
from igtassist.project.corpus import Source
from igtassist.project.flex_work import KeptWork, kept_work
from igtassist.project.journal import BackupReview, Change, Command, Journal, Reading
from igtassist.project.outcome import Outcome
from igtassist.project.places import outlines
from igtassist.project.restoring import with_decision
from igtassist.workflows import flex_backup, flex_review
from igtassist.workflows.review.under_review import UnderReview, Work

_LARGE = 2**22  # bytes from which writing a backup would hold up the keys, and waits for the sitting's end
_LISTED = 5
_ADDED = {
    Way.ENTRY: "new entries",
    Way.SENSE: "new senses",
    Way.ALLOMORPH: "new allomorphs",
    Way.GLOSS: "missing glosses",
}


class ResumedBackup:
    """A backup whose texts have been given what earlier reviews of its project have decided."""

    def __init__(self, source: Source, output: Path | None, outcome: Outcome) -> None:
        assert isinstance(source.document, ProjectDocument)
        flex_backup.check_backup(source.document)
        self.output = flex_review.output_for(source.document, output)
        self.document = ReviewableProject(source.document)
        self.earlier = kept_work(self.document.confirmer)
        for place, word, _ in self.earlier.decisions.values():
            self.document.sentences[place.sentence].words[place.word] = word
        outcome.notes += _notes(source.path, self.earlier)


def _notes(path: Path, work: KeptWork) -> list[Problem]:
    notes = []
    if work.taken_over:
        decisions = count(work.taken_over, "decision")
        detail = f"it lacks {decisions} from your reviews of other backups of this project, which it now gets."
        notes.append(Problem(path, detail, kind=ProblemKind.RESTORED))
    if work.conflicts:
        decided = listed(list(map(with_decision, work.conflicts)), _LISTED)
        detail = f"words that you had decided on have been changed or removed in FLEx, and are left alone: {decided}."
        notes.append(Problem(path, detail, "Correct them again if that was not meant.", ProblemKind.CONFLICT))
    return notes


class ReviewedBackup(UnderReview):
    def __init__(self, source: Source, resumed: ResumedBackup, usual_lines: set[str], command: Command) -> None:
        super().__init__(source, resumed.document, usual_lines, command)
        self.output, self._earlier = resumed.output, resumed.earlier
        self._project, self._confirmer = resumed.document.project, resumed.document.confirmer
        self._entries: tuple[EntryChoice, ...] = ()  # that have been chosen in this sitting
        self._saved: ConfirmedWork | None = None  # what the new backup holds
        self.unseen = self._count_unseen(self.work)  # new morphemes for which nothing has been chosen

    @property
    def work(self) -> Work:
        return Work(self.original, (), dict(self.decisions), self._entries)

    def new_morphemes(self, work: Work) -> list[NewMorpheme]:
        """Those of all that has been confirmed, in this sitting and before."""
        decisions = self._earlier.decisions | {place: Decision(place, word) for place, word in work.decisions.items()}
        choices = self._earlier.choices | {key_of(choice.morph, choice.gloss): choice for choice in work.entries}
        return self._confirmer.new_morphemes(decisions.values(), choices)

    def choose(self, choices: Iterable[EntryChoice]) -> None:
        date = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}.000"
        self._entries += tuple(structs.replace(choice, date=date) for choice in choices)
        self.unseen = self._count_unseen(self.work)

    def _count_unseen(self, work: Work) -> int:
        return sum(not new.choice for new in self.new_morphemes(work))

    def keep(self, work: Work) -> None:
        before = self._kept
        super().keep(work)
        if self._kept is not before:
            self.unseen = self._count_unseen(work)

    def _begin(self, journal: Journal, work: Work) -> Change:
        flex_reviews.remember(self.path)
        return structs.replace(
            journal.begin(self._command),
            is_whole=False,
            reading=Reading(gloss_language=self._project.gloss_language),
            text=outlines(work.original.sentences),
        )

    def _backup_review(self, change: Change, work: Work) -> BackupReview:
        review = BackupReview.of(self._project.objects.project, self.path, self.output, self._earlier.sittings)
        overruled = set(change.backup_review.overruled if change.backup_review else ())
        for place, word in work.decisions.items():
            if word is not self._kept.decisions.get(place):
                overruled.add(self._confirmer.tokens.rejected_for(place, word))
        return structs.replace(review, overruled=sorted(overruled - {""}), entries=list(work.entries))

    def write(self, *, at_once: bool = False) -> None:
        if self._is_replaced() or not self._has_news():
            return
        if not at_once and self._project.stamp.size > _LARGE:
            return
        kept = self._kept
        work = flex_review.confirmed_work(self._confirmer, kept_work(self._confirmer))
        if work.steps or self.output.exists():
            try:
                self.backup = flex_review.save(self._project, work, self.output) or self.backup
            except FormatError as error:
                raise FileError.of(error.at(self.output)) from error
        self._saved, self.written = work, kept

    def _has_news(self) -> bool:
        """Whether the new backup may be out of date. Work may also have been done or undone on other backups."""
        is_unchecked = self._saved is None and (bool(self._earlier.decisions) or self.output.exists())
        return is_unchecked or self.written is not self._kept

    def _is_replaced(self) -> bool:
        """Whether FLEx has written a newer backup in this one's place. That is waited for until it is whole."""
        try:
            if files.stamp(self.path) == self._project.stamp:
                return False
            with archive.opened(self.path):
                self.changed_on_disk = True
        except (OSError, FormatError) as error:
            raise FileError(self.path, "another program has left it missing or unreadable for now.") from error
        return True

    @property
    def is_behind(self) -> bool:
        return self._has_news() or (self.decisions, self._entries) != (self.written.decisions, self.written.entries)

    @property
    def result(self) -> FileResult | None:
        if not self._saved or not self._saved.steps:
            return None
        ways = Counter(new.chosen.way if new.chosen else Way.NOT_YET for new in self._saved.new_morphemes)
        remarks = []
        if added := [f"{name}: {ways[way]:,}" for way, name in _ADDED.items() if ways[way]]:
            remarks.append(Message(f"Added to its lexicon ({'; '.join(added)})."))
        if ways[Way.NOT_YET]:
            detail = f"Still without an entry, and so without a gloss in FLEx: {count(ways[Way.NOT_YET], 'morpheme')}."
            remarks.append(Message(detail, remedies.SEE_NEW_MORPHEMES))
        made = {"New backup": self.output} | ({"What had that name before": self.backup} if self.backup else {})
        done = f"saved {count(self._saved.confirmed, 'confirmed word')} in a new backup."
        return FileResult(self.path, done, [*remarks, HOW_TO_TAKE_WORK_HOME], made)
