"""Corrections from Python: the words that a program has changed in texts that it read go back into their file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from igtassist import files
from igtassist.converters.document import Fillable
from igtassist.converters.whole import digest_of
from igtassist.errors import FileError
from igtassist.igt import slots
from igtassist.igt.edits import Edit, same
from igtassist.igt.model import Place, Status, Text, Word, sentences_of
from igtassist.project import transaction
from igtassist.project.journal import Action, Command
from igtassist.project.project import Project
from igtassist.project.transaction import Refusal
from igtassist.workflows import for_flex, saving
from igtassist.workflows.targets import one_fillable

_ONLY_SUGGESTIONS = "it has a gloss of yours, and only a suggestion or an empty word can be declined."


@dataclass
class CorrectReport:
    corrected: int = 0  # words
    refused: list[Refusal] = field(default_factory=list)
    backup: Path | None = None
    for_flex: Path | None = None  # the corrected analyses, to be imported as a new text


def _check_types(path: Path, word: Word) -> None:
    """The journal could not be read again with `None` in the place of a gloss."""
    try:
        msgspec.json.decode(msgspec.json.encode(word), type=Word)
    except (msgspec.ValidationError, TypeError) as error:
        raise FileError(path, f"“{word.form}” holds a value of the wrong type ({error}).", 'Empty is "".') from error


def _edit(document: Fillable, place: Place, word: Word) -> Edit:
    """As in the linguist's own program, a suggestion that is changed at all becomes their work."""
    old = document.word(place)
    new = document.in_own_spelling(old, word)
    if new.declined and old.suggested and slots.values(new) == slots.values(old):
        new = document.without_suggestion(place)
        new.declined = True
        return Edit(place, old, new)
    guessed = slots.with_status(old, Status.GUESS) if document.replaces_guesses and not old.doubtful else {}
    untouched = slots.with_status(new, Status.GUESS).items() & guessed.items()
    # FLEx's guess at the morphemes covers all that is under them.
    if any(slot.is_of_morphemes for slot in Edit(place, old, new).changed) and slots.SEGMENTATION in guessed:
        untouched = {item for item in untouched if not item[0].is_of_morphemes}
    slots.set_status(new, slots.values(new).keys() - dict(untouched).keys(), Status.HUMAN)
    new.confidence, new.doubtful, new.aside = None, False, ""
    if old.declined and new.glossed:
        new.declined = False
    return Edit(place, old, new)


def correct_file(path: Path, texts: Sequence[Text], project: Project) -> CorrectReport:
    source, document = one_fillable(path, project)
    if {text.original and text.original.file for text in texts} != {digest_of(document.data)}:
        raise FileError(path, "these texts were not read from it as it is now.", "Read it again, and correct those.")
    sentences = list(sentences_of(texts))
    if [[word.form for word in s.words] for s in sentences] != [[w.form for w in s.words] for s in document.sentences]:
        raise FileError(path, "only analyses can be corrected, and these texts have other words or sentences.")
    edits = []
    for number, sentence in enumerate(sentences):
        for index, word in enumerate(sentence.words):
            place = Place(number, index)
            old = document.word(place)
            if word == old:
                continue
            _check_types(path, word)
            if not same(word, old):
                edits.append(_edit(document, place, word))
    refused = [Refusal(edit, _ONLY_SUGGESTIONS) for edit in edits if edit.new.declined and edit.new.glossed]
    edits = [edit for edit in edits if not (edit.new.declined and edit.new.glossed)]
    if not edits:
        return CorrectReport(refused=refused)
    draft = transaction.draft(document, edits).checked()
    report = CorrectReport(len(draft.edits), refused + draft.refused)
    saving.put_back(source)
    importable = for_flex.import_of(draft.new, draft.edits)
    report.for_flex = for_flex.import_name(path) if importable else None
    report.backup = saving.save(source, draft, Command.start(Action.CORRECT), report.for_flex).backup
    if importable and report.for_flex:
        files.write_together({report.for_flex: importable}, made_from=path)
    return report
