"""`replace`: one change throughout a corpus, in all its files or in none."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters.document import Fillable
from igtassist.igt.edits import Edit
from igtassist.igt.model import Morpheme, words_of
from igtassist.igt.spelling import fold
from igtassist.messages.numbers import count
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.models.conventions import Conventions
from igtassist.models.settings import Progress, silent
from igtassist.project import rewording
from igtassist.project.corpus import Source
from igtassist.project.indexing import entries_of
from igtassist.project.journal import Action, Command
from igtassist.project.outcome import Outcome
from igtassist.project.renamed_labels import Renaming
from igtassist.project.transaction import Draft, Refusal
from igtassist.workflows import saving
from igtassist.workflows.revising.occurrences import Occurrence, chosen
from igtassist.workflows.revising.reanalysis import Known
from igtassist.workflows.revising.replacements import Replacement, ReplacementKind
from igtassist.workflows.revising.texts import Texts


@dataclass
class FileReplaced:
    path: Path
    format: str
    replaced: int = 0  # words
    refused: list[Refusal] = field(default_factory=list)
    # The sentences that seem to keep the old value on lines that do not align: each one's number, from 1, and name.
    misaligned: dict[int, str] = field(default_factory=dict)
    backup: Path | None = None


@dataclass
class ReplaceReport(Outcome):
    """If any file has `failed`, none has been changed, unless that problem is of the kind `HALF_DONE`."""

    places: list[Occurrence] = field(default_factory=list)
    files: list[FileReplaced] = field(default_factory=list)
    remembered: bool = False  # the project's settings now have the renaming

    @property
    def replaced(self) -> int:
        return sum(file.replaced for file in self.files)


@paused_collector()
def find_places(texts: Texts, replacement: Replacement) -> list[Occurrence]:
    """The words that a replacement would change, in the chosen texts and speakers."""
    known, found = _known(texts.sources), []
    for source in texts.sources:
        document = source.document
        for entry in entries_of(source, texts.project.selection.numbers(document), texts.titles):
            if entry.sentence.problem:
                continue
            for position, new in replacement.changes_in(entry.sentence, known):
                old = entry.sentence.words[position]
                is_ascii = (replacement.new + old.form).isascii()  # which has only one Unicode form
                found.append(Occurrence(entry, position, new if is_ascii else document.in_own_spelling(old, new)))
    return found


def _known(sources: Sequence[Source]) -> Known:
    @cache
    def known(form: str, gloss: str) -> Morpheme | None:
        conventions, wanted = Conventions(), fold(form)
        words = (word for source in sources for word in words_of(source.document.texts))
        conventions.add_words(word for word in words if any(fold(m.form) == wanted for m in word.morphemes))
        glosses = (own for spelled, own, _ in conventions.completions() if fold(spelled) == wanted)
        return conventions.known(form, gloss or next(glosses, ""))

    return known


def replace_in(
    texts: Texts,
    replacement: Replacement,
    *,
    skip: Collection[str] = (),
    dry_run: bool = False,
    progress: Progress = silent,
) -> ReplaceReport:
    """`skip` has the ids of the places that are to stay as they are."""
    places = chosen(find_places(texts, replacement), skip)
    selection = texts.project.selection
    is_everywhere = not (skip or replacement.morph or selection.texts or selection.speakers)
    renames = replacement.kind is ReplacementKind.LABEL and is_everywhere
    renaming = Renaming.now(replacement.old, replacement.new) if renames else None
    report = change_places(texts, places, Action.REPLACE, renaming=renaming, dry_run=dry_run, progress=progress)
    if not report.failed:
        _note_misaligned(texts, replacement, report)
    return report


def change_places(
    texts: Texts,
    places: Sequence[Occurrence],
    action: Action,
    *,
    renaming: Renaming | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> ReplaceReport:
    """Give the words at some places their new analyses, in all the files or in none."""
    read = texts.outcome
    report = ReplaceReport(list(read.skipped), list(read.failed), list(read.notes))
    drafts = _drafts(texts.sources, places, report, progress)
    if report.failed:
        return report
    results = {s: FileReplaced(s.path, s.document.format, own.size, own.refused) for s, own in drafts.items()}
    left = {(source.path, refusal.edit.place) for source, draft in drafts.items() for refusal in draft.refused}
    written = {source.path for source in drafts}
    made = [place for place in places if place.path in written and (place.path, place.place) not in left]
    changed = {source: draft for source, draft in drafts.items() if draft.new.data != draft.old.data}
    if changed and not dry_run:
        with report.attempt(next(iter(changed)).path):
            owners = _holding(texts.project.paths, [source.path for source in changed])
            backups = saving.save_together(changed, Command.start(action), report, renaming, owners)
            for source, backup in zip(changed, backups, strict=True):
                results[source].backup = backup
            report.remembered = bool(renaming)
    if not report.failed:
        report.files, report.places = list(results.values()), made
    return report


def _drafts(
    sources: Sequence[Source], places: Iterable[Occurrence], report: ReplaceReport, progress: Progress
) -> dict[Source, Draft]:
    edits: dict[Path, list[Edit]] = {}
    for place in places:
        edits.setdefault(place.path, []).append(place.edit)
    drafts = {}
    for done, source in enumerate(source for source in sources if source.path in edits):
        progress("Proving the changes", done, len(edits))
        document, own = source.document, edits[source.path]
        if document.doubt:
            report.failed.append(document.doubt.at(source.path))
        elif not isinstance(document, Fillable) or document.unfillable:
            detail = f"it keeps {count(len(own), 'such word')}, since igtassist never changes a file of its kind."
            report.notes.append(Problem(source.path, detail, kind=ProblemKind.READ_ONLY_FORMAT))
        else:
            with report.attempt(source.path):
                drafts[source] = rewording.draft_respelling(document, own)
    return drafts


def _holding(roots: Iterable[Path], paths: Sequence[Path]) -> list[Path]:
    """Those of the project's files and folders that hold some of these files."""
    inside = list(map(files.absolute, paths))
    return [root for root in map(files.absolute, roots) if any(path.is_relative_to(root) for path in inside)]


def _note_misaligned(texts: Texts, replacement: Replacement, report: ReplaceReport) -> None:
    """Lines that do not align are never changed, and the user must know where the old value is left."""
    results, known = {file.path: file for file in report.files}, _known(texts.sources)
    for source in texts.sources:
        document = source.document
        selected = texts.project.selection.numbers(document)
        odd = {number for number in selected if document.sentences[number].problem or document.unpaired_lines(number)}
        for entry in entries_of(source, odd, texts.titles):
            sentence, number = entry.sentence, entry.address.number
            is_in_words = sentence.problem and any(replacement.changes_in(sentence, known))
            if is_in_words or any(replacement.may_be_in(*line) for line in document.unpaired_lines(number)):
                result = results.setdefault(source.path, FileReplaced(source.path, document.format))
                result.misaligned[number + 1] = entry.name
    report.files = list(results.values())
