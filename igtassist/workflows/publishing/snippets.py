"""Some sentences as examples for the clipboard."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from igtassist.converters.printing import clipboard, latex
from igtassist.converters.printing.examples import section_of
from igtassist.converters.printing.publication import Publication
from igtassist.errors import IgtError
from igtassist.igt.labels import Labels
from igtassist.igt.model import Text
from igtassist.limits import COPIED_SENTENCES
from igtassist.project import explanations
from igtassist.project.index import IndexedSentence
from igtassist.project.indexing import cited_title
from igtassist.workflows.publishing.choice import Choice
from igtassist.workflows.publishing.trimming import reviewed_part

_LATEX = {"latex": latex.gb4e_example, "expex": latex.expex_example}


class Snippet(NamedTuple):
    examples: int
    content: dict[str, str]  # by media type


def copied(found: Iterable[tuple[IndexedSentence, Labels]], to: str, choice: Choice) -> Snippet:
    """A sentence that is found twice is copied once. `to` is docx, latex or expex."""
    sentences = list({entry.address: (entry, labels) for entry, labels in found}.values())
    if len(sentences) > COPIED_SENTENCES:
        detail = f"These are {len(sentences):,} sentences, and at most {COPIED_SENTENCES} can be copied at a time."
        raise IgtError(detail, "Narrow the search, or write a document with Publish on the project screen.")
    publication = _publication(sentences, choice)
    number = len(list(publication.examples))
    if not number:
        raise IgtError("There is nothing to copy on the lines that are ticked.")
    if to in _LATEX:
        return Snippet(number, {"text/plain": latex.snippet(publication, _LATEX[to])})
    return Snippet(number, {"text/html": clipboard.as_html(publication), "text/plain": clipboard.as_text(publication)})


def _publication(sentences: Sequence[tuple[IndexedSentence, Labels]], choice: Choice) -> Publication:
    explained = explanations.of_files(list(dict.fromkeys(entry.address.path for entry, _ in sentences)))
    sections = []
    for entry, labels in sentences:
        text = Text(cited_title(entry.title, entry.address.path), [replace(entry.sentence, id=entry.name)])
        if choice.reviewed_only:
            text = reviewed_part(text)
        sections.append(section_of(text, labels, explained, choice.lines))
    return Publication(sections, explained)
