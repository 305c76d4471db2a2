"""What a merge has come to."""

from dataclasses import dataclass, field
from pathlib import Path

from igtassist.igt.model import Sentence
from igtassist.project.outcome import Outcome

ONLY_BY_REPLACING = "it would take the place of other words, or of your analyses of them."


@dataclass(frozen=True)
class Where:
    """A sentence, as a linguist finds it."""

    number: int  # in its text, from 1
    id: str
    speaker: str
    start: int | None  # milliseconds

    @classmethod
    def of(cls, index: int, sentence: Sentence) -> "Where":
        return cls(index + 1, sentence.id, sentence.speaker, sentence.start)

    def __str__(self) -> str:
        about = [self.id if self.id != str(self.number) else "", self.speaker]
        if self.start is not None:
            minutes, seconds = divmod(self.start / 1000, 60)
            about.append(f"{minutes:.0f}:{seconds:06.3f}")
        details = ", ".join(filter(None, about))
        return f"sentence {self.number} ({details})" if details else f"sentence {self.number}"


@dataclass(frozen=True)
class WordChange:
    """Words that the glossed text has otherwise. Either side may be empty."""

    where: Where
    original: str
    glossed: str


@dataclass(frozen=True)
class Recut:
    """An original sentence that has been split in the glossed text, or joined with another."""

    where: Where
    text: str
    glossed: tuple[int, ...]  # the numbers of the glossed sentences that have its words


@dataclass(frozen=True)
class Disagreement:
    """A word that a person has analysed in one way in the original, and in another in the glossed text."""

    where: Where
    word: str
    original: str
    glossed: str


@dataclass(frozen=True)
class LeftOut:
    """An analysis whose sentence was found, and that could not be brought."""

    where: Where
    word: str
    analysis: str
    reason: str


@dataclass(frozen=True)
class Unmatched:
    """A sentence, or a part of one, that the other file does not have."""

    where: Where
    text: str
    analyses: int = 0


@dataclass
class MergeReport(Outcome):
    path: Path = Path()  # the original
    glossed: Path = Path()
    title: str = ""  # of the text that was taken
    other_versions: list[str] = field(default_factory=list)  # the titles of further texts that match
    matched: int = 0  # sentences of the original
    brought: int = 0  # analyses
    unconfirmed: int = 0  # of those, the guesses and suggestions
    present: int = 0  # analyses that the original has already
    reworded: int = 0  # places where the word tier has got the glossed text's words
    new_tiers: list[str] = field(default_factory=list)
    lines_left_out: list[str] = field(default_factory=list)  # since the corpus has no tiers for them
    differences: list[WordChange] = field(default_factory=list)
    recut: list[Recut] = field(default_factory=list)
    kept: list[Disagreement] = field(default_factory=list)  # the original's analysis stays
    replaced: list[Disagreement] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    new: list[Unmatched] = field(default_factory=list)  # in the glossed text
    missing: list[Unmatched] = field(default_factory=list)  # from the glossed text
    written: Path | None = None
    backup: Path | None = None
