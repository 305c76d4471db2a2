"""The corpus's own tiers: which lines the original is to get, and which file shows what their tiers are called."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from igtassist.converters.document import Document
from igtassist.converters.opening import read_document
from igtassist.converters.roles.names import Role, without_speaker
from igtassist.converters.xml_text import escape
from igtassist.errors import IgtError
from igtassist.igt.model import Line, Text, words_of
from igtassist.models.conventions import usual_lines
from igtassist.project.project import Project

_TRIED = 5  # neighbours that are read, of those that may have the same layout
_OF_FLEX = {Line.TYPE, Line.HOMOGRAPH}  # lines that mean little without FLEx's lexicon


def glossed_neighbour(path: Path, original: Document, project: Project) -> Path | None:
    """A glossed ELAN file beside the original whose transcription tier has the same name."""
    names = _transcription_names(original)
    for tried, neighbour in enumerate(_holding(path, names)):
        if tried == _TRIED:
            break
        with suppress(IgtError, OSError):
            document = read_document(neighbour, project.reading_of(neighbour))
            if document.templates and document.gloss_counts.total() and names & _transcription_names(document):
                return neighbour
    return None


def _transcription_names(document: Document) -> set[str]:
    tiers = document.roles.get(Role.TEXT) or document.roles.get(Role.WORD, [])
    speakers = {sentence.speaker for sentence in document.sentences}
    return {min((without_speaker(name, speaker) for speaker in speakers), key=len) for name in tiers}


def _holding(path: Path, names: Collection[str]) -> Iterator[Path]:
    """The ELAN files beside one that have any of some names in them. The largest come first, as likeliest glossed."""
    sizes = {}
    with suppress(OSError):
        for other in path.parent.iterdir():
            if other.suffix.lower() == ".eaf" and other.name[0] != "." and other.is_file() and other.name != path.name:
                sizes[other] = other.stat().st_size
    for other in sorted(sizes, key=lambda other: (-sizes[other], other.name)):
        with suppress(OSError):
            data = other.read_bytes()
            if any(escape(name).encode() in data for name in names):
                yield other


def lines_for(original: Document, glossed: Text) -> set[str]:
    """The lines that get a tier where the original lacks one: the corpus's or, if it shows none, the glossed text's."""
    known = {**original.options.templates, **original.templates}
    lines = {line for kind, line in known if kind == original.format} | {*original.options.kept_lines}
    if {Line.GLOSS, Line.WORD_GLOSS} & {*lines, *original.roles}:
        return lines
    return lines | (lines_of(glossed) - _OF_FLEX)


def lines_of(text: Text) -> set[str]:
    return usual_lines([word for word in words_of([text]) if word.statuses])
