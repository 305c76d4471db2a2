"""Beginning a sitting."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from igtassist.collector import paused_collector
from igtassist.converters.document import Fillable, Reviewable
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.errors import FileError, IgtError, NoFilesError, NothingToLearnError
from igtassist.igt.model import words_of
from igtassist.messages import remedies
from igtassist.models.conventions import usual_lines
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus
from igtassist.project.corpus import Source
from igtassist.project.index import Index
from igtassist.project.indexing import index_of, titles_of
from igtassist.project.journal import Command
from igtassist.project.marks import ProjectMarks
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows.latest import is_waiting
from igtassist.workflows.recordings import clip_of, recording, recording_of
from igtassist.workflows.review.board import Row, row_in
from igtassist.workflows.review.offers import Origin
from igtassist.workflows.review.reviewed_backup import ResumedBackup, ReviewedBackup
from igtassist.workflows.review.reviewed_file import ReviewedFile
from igtassist.workflows.review.sitting import WORDS_WORTH_WAITING_FOR, Improvement, Sitting
from igtassist.workflows.review.under_review import UnderReview
from igtassist.workflows.targets import able_subcorpora, fillable, foreign
from igtassist.workflows.train import Subcorpus, gather

_MOST_WORDS_IMPROVED = 300_000


@paused_collector()
def open_sitting(
    project: Project, command: Command, progress: Progress = silent, output: Path | None = None
) -> tuple[Sitting, Outcome]:
    """Raises `NothingToLearnError` while nothing is glossed and the user has not said which lines to keep.

    `output` is the new backup, if a FLEx backup is reviewed.
    """
    outcome = Outcome()
    sources, subcorpora = gather(corpus.find(project.paths, outcome, to_fill=True), project, outcome, progress)
    project.selection.check([source.document for source in sources])
    backups = _backups(sources, output, outcome)
    documents: dict[Source, Reviewable] = {source: backup.document for source, backup in backups.items()}
    others = [source for source in sources if not (source.input.named and isinstance(source.document, ProjectDocument))]
    documents |= fillable(others, outcome)
    if not documents:
        notes = outcome.warnings or outcome.skipped
        raise (FileError.of(notes[0]) if notes else NoFilesError())
    glossers: dict[Source, dict[int, Glosser]] = {source: {} for source in documents}  # by sentence
    indexes: dict[int, Index] = {}
    improvements: list[Improvement] = []
    # The files under review come first, in lists and where a text is there twice.
    ranks = {source: rank for rank, source in enumerate(documents)}
    titles = titles_of(list(dict.fromkeys(source for subcorpus in subcorpora for source in subcorpus.sources)))
    for subcorpus in _reviewable(subcorpora, list(documents), project):
        glosser, improvement = _glosser(subcorpus, documents, project, progress)
        improvements += [improvement] if improvement else []
        for voice in subcorpus.voices:
            if voice.source in documents:
                glossers[voice.source] |= dict.fromkeys(voice.numbers, glosser)
        progress("Indexing", 0, 1)
        in_order = sorted(subcorpus.voices, key=lambda voice: ranks.get(voice.source, len(ranks)))
        indexes[id(glosser)] = index_of(in_order, titles, glosser.orthography)
    rows: list[Row] = []
    origins: list[Origin] = []
    for source, document in documents.items():
        selected = project.selection.numbers(document)
        served = {number: glosser for number, glosser in glossers[source].items() if number in selected}
        lines = _lines_of(document, served.values())
        if isinstance(document, Fillable):
            file: UnderReview = ReviewedFile(source, document, lines, command)
        else:
            file = ReviewedBackup(source, backups[source], lines, command)
        before = len(rows)
        for row, origin in _rows_of(file, served, before):
            rows.append(row)
            origins.append(origin)
        if len(rows) == before and selected:
            outcome.skipped.append(foreign(source.path))
    sitting = Sitting(rows, origins, indexes, improvements, progress)
    sitting.marks = ProjectMarks(project.paths, dict(project.marks))
    return sitting, outcome


def _backups(sources: Sequence[Source], output: Path | None, outcome: Outcome) -> dict[Source, ResumedBackup]:
    """The FLEx backups that are to be reviewed. One that only lies in a folder is learned from."""
    named = [source for source in sources if source.input.named and isinstance(source.document, ProjectDocument)]
    if output and len(named) != 1 and not outcome.failed:
        raise IgtError("Only the review of one FLEx backup makes a new file.", remedies.LEAVE_OUTPUT_OUT)
    found = {}
    for source in named:
        with outcome.attempt(source.path):
            found[source] = ResumedBackup(source, output, outcome)
    return found


def _reviewable(subcorpora: list[Subcorpus], targets: list[Source], project: Project) -> list[Subcorpus]:
    """Once the user has said which lines to keep, a language needs no glosses to begin with."""
    own = [subcorpus for subcorpus in subcorpora if any(voice.source in targets for voice in subcorpus.voices)]
    if any(subcorpus.kept_lines for subcorpus in own):
        return [subcorpus for subcorpus in own if subcorpus.kept_lines or subcorpus.can_learn]
    if not any(subcorpus.has_glosses for subcorpus in subcorpora):
        raise NothingToLearnError  # a dictionary does not say which lines to keep
    return able_subcorpora(subcorpora, targets, project)


def _glosser(
    subcorpus: Subcorpus, targets: Collection[Source], project: Project, progress: Progress
) -> tuple[Glosser, Improvement | None]:
    """A model that can suggest and, if making it better would keep the user waiting, the work that does so later."""
    own = [sentence for voice in subcorpus.voices if voice.source in targets for sentence in voice.sentences]
    waiting = list(filter(is_waiting, own))
    if subcorpus.kept_lines and not subcorpus.has_glosses:
        return subcorpus.blank_glosser(waiting), None
    training = None if subcorpus.model else subcorpus.training(project, waiting, progress)
    glosser = training.glosser if training else subcorpus.model
    assert glosser
    # So many glosses leave little to be gained, and a laptop has no room for a second model of them.
    is_improved = glosser.glossed_words <= _MOST_WORDS_IMPROVED
    # The review changes its model with each decision, so the slow work is done on a copy. For the cache, one that is
    # still to be adapted must hold no more than it was trained on.
    unadapted = glosser.copy() if is_improved and training and not training.is_finished else None
    subcorpus.bring_up_to_date(glosser, waiting)
    # Each decision takes its sentence out of the model and puts it back, so all of them must be in it.
    trained_on = set(map(id, subcorpus.glossed_sentences())) if training else set()
    glosser.learn([sentence for sentence in own if id(sentence) not in trained_on], only_new=True)
    if not is_improved:
        return glosser, None
    twin = unadapted or glosser.copy()
    unglossed = subcorpus.unglossed_sentences(waiting)

    def improve(progress: Progress) -> bool:
        if training:
            training.finish(progress, twin)
        twin.study(unglossed, progress)
        return glosser.catch_up(twin)

    if glosser.glossed_words + sum(len(sentence.words) for sentence in unglossed) > WORDS_WORTH_WAITING_FOR:
        return glosser, improve
    improve(progress)
    return glosser, None


def _lines_of(document: Reviewable, glossers: Collection[Glosser]) -> set[str]:
    """The lines that a file keeps: those of its glossed words or else its corpus's, and those that the user chose."""
    lines = usual_lines([word for word in words_of(document.texts) if word.glossed])
    if not lines and glossers:
        lines = next(iter(glossers)).conventions.usual_lines()
    return lines | set(document.options.kept_lines)


def _rows_of(file: UnderReview, glossers: Mapping[int, Glosser], first_row: int) -> Iterator[tuple[Row, Origin]]:
    """A row for each of a file's sentences that has words and a model."""
    document, find = file.original, cache(partial(recording, file.path))
    wanted = (
        (number, text)
        for number, text, sentence in document.numbered()
        if number in glossers and any(word.is_word for word in sentence.words)
    )
    first_rows: dict[int, int] = {}  # of each text
    for row_number, (number, text) in enumerate(wanted, first_row):
        row = row_in(document, number, glossers[number])
        sound = recording_of(text, clip_of(document, number), find)
        yield row, Origin(file, number, first_rows.setdefault(id(text), row_number), sound)
