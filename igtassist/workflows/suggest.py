"""`suggest`: learn from what is glossed, and fill in the rest."""

import gc
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from igtassist.collector import paused_collector
from igtassist.converters.document import Document, Fillable
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.losses import Loss
from igtassist.converters.registry import by_file_name
from igtassist.converters.whole import whole_texts
from igtassist.errors import FileError, NoFilesError, NothingToLearnError
from igtassist.igt import edits, slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import Place, Sentence, Status, words_of
from igtassist.messages import remedies
from igtassist.models.conventions import usual_lines
from igtassist.models.examples import wants_morphemes
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus, transaction
from igtassist.project.corpus import Source
from igtassist.project.journal import Action, Command
from igtassist.project.languages import Voice, voices_of
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.project.transaction import Draft
from igtassist.workflows import copies, flex_backup, saving
from igtassist.workflows.flex_backup import GuessPlan
from igtassist.workflows.new_files import NewFile
from igtassist.workflows.plan import LEFT_BY_HABIT, TOO_UNSURE, Plan, is_guessed, obstacle, says_something
from igtassist.workflows.targets import able_subcorpora, fillable, foreign, new_format
from igtassist.workflows.train import Subcorpus, gather

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser


@dataclass(frozen=True)
class Request:
    """What one run is to do besides what the project's settings say."""

    output: str | Path | None = None
    overwrite: bool = False
    dry_run: bool = False
    refresh: bool = False
    replace_guesses: bool = False
    command: Command = field(default_factory=lambda: Command.start(Action.SUGGEST))


@dataclass
class FileReport:
    path: Path
    format: str
    filled: int = 0
    unsure: int = 0  # of those filled
    waiting: int = 0  # earlier suggestions that nobody has reviewed
    doubtful: int = 0  # words that may be earlier suggestions, but no longer match their record
    guesses: int = 0  # other programs', left as they are
    left: Counter[str] = field(default_factory=Counter)  # words not filled, by the reason
    unlinked: int = 0  # in a FLEx backup: of those filled, the ones with a morpheme that has no sense in the lexicon
    tokens: int = 0  # in a FLEx backup: the words of its texts under which FLEx will show one of these guesses
    written: Path | None = None
    backup: Path | None = None
    notes: Path | None = None  # the notes-only file for FLEx
    losses: list[Loss] = field(default_factory=list)  # in a copy in another format


class Learned(NamedTuple):
    words: int
    gloss_language: str
    files: list[Path]  # that were glossed with it
    dictionaries: list[Path]


@dataclass
class SuggestReport(Outcome):
    files: list[FileReport] = field(default_factory=list)
    learned: list[Learned] = field(default_factory=list)  # one for each language

    @property
    def filled(self) -> int:
        return sum(file.filled for file in self.files)


@dataclass(eq=False)
class _Target:
    source: Source
    original: Fillable | None  # None if the suggestions go into a new file, in another format or layout
    document: Document  # without the suggestions that --refresh replaces
    selected: set[int]
    report: FileReport
    removals: list[Edit] = field(default_factory=list)  # of those suggestions
    plan: Plan = field(default_factory=Plan)
    usual_lines: set[str] = field(default_factory=set)  # those that the corpus keeps
    served: set[int] = field(default_factory=set)  # sentences that a model has looked at


@paused_collector()
def suggest_files(project: Project, request: Request, progress: Progress = silent) -> SuggestReport:
    report = SuggestReport()
    with report.cancellable():
        _suggest(project, request, report, progress)
    return report


def _suggest(project: Project, request: Request, report: SuggestReport, progress: Progress) -> None:
    output = Path(request.output) if request.output else None
    inputs = corpus.find(project.paths, report, outside=output, to_fill=True)
    sources, subcorpora = gather(inputs, project, report, progress)
    if not sources and not report.failed:
        raise NoFilesError
    project.selection.check([source.document for source in sources])
    destinations = _destinations(sources, inputs, output, project)
    # A backup that lies in a folder is only learned from.
    backups = [s for s in sources if s.input.named and isinstance(s.document, ProjectDocument)]
    backups = [s for s in backups if _is_in_place(s, destinations[s]) or not by_file_name(destinations[s].name)]
    for source in backups:
        with report.attempt(source.path):
            _fill_backup(source, destinations[source], subcorpora, project, request, report, progress)
    targets: dict[Source, _Target] = {}
    formats = {s: name for s in sources if s not in backups and (name := new_format(s, destinations[s]))}
    for source in formats:
        with report.attempt(source.path):
            targets[source] = _prepare_new(source, formats[source], destinations[source], project, request)
    for source, document in fillable([source for source in sources if source not in (*backups, *formats)], report):
        with report.attempt(source.path):
            if not request.overwrite and not _is_in_place(source, destinations[source]):
                copies.check_replaceable(destinations[source], source.path, document)
            targets[source] = _prepare(source, document, project, request)
    for subcorpus in able_subcorpora(subcorpora, list(targets), project):
        _plan(subcorpus, targets, project, request, report, progress)
    for done, (source, target) in enumerate(targets.items()):
        progress("Writing", done, len(targets))
        if done:
            gc.collect(0)  # what was read back from the file before
        _note_unserved(target, project, report)
        with report.attempt(source.path):
            if target.served:
                (_write if target.original else _write_new)(target, destinations[source], request)
                report.files.append(target.report)


