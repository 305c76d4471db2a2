"""A problem's kind, its facts and its remedy."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from igtassist.messages.remedies import Button, Remedy


class ProblemKind(StrEnum):
    FILE = "file"  # it cannot be read or written
    FORMAT = "format"  # its content cannot be understood
    NOT_A_TEXT = "not-a-text"  # it might have been one
    OTHER_KIND = "other-kind"  # a recording, a picture or the like
    DICTIONARY = "dictionary"
    COPY = "copy"  # what it holds is read from another file
    READ_ONLY_FORMAT = "only-read"  # igtassist never changes a file of its format
    LANGUAGE = "language"
    CHANGED = "changed"  # by another program, meanwhile
    NOT_KEPT = "not-kept"  # replacing it would lose its owner, its rights or a link
    RESTORED = "restored"  # the journal has put decisions back
    HALF_DONE = "half-done"  # some files have a change that was meant for all or none
    CONFLICT = "conflict"  # the journal has decisions on words that have changed since
    FAULT = "fault"  # of igtassist


_HARMLESS = (ProblemKind.OTHER_KIND, ProblemKind.DICTIONARY, ProblemKind.COPY, ProblemKind.READ_ONLY_FORMAT)


@dataclass(frozen=True)
class Message:
    """Something that the user should know. As a string, it is worded for the terminal."""

    detail: str
    remedy: Remedy | str = ""  # a string reads the same in the terminal and in the app
    kind: ProblemKind = ProblemKind.FILE
    place: str = ""  # in a file

    @property
    def facts(self) -> str:
        return f"{self.place}: {self.detail}" if self.place else self.detail

    @property
    def for_app(self) -> str:
        """As the app words it, without its buttons."""
        return f"{self.facts} {self.remedy if isinstance(self.remedy, str) else self.remedy.app}".strip()

    @property
    def buttons(self) -> tuple[Button, ...]:
        return () if isinstance(self.remedy, str) else self.remedy.buttons

    def at(self, path: Path) -> "Problem":
        return Problem(path, self.detail, self.remedy, self.kind, self.place)

    def __str__(self) -> str:
        return f"{self.facts} {self.remedy}".strip()


@dataclass(frozen=True)
class Problem:
    """A message about one file: why it was skipped or failed, or what to know of it."""

    path: Path
    detail: str
    remedy: Remedy | str = ""
    kind: ProblemKind = ProblemKind.FILE
    place: str = ""

    @property
    def message(self) -> Message:
        return Message(self.detail, self.remedy, self.kind, self.place)

    @property
    def is_harmless(self) -> bool:
        """Whether skipping the file loses nothing."""
        return self.kind in _HARMLESS

    @property
    def reason(self) -> str:
        return str(self.message)

    @property
    def for_app(self) -> str:
        return f"{self.path}: {self.message.for_app}"

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"
