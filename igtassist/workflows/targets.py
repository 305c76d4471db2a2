"""Which files and sentences a command may work on."""

from collections.abc import Sequence
from pathlib import Path

from igtassist.converters.document import Fillable
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.registry import FORMATS, by_file_name
from igtassist.errors import FileError, IgtError, NothingToLearnError, NoTranscriptionError
from igtassist.messages import remedies
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.project import corpus
from igtassist.project.corpus import Source
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows.train import Subcorpus


def foreign(path: Path) -> Problem:
    detail = "its language is not that of any glossed text or model given."
    return Problem(path, detail, remedies.FIND_ITS_LANGUAGE, ProblemKind.LANGUAGE)


def new_format(source: Source, destination: Path) -> str:
    """The format of a copy with suggestions, or "" if the file itself can take them."""
    document, named = source.document, by_file_name(destination.name)
    if destination.resolve() == source.path.resolve() or not document.sentences:
        return ""
    if not isinstance(document, Fillable):
        return named.name if named and (source.input.named or not isinstance(document, ProjectDocument)) else ""
    is_own = not named or destination.suffix.lower() in (source.path.suffix.lower(), *FORMATS[document.format].suffixes)
    return named.name if named and not is_own else document.format if document.unfillable else ""


def fillable(sources: Sequence[Source], outcome: Outcome) -> list[tuple[Source, Fillable]]:
    """The sources that can safely be written to. The others are noted."""
    found = []
    for source in sources:
        document = source.document
        if not isinstance(document, Fillable):
            note = Problem(
                source.path,
                "it is learned from, but never written to.",
                document.how_to_fill,
                ProblemKind.READ_ONLY_FORMAT,
            )
            (outcome.failed if len(sources) == 1 else outcome.skipped).append(note)
        elif document.doubt:
            outcome.failed.append(document.doubt.at(source.path))
        elif document.unfillable or not document.sentences:
            note = (document.unfillable or NoTranscriptionError().message).at(source.path)
            (outcome.failed if source.input.named else outcome.skipped).append(note)
        else:
            found.append((source, document))
    return found


def one_fillable(path: Path, project: Project) -> tuple[Source, Fillable]:
    """A single file that is to be corrected."""
    if path.is_dir():
        raise FileError(path, "it is a folder.", "Read and correct one file at a time.")
    outcome = Outcome()
    if not (found := fillable(corpus.read_all(path, project.reading_of), outcome)):
        raise FileError.of((outcome.failed + outcome.skipped)[0])
    return found[0]


def able_subcorpora(subcorpora: Sequence[Subcorpus], targets: Sequence[Source], project: Project) -> list[Subcorpus]:
    """The subcorpora that can gloss some of these files. If none can, says why."""
    able = [p for p in subcorpora if p.can_learn and any(voice.source in targets for voice in p.voices)]
    if targets and not able:
        if project.model or any(subcorpus.can_learn for subcorpus in subcorpora):
            problem = foreign(targets[0].path)
            raise IgtError(f"Nothing to learn from: {problem.path}: {problem.detail}", problem.remedy)
        raise NothingToLearnError
    return able