def plan_for_flex(
    source: Source,
    subcorpora: Sequence[Subcorpus],
    project: Project,
    request: Request,
    report: SuggestReport,
    progress: Progress,
) -> GuessPlan:
    document = source.document
    assert isinstance(document, ProjectDocument)
    able = [subcorpus for subcorpus in subcorpora if subcorpus.can_learn and source in subcorpus.sources]
    if not able:
        raise NothingToLearnError
    subcorpus = max(able, key=lambda own: sum(len(voice.forms) for voice in own.voices if voice.source is source))

    def glosser_for(asked: Sequence[Sentence]) -> "Glosser":
        glosser = subcorpus.glosser(project, asked, progress, keep=not request.dry_run)
        report.learned.append(
            Learned(glosser.glossed_words, subcorpus.gloss_language, [source.path], subcorpus.dictionaries)
        )
        return glosser

    numbers = {number for voice in subcorpus.voices if voice.source is source for number in voice.numbers}
    numbers &= project.selection.numbers(document)
    return flex_backup.plan_guesses(
        document,
        glosser_for,
        numbers,
        progress,
        refresh=request.refresh,
        min_confidence=project.min_confidence,
    )


def _fill_backup(
    source: Source,
    output: Path,
    subcorpora: Sequence[Subcorpus],
    project: Project,
    request: Request,
    report: SuggestReport,
    progress: Progress,
) -> None:
    document, path = source.document, source.path
    assert isinstance(document, ProjectDocument)
    flex_backup.check_backup(document)
    if request.output and (_is_in_place(source, output) or output.suffix.lower() != flex_backup.SUFFIX):
        raise FileError(
            output,
            "the suggestions go into a new backup, and the input never changes.",
            remedies.CHOOSE_BACKUP_NAME,
        )
    output = output if request.output else flex_backup.default_output(path)
    if not request.overwrite:
        flex_backup.check_replaceable(output, document, path)
    plan = plan_for_flex(source, subcorpora, project, request, report, progress)
    file = FileReport(path, document.format, len(plan.steps), plan.unsure, plan.waiting, left=plan.left)
    file.unlinked, file.tokens = plan.unlinked, plan.tokens
    if not request.dry_run:
        progress("Writing", 0, 1)
        file.written, file.backup = output, flex_backup.save_copy(document, path, plan, output, request.command)
    report.files.append(file)


def _destinations(
    sources: Sequence[Source], inputs: Sequence[corpus.Input], output: Path | None, project: Project
) -> dict[Source, Path]:
    if output is None:
        return {source: source.path for source in sources}
    single = len(inputs) == 1 and inputs[0].named and not output.is_dir()
    if not single and output.is_file():
        raise FileError(output, "with several inputs, the output must be a folder.", remedies.CHOOSE_FOLDER)
    found = {source: output if single else output / source.input.relative for source in sources}
    others = (*inputs, *corpus.find(project.train, Outcome(), outside=output))
    taken = {path.resolve(): path for path in (*(item.path for item in others), *project.lexicon)}
    for source, path in found.items():
        if taken.setdefault(path.resolve(), source.path).resolve() != source.path.resolve():
            raise FileError(
                path, f"the copy of {source.path} would replace another input or copy.", remedies.CHOOSE_OUTPUT
            )
    return found


def _is_in_place(source: Source, destination: Path) -> bool:
    return destination.resolve() == source.path.resolve()


def _prepare(source: Source, document: Fillable, project: Project, request: Request) -> _Target:
    target = _Target(
        source, document, document, project.selection.numbers(document), FileReport(source.path, document.format)
    )
    if request.refresh:
        cleared = transaction.draft(document, document.removals(target.selected)).checked()
        target.document, target.removals = cleared.new, cleared.edits
    return target


def _prepare_new(source: Source, to: str, destination: Path, project: Project, request: Request) -> _Target:
    document = source.document
    if document.doubt:
        raise FileError.of(document.doubt.at(source.path))
    if destination.exists() and not request.overwrite and not copies.receipt(source.path, destination).exists():
        raise copies.occupied(destination)
    selected = project.selection.numbers(document)
    whole_texts(document, source.path.parent)
    for sentence in (document.sentences[number] for number in selected if request.refresh):
        sentence.words = [word.keeping(Status.HUMAN, Status.GUESS) for word in sentence.words]
    return _Target(source, None, document, selected, FileReport(source.path, to))


