"""`merge` from its files to its report."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import limits
from igtassist.collector import paused_collector
from igtassist.converters.eaf.document import EafDocument
from igtassist.errors import FileError
from igtassist.igt.model import Line
from igtassist.messages import remedies
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus
from igtassist.project.corpus import Input, Source
from igtassist.project.journal import Action, Command
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.project.selection import Selection
from igtassist.workflows import copies, saving
from igtassist.workflows.merge import languages, precedents
from igtassist.workflows.merge.arrivals import Arrivals
from igtassist.workflows.merge.bringing import Bringing
from igtassist.workflows.merge.choosing import Version, chosen_version
from igtassist.workflows.merge.cleaning import clean
from igtassist.workflows.merge.report import MergeReport, Unmatched, Where
from igtassist.workflows.merge.utterances import spoken
from igtassist.workflows.targets import fillable
from igtassist.workflows.train import share_habits, unmask_guesses

_SUFFIX = ".eaf"


@dataclass(frozen=True)
class MergeRequest:
    """What one merge is to do besides what the project's settings say."""

    output: Path | None = None
    overwrite: bool = False  # a copy that someone may have worked in
    dry_run: bool = False
    replace: bool = False  # a person's analyses in the original, where the glossed text has others
    all_lines: bool = False  # also those for which the corpus has no tiers
    titles: Sequence[str] = ()  # patterns for the glossed text, if the file has several
    command: Command = field(default_factory=lambda: Command.start(Action.MERGE))


@paused_collector()
def merge_into(project: Project, glossed: Path, request: MergeRequest, progress: Progress = silent) -> MergeReport:
    """Bring the analyses of a glossed file into the project's one ELAN file. What goes wrong is in `failed`."""
    report = MergeReport(path=project.paths[0], glossed=glossed)
    with report.cancellable(), report.attempt(report.path):
        _merge(project, request, report, progress)
    return report


def _merge(project: Project, request: MergeRequest, report: MergeReport, progress: Progress) -> None:
    progress("Reading", 0, 2)
    source = _original(project, report)
    destination = _destination(source.path, report.glossed, request.output)
    progress("Reading", 1, 2)
    glossed = _glossed(source, project, request, report)
    source = _with_habits(source, glossed, project, report)
    document = source.document
    assert isinstance(document, EafDocument)
    if destination and not request.overwrite:
        copies.check_replaceable(destination, source.path, document)
    progress("Matching", 0, 1)
    version = _version(source, glossed, request, report)
    clean(version.text)
    foreign = languages.move_foreign_glosses(version.text, document.gloss_language) & precedents.lines_of(version.text)
    # An empty tier for word glosses must not cost the morphemes, if the words have glosses of their own for it.
    if request.all_lines or {Line.GLOSS, Line.WORD_GLOSS} <= precedents.lines_of(version.text):
        document.options = replace(document.options, kept_lines=(*document.options.kept_lines, Line.MORPH))
    arrivals = Arrivals(version)
    _note_sentences(document, arrivals, report)
    lines = None if request.all_lines else precedents.lines_for(document, version.text) | foreign
    draft = Bringing(document, arrivals, lines, report).draft(replaces=request.replace)
    old_tiers = {name for names in document.roles.values() for name in names}
    report.new_tiers = [name for names in draft.new.roles.values() for name in names if name not in old_tiers]
    if request.dry_run:
        return
    progress("Writing", 0, 1)
    if destination:
        saved = copies.save_copy(destination, source.path, draft.new, request.command)
    else:
        saved = saving.save(source, draft, request.command)
    report.written, report.backup = saved.written, saved.backup


def _loaded(inputs: Sequence[Input], project: Project, outcome: Outcome) -> list[Source]:
    """The first of them is needed. The others only inform it, so what is wrong with those stops nothing."""
    own = Outcome()
    sources = corpus.load(inputs, project.reading_of, own)
    if failure := next((problem for problem in own.failed if problem.path == inputs[0].path), None):
        raise FileError.of(failure)
    outcome.notes += [note for note in (*own.notes, *own.failed) if note not in outcome.notes]
    return sources


def _check_is_file(path: Path) -> None:
    if not os.path.lexists(path):
        raise FileError(path, "there is no such file.", "Check the name.")
    if path.is_dir():
        raise FileError(path, "it is a folder.", "Merge one file at a time.")


