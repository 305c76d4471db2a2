"""The errors that a user can cause, and put right."""

from pathlib import Path


class IgtError(Exception):
    """A fault in the input or the surroundings. Its message is one line, written for a linguist."""


class FileError(IgtError):
    """A file cannot be read or written."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class FormatError(IgtError):
    """A document's content cannot be understood. Whoever knows its path turns this into a FileError."""


class NotATextError(FormatError):
    """A file holds something other than interlinear text. In a folder it is passed over."""


class NoTranscriptionError(NotATextError):
    def __init__(self) -> None:
        super().__init__("no transcription was found in it. If it has one, name its tier with --tier text=NAME.")


class NoFilesError(IgtError):
    def __init__(self) -> None:
        super().__init__("No FLExText, EAF, Toolbox or backslash file was found there.")


class NothingToLearnError(IgtError):
    """No word has been glossed by a person."""

    def __init__(self) -> None:
        super().__init__(
            "Nothing to learn from: no word in these files has been glossed by a person. Pass glossed "
            "FLEx, ELAN or Toolbox files of the same language with --train PATH, or a lexicon with --lexicon."
        )