def _plan(
    subcorpus: Subcorpus,
    targets: dict[Source, _Target],
    project: Project,
    request: Request,
    report: SuggestReport,
    progress: Progress,
) -> None:
    todo: list[tuple[_Target, int]] = []
    for voice in subcorpus.voices:
        if target := targets.get(voice.source):
            target.served.update(voice.numbers)
            todo += [(target, number) for number in voice.numbers if number in target.selected]
    todo.sort(key=lambda pair: (str(pair[0].source.path), pair[1]))
    sentences = [target.document.sentences[number] for target, number in todo]
    segmented = subcorpus.model.segmented if subcorpus.model else wants_morphemes(subcorpus.glossed_sentences())
    wanted: dict[int, list[int]] = {}
    for row, ((target, _), sentence) in enumerate(zip(todo, sentences, strict=True)):
        for index, word in enumerate(sentence.words):
            target.report.waiting += word.suggested
            target.report.doubtful += word.doubtful
            why_not = obstacle(sentence, word, segmented=segmented)
            guessed = is_guessed(word, segmented=segmented)
            if why_not:
                target.report.left[why_not] += 1
            elif why_not is not None:
                target.report.guesses += guessed and not (request.replace_guesses and target.document.replaces_guesses)
                if not guessed or target.document.replaces_guesses:
                    wanted.setdefault(row, []).append(index)
    if not wanted:
        return
    asked = [sentences[row] for row in wanted]
    glosser = subcorpus.glosser(project, asked, progress, keep=not request.dry_run)
    glosser.study(subcorpus.unglossed_sentences(asked), progress)
    for target in dict.fromkeys(target for target, _ in todo):
        own = [word for word in words_of(target.document.texts) if word.glossed]
        target.usual_lines |= usual_lines(own) if own else glosser.conventions.usual_lines()
    served = list(dict.fromkeys(todo[row][0].source.path for row in wanted))
    report.learned.append(Learned(glosser.glossed_words, subcorpus.gloss_language, served, subcorpus.dictionaries))
    for (row, indexes), ranked in zip(
        wanted.items(), glosser.suggest(asked, progress, most=1, attention=False), strict=True
    ):
        target, number = todo[row]
        for index in indexes:
            word = sentences[row].words[index]
            guessed = is_guessed(word, segmented=segmented)
            best = next((analysis for analysis in ranked[index] if says_something(word, analysis)), None)
            if best and best.confidence >= project.min_confidence:
                place = Place(number, index)
                target.plan.add(place, word, best, guessed=guessed, replace_guesses=request.replace_guesses)
            elif not guessed and not ranked[index] and glosser.leaves_empty(sentences[row], index):
                target.report.left[LEFT_BY_HABIT] += 1
            elif not guessed:
                target.report.left[TOO_UNSURE if best else "with no analysis to offer"] += 1


def _note_unserved(target: _Target, project: Project, report: SuggestReport) -> None:
    def unserved(voice: Voice) -> bool:
        return (
            not target.served.intersection(voice.numbers)
            and bool(target.selected.intersection(voice.numbers))
            and bool(voice.forms)
        )

    if not target.served:
        if all(note.path != target.source.path for note in report.skipped):
            report.skipped.append(foreign(target.source.path))
        return
    for voice in filter(unserved, voices_of(target.source, project.language)):
        who = f"speaker {voice.speaker}" if voice.speaker else f"the text in {voice.tag!r}"
        target.report.left[f"in another language ({who})"] += len(voice.forms)


def _write(target: _Target, destination: Path, request: Request) -> None:
    assert target.original and isinstance(target.document, Fillable)
    report, source, plan = target.report, target.source, target.plan
    draft = Draft(target.document, target.document, [])
    if planned := plan.edits(target.document, target.usual_lines):
        draft = transaction.draft(target.document, planned).checked()
    filled = [edit.new for edit in draft.edits if edit.new.suggested]
    report.filled, report.unsure = len(filled), sum(word.unsure for word in filled)
    if unfit := len(plan.fills) - len(filled):
        report.left["that the file's layout or encoding cannot hold"] += unfit
    if request.dry_run:
        return
    if _is_in_place(source, destination):
        made = edits.net([*target.removals, *draft.edits]) if target.removals else draft.edits
        saved = saving.save(source, Draft(target.original, draft.new, made), request.command)
    else:
        saved = copies.save_copy(destination, source.path, draft.new, request.command)
    report.written, report.backup, report.notes = saved.written, saved.backup, saved.notes


def _write_new(target: _Target, destination: Path, request: Request) -> None:
    report, document = target.report, target.document
    for (number, index), analysis in target.plan.fills.items():
        kept = target.usual_lines | {slots.main_line(analysis)}
        words = document.sentences[number].words
        words[index] = slots.merge(words[index], slots.only(analysis, kept))
        report.filled, report.unsure = report.filled + 1, report.unsure + words[index].unsure
    new = NewFile.of([replace(text, original=None) for text in document.texts], destination, report.format)
    report.losses = new.losses(document)
    if not request.dry_run:
        new.save(overwrite=True, made_from=target.source.path)
        copies.give_receipt(target.source.path, destination)
        report.written = destination
