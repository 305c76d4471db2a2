"""What the last piece of work came to, as the project screen shows it."""

from dataclasses import dataclass, field
from pathlib import Path

from igtassist.messages.problems import Message, Problem
from igtassist.messages.summary import Summary
from igtassist.project.outcome import Outcome


@dataclass
class Result:
    title: str = ""
    summary: Summary = field(default_factory=Summary)
    outcome: Outcome = field(default_factory=Outcome)  # the files that were skipped or failed
    made: Path | None = None  # a new file or folder
    error: Message | Problem | None = None  # that stopped all of it

    @classmethod
    def saying(cls, title: str, *sentences: str) -> "Result":
        return cls(title, Summary(list(map(Message, sentences))))
