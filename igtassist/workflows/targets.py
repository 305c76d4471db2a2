"""Which files and sentences a command may work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from igtassist.converters.document import Document, Fillable
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.registry import FORMATS, by_file_name
from igtassist.errors import IgtError, NothingToLearnError, NoTranscriptionError, Problem
from igtassist.igt.spelling import fold
from igtassist.project.corpus import Source
from igtassist.project.outcome import Outcome
from igtassist.workflows.train import Learning, Project


def foreign(path: Path) -> Problem:
    remedy = (
        "Pass glossed files of its language with --train PATH. "
        "If they are one language after all, say so with --language CODE."
    )
    return Problem(path, "its language is not that of any glossed text or model given.", remedy, "language")


@dataclass(frozen=True)
class Selection:
    """Wildcard patterns for the titles of texts and the names of speakers. None given means all."""

    texts: Sequence[str] = ()
    speakers: Sequence[str] = ()

    def numbers(self, document: Document) -> set[int]:
        def matches(name: str, patterns: Sequence[str]) -> bool:
            return not patterns or any(fold(name) == fold(p) or fnmatchcase(fold(name), fold(p)) for p in patterns)

        return {
            n for n, t, s in document.numbered() if matches(t.title, self.texts) and matches(s.speaker, self.speakers)
        }

    def check(self, documents: Sequence[Document]) -> None:
        if documents and (self.texts or self.speakers) and not any(map(self.numbers, documents)):
            titles = dict.fromkeys(text.title for d in documents for text in d.texts if text.title)
            speakers = dict.fromkeys(s.speaker for d in documents for s in d.sentences if s.speaker)
            there = [
                f"{kind}: {', '.join(list(names)[:12]) or 'none named'}"
                for kind, names in (("Texts", titles), ("Speakers", speakers))
            ]
            raise IgtError(f"No sentence matches --text and --speaker. {'. '.join(there)}.")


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
            note = Problem(source.path, "it is learned from, but never written to.", document.how_to_fill)
            (outcome.failed if len(sources) == 1 else outcome.skipped).append(note)
        elif document.doubt:
            outcome.failed.append(Problem(source.path, document.doubt, kind="format"))
        elif document.unfillable or not document.sentences:
            note = (
                Problem(source.path, document.unfillable, kind="format")
                if document.unfillable
                else NoTranscriptionError().at(source.path)
            )
            (outcome.failed if source.input.named else outcome.skipped).append(note)
        else:
            found.append((source, document))
    return found


def able_projects(projects: Sequence[Project], targets: Sequence[Source], learning: Learning) -> list[Project]:
    """The projects that can gloss some of these files. If none can, says why."""
    able = [p for p in projects if p.can_learn and any(voice.source in targets for voice in p.voices)]
    if targets and not able:
        if learning.model or any(project.can_learn for project in projects):
            raise IgtError(f"Nothing to learn from: {foreign(targets[0].path)}")
        raise NothingToLearnError
    return able
