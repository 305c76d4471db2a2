"""The errors that a user can cause, and put right. Each is data, and `Problem` puts it into words."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Problem:
    """Why a file, or a part of one, was skipped or failed."""

    path: Path
    detail: str
    remedy: str = ""
    kind: str = "file"  # file, format, not-a-text, dictionary, copy, language, changed, not-kept or fault
    place: str = ""  # in the file

    @property
    def reason(self) -> str:
        return worded(self.place, self.detail, self.remedy)

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


def worded(place: str, detail: str, remedy: str) -> str:
    return " ".join(filter(None, (place and place + ":", detail, remedy)))


class IgtError(Exception):
    """A fault in the input or the surroundings. Its message is one line, written for a linguist."""


class FileError(IgtError):
    """A file cannot be read or written."""

    def __init__(self, path: Path, detail: str, remedy: str = "", kind: str = "file", place: str = "") -> None:
        super().__init__(path, detail, remedy, kind, place)
        self.problem = Problem(path, detail, remedy, kind, place)

    @classmethod
    def of(cls, problem: Problem) -> "FileError":
        return cls(**vars(problem))

    def __str__(self) -> str:
        return str(self.problem)


class FormatError(IgtError):
    """A document's content cannot be understood. Whoever knows its path turns this into a `Problem`."""

    kind = "format"

    def __init__(self, detail: str, remedy: str = "", place: str = "") -> None:
        super().__init__(detail, remedy, place)
        self.detail, self.remedy, self.place = detail, remedy, place

    def at(self, path: Path) -> Problem:
        return Problem(path, self.detail, self.remedy, self.kind, self.place)

    def __str__(self) -> str:
        return worded(self.place, self.detail, self.remedy)


class NotATextError(FormatError):
    """A file holds something other than interlinear text. In a folder it is passed over."""

    kind = "not-a-text"


class DictionaryError(NotATextError):
    kind = "dictionary"

    def __init__(self) -> None:
        super().__init__("it is a lexicon, not a text.", "Pass it with --lexicon.")


class TextAsDictionaryError(FormatError):
    def __init__(self) -> None:
        super().__init__("it holds sentences, not the entries of a lexicon.", "Pass it with --train.")


class NoTranscriptionError(NotATextError):
    def __init__(self) -> None:
        super().__init__("no transcription was found in it.", "If it has one, name its tier with --tier text=NAME.")


class NoFilesError(IgtError):
    def __init__(self) -> None:
        super().__init__("No FLEx, ELAN or Toolbox text, and no spreadsheet of texts, was found there.")


class NothingToLearnError(IgtError):
    """No word has been glossed by a person."""

    def __init__(self) -> None:
        super().__init__(
            "Nothing to learn from: no word in these files has been glossed by a person. Pass glossed "
            "FLEx, ELAN or Toolbox files of the same language with --train PATH, or a lexicon with --lexicon."
        )
