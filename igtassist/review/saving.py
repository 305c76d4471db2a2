"""A file under review, and writing decisions into it under the write-back rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Fillable, Verdict
from igtassist.converters.flex.importing import write_import
from igtassist.errors import FileError, FormatError
from igtassist.igt.model import Analysis, Place
from igtassist.workflows import commit
from igtassist.workflows.for_flex import accepted_texts, import_name


@dataclass(frozen=True)
class Decision:
    analysis: Analysis
    accepted: bool  # else it is declined


@dataclass(eq=False)
class ReviewedFile:
    path: Path
    original: Fillable  # as it was when the sitting began
    usual_lines: set[str]
    on_disk: bytes = b""
    decisions: dict[Place, Decision] = field(default_factory=dict)
    saved: dict[Place, Decision] = field(default_factory=dict)
    backup: Path | None = None
    for_flex: Path | None = None
    trouble: str = ""
    changed_on_disk: bool = False

    def __post_init__(self) -> None:
        self.on_disk = self.original.data
        self._stamp: tuple[int, int] | None = None

    def watch(self) -> None:
        """Notice a change by another program before the user has done more work on top of it."""
        with files.explained(self.path, "read"):
            status = self.path.stat()
            if self._stamp != (status.st_mtime_ns, status.st_size):
                self.changed_on_disk = self.path.read_bytes() != self.on_disk
                if self.changed_on_disk:
                    raise FileError(
                        self.path,
                        "another program has changed it, so nothing more is saved to it. "
                        "Stop igtassist with Ctrl-C, and start the review again.",
                    )
                self._stamp = (status.st_mtime_ns, status.st_size)

    def save(self, decisions: Mapping[Place, Decision]) -> None:
        """The file is always made from the original and all the decisions, so undoing one leaves no trace."""
        try:
            document = _decided(self.original, decisions, self.usual_lines)
        except FormatError as error:
            raise FileError.of(error.at(self.path)) from error
        try:
            self.backup = commit.save(self.path, self.on_disk, document, backup=not self.backup).backup or self.backup
        finally:
            if self.path.read_bytes() == document.data:  # only its side file may have failed
                self.on_disk = document.data
        self.saved = dict(decisions)
        accepted = {place for place, decision in decisions.items() if decision.accepted}
        if document.format == "flextext" and accepted:
            self.for_flex = self.for_flex or import_name(self.path)
            files.write_together({self.for_flex: write_import(accepted_texts(document, accepted))}, made_from=self.path)
        elif self.for_flex:
            with files.explained(self.for_flex, "removed"):
                self.for_flex.unlink(missing_ok=True)
            self.for_flex = None


def _decided(original: Fillable, decisions: Mapping[Place, Decision], usual_lines: set[str]) -> Fillable:
    document = (
        commit.settle(original, {place: Verdict.REMOVE for place in decisions if place in original.entries})
        if decisions
        else original
    )
    fills = document.fit({place: decision.analysis for place, decision in decisions.items()}, usual_lines)
    fills = {place: fit for place, fit in fills.items() if document.word(place).form == original.word(place).form}
    document = commit.fill(document, fills)
    for place in decisions:
        if place not in fills or place not in document.entries:
            word = original.word(place).form
            raise FormatError(
                f"the analysis of {word} does not fit sentence {place.sentence + 1}. Change it, or undo it."
            )
    verdicts = {
        place: Verdict.ACCEPT if decision.accepted else Verdict.DECLINE for place, decision in decisions.items()
    }
    return commit.settle(document, verdicts) if verdicts else document
