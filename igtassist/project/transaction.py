"""How a user's file is changed: apply edits, prove the result, back the file up, replace it, and note that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters.document import Fillable
from igtassist.errors import FileError, FormatError
from igtassist.igt.edits import Edit, by_sentence, same
from igtassist.igt.model import Place, Sentence, Word
from igtassist.igt.rewording import Rewording, changed_places
from igtassist.messages.problems import ProblemKind
from igtassist.project import journal, replacing
from igtassist.project.journal import Change, Journal
from igtassist.project.outcome import logged

_TRIES = 6  # at writing the other edits, after some have not read back
_SEARCHES = 3  # for a sentence that causes harm elsewhere; each reads the file a dozen times or so
_NOT_READ_BACK = "the file would not give this analysis back as it is."


class HarmError(FormatError):
    """New bytes do not prove right. `places` are the edits that are to blame, if that is known."""

    kind = ProblemKind.FAULT

    def __init__(self, places: Sequence[Place] = ()) -> None:
        detail = "the changed file would not read back as it should, so it was left as it is."
        super().__init__(detail, "Please report this as a fault in igtassist.")
        self.places = places


class Refusal(NamedTuple):
    """An edit that is not made, and why."""

    edit: Edit
    reason: str

    def __str__(self) -> str:
        return f"{named(self.edit)}: {self.reason}"


def named(edit: Edit) -> str:
    return f"“{edit.old.form}” in sentence {edit.place.sentence + 1}"


@dataclass
class Draft:
    """A document with edits in it, which has been proved and not yet written."""

    old: Fillable
    new: Fillable
    edits: list[Edit]
    refused: list[Refusal] = field(default_factory=list)
    fault: Exception | None = None  # if some were refused because writing them went wrong
    rewordings: list[Rewording] = field(default_factory=list)  # which come before the edits

    @property
    def size(self) -> int:
        return len(changed_places(self.edits, self.rewordings))

    def followed_by(self, later: "Draft") -> "Draft":
        edits, refused = self.edits + later.edits, self.refused + later.refused
        return Draft(self.old, later.new, edits, refused, rewordings=self.rewordings + later.rewordings)

    def checked(self) -> "Draft":
        """Raises the fault, if no edit has come through."""
        if self.fault and not self.edits and not self.rewordings:
            raise self.fault
        return self


@paused_collector()
def draft(document: Fillable, edits: Sequence[Edit]) -> Draft:
    """The document with these edits. One that the file cannot hold as given is refused, and stops no other."""
    result, searches = Draft(document, document, list(edits)), 0
    _refuse(result, document.refusals(edits))
    for _ in range(_TRIES):
        if result.refused and not result.edits:
            return result
        try:
            result.new = _written(document, result.edits)
            return result
        except Exception as error:  # whatever it is, it may be the fault of one odd word
            result.fault = error
            blamed = error.places if isinstance(error, HarmError) else ()
            searches += not blamed
            if searches > _SEARCHES or not result.edits:
                raise
            if not isinstance(error, FormatError):
                logged(error)
            _refuse(result, dict.fromkeys(blamed or _harmful(document, result.edits), _NOT_READ_BACK))
    raise HarmError


def _refuse(result: Draft, reasons: Mapping[Place, str]) -> None:
    result.refused += [Refusal(edit, reasons[edit.place]) for edit in result.edits if edit.place in reasons]
    result.edits = [edit for edit in result.edits if edit.place not in reasons]


def _harmful(document: Fillable, edits: Sequence[Edit]) -> list[Place]:
    """The first edit with which writing goes wrong, found by halving, and those after it in its sentence."""
    edits = sorted(edits, key=lambda edit: edit.place.sentence)
    good, bad = 0, len(edits)
    while bad - good > 1:
        middle = (good + bad) // 2
        try:
            _written(document, edits[:middle])
            good = middle
        except Exception:
            bad = middle
    return [edit.place for edit in edits[good:] if edit.place.sentence == edits[good].place.sentence]


def _written(old: Fillable, edits: Sequence[Edit]) -> Fillable:
    data = old.apply(edits)
    try:
        new = old if data == old.data else type(old)(data, old.as_read)
    except FormatError as error:
        raise HarmError from error
    prove(old, new, edits)
    return new


def prove(old: Fillable, new: Fillable, edits: Sequence[Edit], steps: Sequence[Edit] = ()) -> None:
    """Raises HarmError unless the new version shows each edit exactly as given, and all else as it was.

    `steps` are the edits by way of which it has come about, which may have left blanks and spaces behind.
    """
    if len(old.sentences) != len(new.sentences):
        raise HarmError
    grouped, blamed, is_harmed = by_sentence(edits), list[Place](), False
    for number, (before, after) in enumerate(zip(old.sentences, new.sentences, strict=True)):
        own = grouped.get(number, {})
        if not own and before == after:
            continue
        wrong = _miswritten(old, new, number, own)
        if wrong or _frame(old.written(number)) != _frame(new.written(number)):
            is_harmed = True
            # If only something beside the edited words is wrong, any of these edits may be the cause.
            suspects = wrong.intersection(own) or own
            blamed += [own[index].place for index in suspects]
    made = [*map(old.as_written, edits), *steps]
    if is_harmed or (new is not old and not old.keeps_the_rest(new, made)):
        raise HarmError(blamed)


def _miswritten(old: Fillable, new: Fillable, number: int, edits: dict[int, Edit]) -> set[int]:
    """The words of a sentence that are not as they should be, neither as they are read nor in their cells.

    An edit can change which symbols the corpus shows to be letters, and so how the right cells are read.
    """
    wrong = _wrong_words(old.sentences[number], new.sentences[number], edits)
    if not wrong:
        return wrong
    written = {index: old.as_written(edit) for index, edit in edits.items()}
    return wrong & _wrong_words(old.written(number), new.written(number), written)


def _frame(sentence: Sentence) -> tuple[object, ...]:
    """All of a sentence but its words."""
    translations, notes = sorted(sentence.translations.values()), sorted(sentence.notes)
    return sentence.text, translations, notes, sentence.speaker, sentence.start, sentence.end, sentence.problem


def _wrong_words(before: Sentence, after: Sentence, edits: Mapping[int, Edit]) -> set[int]:
    """Those that were not as their edits expected, or are not now as they should be."""

    def is_as(word: Word, wanted: Word) -> bool:
        return word == wanted or (word.form == wanted.form and same(word, wanted))

    if stale := {i for i, edit in edits.items() if i >= len(before.words) or not is_as(before.words[i], edit.old)}:
        return stale
    wanted = [edits[index].new if index in edits else word for index, word in enumerate(before.words)]
    # Words that we had cut a sentence into go with their suggestions, and its text may have been retyped since.
    if edits and not any(word.statuses or word.declined for word in (*wanted, *after.words)):
        return set()
    if len(wanted) != len(after.words):
        return set(range(max(len(wanted), 1)))
    return {index for index, pair in enumerate(zip(after.words, wanted, strict=True)) if not is_as(*pair)}


def write(path: Path, old: bytes | files.Stamp, new: files.Content, change: Change) -> Path | None:
    """Put proved content in the place of `old`, and note both versions in the change. Returns a new backup.

    A review goes on adding to one change, and only its first write makes a backup.
    """
    backup = replacing.change(path, old, new, backup=not change.backup) if new != old else None
    if backup:
        change.backup = backup.name
        change.backup_digest = journal.digest(old if isinstance(old, bytes) else backup)
    change.held(new if isinstance(new, bytes) else path)
    return backup


def commit(path: Path, old: bytes | files.Stamp, new: files.Content, change: Change) -> Path | None:
    """Replace the file, and put the change into its journal."""
    backup = write(path, old, new, change)
    try:
        Journal(path).write(change)
    except FileError as error:
        detail = f"it has been changed, but that cannot be undone here ({error.problem.detail})"
        raise FileError(path, detail, f"The old version is {change.backup}.") from error
    return backup
