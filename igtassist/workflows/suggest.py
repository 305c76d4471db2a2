"""`suggest`: learn from what is glossed, and fill in the rest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.document import Fillable, Place, Verdict
from igtassist.errors import FileError, NoFilesError
from igtassist.models.examples import wants_morphemes
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus
from igtassist.project.corpus import Note, Outcome, Paths, Source
from igtassist.project.languages import Voice, voices_of
from igtassist.workflows import writeback
from igtassist.workflows.for_flex import update_notes
from igtassist.workflows.targets import FOREIGN, Selection, able_projects, fillable
from igtassist.workflows.train import Learning, Project, gather


@dataclass(frozen=True)
class Filling:
    """Which words to fill, and where to write."""

    output: str | Path | None = None
    dry_run: bool = False
    refresh: bool = False
    replace_guesses: bool = False
    min_confidence: float = 0.0
    selection: Selection = field(default_factory=Selection)


@dataclass
class FileReport:
    path: Path
    format: str
    filled: int = 0
    unsure: int = 0  # of those filled
    waiting: int = 0  # earlier suggestions that nobody has reviewed
    guesses: int = 0  # other programs', left as they are
    left: Counter[str] = field(default_factory=Counter)  # words not filled, by the reason
    written: Path | None = None
    backup: Path | None = None
    notes: Path | None = None  # the notes-only file for FLEx


class Learned(NamedTuple):
    words: int
    gloss_language: str
    files: list[Path]  # that were glossed with it


@dataclass
class SuggestReport(Outcome):
    files: list[FileReport] = field(default_factory=list)
    learned: list[Learned] = field(default_factory=list)  # one for each language

    @property
    def filled(self) -> int:
        return sum(file.filled for file in self.files)


@dataclass
class _Target:
    source: Source
    original: Fillable
    document: Fillable  # without the suggestions that --refresh replaces
    selected: set[int]
    report: FileReport
    plan: writeback.Plan = field(default_factory=writeback.Plan)
    served: set[int] = field(default_factory=set)  # sentences that a model has looked at


def suggest_files(paths: Paths, learning: Learning, filling: Filling, progress: Progress = silent) -> SuggestReport:
    report = SuggestReport()
    output = Path(filling.output) if filling.output else None
    inputs = corpus.find(paths, report, outside=output)
    sources, projects = gather(inputs, learning, report, progress)
    if not sources and not report.failed:
        raise NoFilesError
    filling.selection.check([source.document for source in sources])
    destinations = _destinations(sources, inputs, output, learning)
    targets: dict[Source, _Target] = {}
    for source, document in fillable(sources, report):
        with report.attempt(source.input):
            targets[source] = _prepare(source, document, filling)
    for project in able_projects(projects, list(targets), learning):
        _plan(project, targets, learning, filling, report, progress)
    for done, (source, target) in enumerate(targets.items()):
        progress("Writing", done, len(targets))
        _note_unserved(target, learning, report)
        with report.attempt(source.input):
            if target.served:
                _write(target, destinations[source], filling)
                report.files.append(target.report)
    return report


def _destinations(
    sources: Sequence[Source], inputs: Sequence[corpus.Input], output: Path | None, learning: Learning
) -> dict[Source, Path]:
    if output is None:
        return {source: source.path for source in sources}
    single = len(inputs) == 1 and inputs[0].named and not output.is_dir()
    if not single and output.is_file():
        raise FileError(output, "with several inputs, -o must name a folder.")
    found = {source: output if single else output / source.input.relative for source in sources}
    others = (*inputs, *corpus.find(learning.train, Outcome(), outside=output))
    taken = {path.resolve(): path for path in (*(item.path for item in others), *corpus.as_paths(learning.lexicon))}
    for source, path in found.items():
        if taken.setdefault(path.resolve(), source.path).resolve() != source.path.resolve():
            raise FileError(path, f"the copy of {source.path} would replace another input or copy. Choose another -o.")
    return found


def _prepare(source: Source, document: Fillable, filling: Filling) -> _Target:
    selected, cleared = filling.selection.numbers(document), document
    if filling.refresh:
        ours = (place for place in document.entries if place.sentence in selected and document.word(place).suggested)
        cleared = writeback.settle(document, dict.fromkeys(ours, Verdict.REMOVE))
    return _Target(source, document, cleared, selected, FileReport(source.path, document.format))


def _plan(
    project: Project,
    targets: dict[Source, _Target],
    learning: Learning,
    filling: Filling,
    report: SuggestReport,
    progress: Progress,
) -> None:
    todo: list[tuple[_Target, int]] = []
    for voice in project.voices:
        if target := targets.get(voice.source):
            target.served.update(voice.numbers)
            todo += [(target, number) for number in voice.numbers if number in target.selected]
    todo.sort(key=lambda pair: (str(pair[0].source.path), pair[1]))
    sentences = [target.document.sentences[number] for target, number in todo]
    segmented = project.model.segmented if project.model else wants_morphemes(project.glossed_sentences())
    wanted: dict[int, list[int]] = {}
    for row, ((target, _), sentence) in enumerate(zip(todo, sentences, strict=True)):
        for index, word in enumerate(sentence.words):
            target.report.waiting += word.suggested
            why_not = writeback.obstacle(sentence, word, segmented=segmented)
            guessed = writeback.is_guessed(word, segmented=segmented)
            if why_not:
                target.report.left[why_not] += 1
            elif why_not is not None:
                target.report.guesses += guessed and not (filling.replace_guesses and target.document.replaces_guesses)
                if not guessed or target.document.replaces_guesses:
                    wanted.setdefault(row, []).append(index)
    if not wanted:
        return
    asked = [sentences[row] for row in wanted]
    glosser = project.glosser(learning.settings, asked, progress)
    served = list(dict.fromkeys(todo[row][0].source.path for row in wanted))
    report.learned.append(Learned(glosser.glossed_words, project.gloss_language, served))
    for (row, indexes), ranked in zip(wanted.items(), glosser.suggest(asked, progress, most=1), strict=True):
        target, number = todo[row]
        for index in indexes:
            word = sentences[row].words[index]
            guessed = writeback.is_guessed(word, segmented=segmented)
            if ranked[index] and ranked[index][0].confidence >= filling.min_confidence:
                target.plan.add(
                    Place(number, index),
                    word,
                    ranked[index][0],
                    guessed=guessed,
                    replace_guesses=filling.replace_guesses,
                )
            elif not guessed:
                target.report.left["below --min-confidence" if ranked[index] else "with no analysis to offer"] += 1


def _note_unserved(target: _Target, learning: Learning, report: SuggestReport) -> None:
    def unserved(voice: Voice) -> bool:
        return (
            not target.served.intersection(voice.numbers)
            and bool(target.selected.intersection(voice.numbers))
            and bool(voice.forms)
        )

    if not target.served:
        if all(note.path != target.source.path for note in report.skipped):
            report.skipped.append(Note(target.source.path, FOREIGN))
        return
    for voice in filter(unserved, voices_of(target.source, learning.language)):
        who = f"speaker {voice.speaker}" if voice.speaker else f"the text in {voice.tag!r}"
        target.report.left[f"in another language ({who})"] += len(voice.forms)


def _write(target: _Target, destination: Path, filling: Filling) -> None:
    report, fills = target.report, target.document.fit(target.plan.fills)
    if unfit := len(target.plan.fills) - len(fills):
        report.left["that the file's layout or encoding has no room for"] += unfit
    changed = writeback.fill(target.document, fills, target.plan.asides)
    report.filled, report.unsure = len(fills), sum(changed.word(place).unsure for place in fills)
    if filling.dry_run:
        return
    with files.explained(destination, "written"):
        in_place = destination.resolve() == target.source.path.resolve()
        old = target.original.data if in_place else destination.read_bytes() if destination.exists() else None
    if old is None:
        files.write_together({destination: changed.data})
    elif old != changed.data:
        report.backup = files.change(destination, old, changed.data)
    report.written = destination if old != changed.data or not in_place else None
    report.notes = update_notes(destination, changed)
