"""Which texts and speakers a command works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from igtassist.converters.document import Document
from igtassist.errors import IgtError
from igtassist.igt.spelling import fold
from igtassist.messages import remedies


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Any name matches where there are no patterns."""
    return not patterns or any(fold(name) == fold(p) or fnmatchcase(fold(name), fold(p)) for p in patterns)


@dataclass(frozen=True)
class Selection:
    """Wildcard patterns for the titles of texts and the names of speakers. None given means all."""

    texts: Sequence[str] = ()
    speakers: Sequence[str] = ()

    def numbers(self, document: Document) -> set[int]:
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
            raise IgtError(
                f"No sentence matches the choice of texts and speakers. {'. '.join(there)}.", remedies.CORRECT_SELECTION
            )