def _original(project: Project, report: MergeReport) -> Source:
    if len(project.paths) > 1:
        raise FileError(project.paths[1], "a text goes back into only one file.", "Merge one file at a time.")
    if missing := project.missing():
        raise FileError.of(missing[0])
    _check_is_file(report.path)
    own = Outcome()
    if not (inputs := corpus.find(report.path, own)):
        raise FileError.of((own.failed + own.skipped)[0])
    report.notes += own.notes
    [source] = _loaded(inputs, project, report)
    if not isinstance(source.document, EafDocument):
        raise FileError(source.path, "it is not an ELAN file, and only those are merged into.", remedies.NAME_ORIGINAL)
    if not fillable([source], own):
        raise FileError.of(own.failed[-1])
    for number, sentence in enumerate(source.document.sentences):
        if len(sentence.words) > limits.SENTENCE_WORDS:
            detail = f"{Where.of(number, sentence)} is past the limit of {limits.SENTENCE_WORDS:,} words."
            raise FileError(source.path, detail, "Divide that annotation in ELAN.")
    return source


def _destination(original: Path, glossed: Path, output: Path | None) -> Path | None:
    """The copy that is to be written, or None if the original itself is."""
    if output is None:
        return None
    copy = output / original.name if output.is_dir() else output
    if copy.resolve() in (original.resolve(), glossed.resolve()):
        raise FileError(copy, "the copy would replace one of the two files that are merged.", remedies.CHOOSE_OUTPUT)
    if copy.suffix.lower() not in (_SUFFIX, original.suffix.lower()):
        raise FileError(copy, f"the copy is an ELAN file, so its name must end in {_SUFFIX}.", remedies.CHOOSE_OUTPUT)
    return copy


def _glossed(original: Source, project: Project, request: MergeRequest, report: MergeReport) -> Source:
    """It is read whatever it is called: the file that was made for FLEx to import may have come back as it was."""
    path = report.glossed
    _check_is_file(path)
    if path.resolve() == original.path.resolve():
        raise FileError(path, "it would be merged into itself.", remedies.NAME_ORIGINAL)
    [source] = _loaded([Input(path, Path(path.name), named=True)], project, report)
    corpus.check_tiers([original.document, source.document])
    if doubt := source.document.doubt:
        raise FileError.of(doubt.at(path))
    Selection(request.titles).check([source.document])
    return source


def _with_habits(source: Source, glossed: Source, project: Project, report: MergeReport) -> Source:
    """The original, as it is read beside the files that show its corpus's tiers and FLEx's guesses."""
    others = project.training_inputs([source.input, glossed.input], report)
    if not source.document.gloss_counts.total() and not any(item.path.suffix.lower() == _SUFFIX for item in others):
        neighbour = precedents.glossed_neighbour(source.path, source.document, project)
        others += [Input(neighbour, Path(neighbour.name), named=True)] if neighbour else []
    source, *models = _loaded([source.input, *others], project, report) if others else [source]
    unmask_guesses([glossed, *(model for model in models if model.document.knows_choices)], report)
    languages.read_alike(source, glossed)
    share_habits([source, *(model for model in models if isinstance(model.document, EafDocument))])
    assert isinstance(source.document, EafDocument)
    if waiting := source.document.waiting_for_morphs():
        source.reread(replace(source.document.options, pinned=dict.fromkeys(waiting, Line.MORPH.value)))
    return source


def _version(source: Source, glossed: Source, request: MergeRequest, report: MergeReport) -> Version:
    numbers = Selection(request.titles).numbers(glossed.document)
    version, others = chosen_version(source.document, glossed.document, numbers)
    if not version:
        what = "its text does not have" if len(glossed.document.texts) == 1 else "none of its texts has"
        raise FileError(glossed.path, f"{what} the sentences of {source.path.name}.", remedies.NAME_ITS_TEXT)
    report.title = version.text.title
    report.other_versions = [other.text.title for other in others]
    return version


def _note_sentences(document: EafDocument, arrivals: Arrivals, report: MergeReport) -> None:
    report.matched = len(arrivals.links)
    report.recut, report.new = list(arrivals.recut()), list(arrivals.new())
    for number, sentence in enumerate(document.sentences):
        if number not in arrivals.links and spoken(sentence.words):
            report.missing.append(Unmatched(Where.of(number, sentence), sentence.text))
