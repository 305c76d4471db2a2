"""What of a corpus is to go into a new file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from igtassist.choices import LINES, LINES_WITH_LANGUAGES
from igtassist.errors import IgtError


@dataclass(frozen=True)
class Choice:
    """What is left empty means all or, for the lines of a printed example, the usual ones."""

    sentences: Sequence[str] = ()  # references, ranges and searches
    texts: Sequence[str] = ()  # wildcard patterns, for titles and the names of files
    speakers: Sequence[str] = ()
    lines: Sequence[str] = ()
    reviewed_only: bool = False  # suggestions and other programs' guesses are left out

    @property
    def picks_sentences(self) -> bool:
        return bool(self.sentences or self.texts or self.speakers)

    @property
    def is_all(self) -> bool:
        return not (self.picks_sentences or self.lines or self.reviewed_only)


def lines_named(typed: Iterable[str]) -> tuple[str, ...]:
    """Each of the texts names one line, or several with commas or spaces between them."""
    found = []
    for name in " ".join(typed).replace(",", " ").split():
        kind, colon, tag = name.partition(":")
        kind = kind.lower().replace("_", "-")
        if kind not in (LINES_WITH_LANGUAGES if colon else LINES):
            known = (
                f"The lines are: {', '.join(LINES)}. A gloss or a translation may name its language, as in gloss:es."
            )
            raise IgtError(f"There is no line called {name!r}. {known}")
        found.append(f"{kind}:{tag}" if tag else kind)
    return tuple(dict.fromkeys(found))
