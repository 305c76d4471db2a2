"""The errors that a user can cause, and put right. Each carries a `Message`."""

from pathlib import Path

from igtassist.messages import remedies
from igtassist.messages.problems import Message, Problem, ProblemKind
from igtassist.messages.remedies import Remedy


class IgtError(Exception):
    """A fault in the input or the surroundings. As a string it is one line, written for a linguist."""

    kind = ProblemKind.FILE

    def __init__(self, detail: str, remedy: Remedy | str = "", place: str = "") -> None:
        super().__init__(detail, remedy, place)
        self.message = Message(detail, remedy, self.kind, place)

    @property
    def told(self) -> Message | Problem:
        """All that the user is to be told."""
        return self.message

    def at(self, path: Path) -> Problem:
        return self.message.at(path)

    def __str__(self) -> str:
        return str(self.told)


class FileError(IgtError):
    """A file cannot be read or written."""

    def __init__(
        self, path: Path, detail: str, remedy: Remedy | str = "", kind: ProblemKind = ProblemKind.FILE, place: str = ""
    ) -> None:
        self.kind = kind
        super().__init__(detail, remedy, place)
        self.args = (path, detail, remedy, kind, place)  # with which it is made anew in another process
        self.problem = self.at(path)

    @classmethod
    def of(cls, problem: Problem) -> "FileError":
        return cls(**vars(problem))

    @property
    def told(self) -> Problem:
        return self.problem


class FormatError(IgtError):
    """A document's content cannot be understood. Whoever knows its path turns this into a `Problem`."""

    kind = ProblemKind.FORMAT


class NotATextError(FormatError):
    """A file holds something other than interlinear text. In a folder it is passed over."""

    kind = ProblemKind.NOT_A_TEXT


class OtherKindError(NotATextError):
    """Nothing about a file suggests that it was ever a text."""

    kind = ProblemKind.OTHER_KIND


class DictionaryError(NotATextError):
    kind = ProblemKind.DICTIONARY

    def __init__(self) -> None:
        super().__init__("it is a lexicon, not a text.", remedies.USE_AS_DICTIONARY)


class TextAsDictionaryError(FormatError):
    def __init__(self) -> None:
        super().__init__("it holds sentences, not the entries of a lexicon.", remedies.USE_AS_TEXTS)


class NoTranscriptionError(NotATextError):
    def __init__(self) -> None:
        super().__init__("no transcription was found in it.", remedies.NAME_TEXT_TIER)


class NoFilesError(IgtError):
    def __init__(self) -> None:
        super().__init__(
            "No FLEx, ELAN or Toolbox text, and no spreadsheet of texts, was found there.", remedies.NAME_PLAIN_TEXT
        )


class NothingToLearnError(IgtError):
    """No word has been glossed by a person."""

    def __init__(self) -> None:
        detail = "Nothing to learn from: no word in these files has been glossed by a person."
        super().__init__(detail, remedies.FIND_GLOSSES)
