"""What was skipped and what failed in a batch of files."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from igtassist import files
from igtassist.errors import FileError, FormatError, IgtError, NotATextError
from igtassist.messages.problems import Message, Problem, ProblemKind
from igtassist.version import VERSION


def logged(error: BaseException) -> str:
    """Keep the details of an error that nobody expected. Returns what to tell the user."""
    try:
        log = files.private_folder("logs") / "errors.log"
        with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(
                f"{datetime.now():%Y-%m-%d %H:%M:%S}, igtassist {VERSION}\n"
                f"{''.join(traceback.format_exception(error))}\n"
            )
    except OSError:
        return "Please report this."
    return f"Please report this, with the details in {log}"


def fault(error: BaseException) -> Message:
    """What to tell the user of an error that nobody expected."""
    return Message(f"igtassist failed ({error!r:.200}).", logged(error), ProblemKind.FAULT)


class Cancelled(BaseException):
    """Raised by a `Progress`. Like Ctrl-C, it passes every handler that lets a batch go on after a failure."""


@dataclass
class Outcome:
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)  # what the user should know of files that were used
    cancelled: bool = False  # before all files were done

    @property
    def warnings(self) -> list[Problem]:
        """The files that were not used, though they may have been meant."""
        return [*self.failed, *(note for note in self.skipped if not note.is_harmless)]

    @contextmanager
    def cancellable(self) -> Iterator[None]:
        """The user must still learn which files have been written."""
        try:
            yield
        except Cancelled:
            self.cancelled = True

    @contextmanager
    def attempt(self, path: Path, *, named: bool = True) -> Iterator[None]:
        """One bad file does not stop a batch. One that the user has not `named` may be of any kind."""
        try:
            with files.explained(path, "read"):
                yield
        except FormatError as error:
            passed_over = isinstance(error, NotATextError) and not named
            (self.skipped if passed_over else self.failed).append(error.at(path))
        except FileError as error:
            self.failed.append(error.problem)
        except IgtError:
            raise
        except Exception as error:
            self.failed.append(
                Problem(path, f"igtassist failed on it ({error!r:.120}).", logged(error), ProblemKind.FAULT)
            )
