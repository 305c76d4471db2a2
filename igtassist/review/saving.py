"""A file under review, and writing decisions into it under the write-back rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Fillable, Place, Verdict
from igtassist.converters.flex.importing import write_import
from igtassist.errors import FileError, FormatError
from igtassist.igt.model import Analysis
from igtassist.workflows import writeback
from igtassist.workflows.for_flex import accepted_texts, import_name, update_notes


@dataclass(frozen=True)
class Decision:
    analysis: Analysis
    accepted: bool  # else it is declined


@dataclass(eq=False)
class ReviewedFile:
    path: Path
    original: Fillable  # as it was when the sitting began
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
            document = _decided(self.original, decisions)
        except FormatError as error:
            raise FileError(self.path, str(error)) from error
        if document.data != self.on_disk:
            self.backup = files.change(self.path, self.on_disk, document.data, backup=not self.backup) or self.backup
            self.on_disk = document.data
        self.saved = dict(decisions)
        update_notes(self.path, document)
        accepted = {place for place, decision in decisions.items() if decision.accepted}
        if document.format == "flextext" and accepted:
            self.for_flex = self.for_flex or import_name(self.path)
            files.write_together({self.for_flex: write_import(accepted_texts(document, accepted))})
        elif self.for_flex:
            with files.explained(self.for_flex, "removed"):
                self.for_flex.unlink(missing_ok=True)
            self.for_flex = None


def _decided(original: Fillable, decisions: Mapping[Place, Decision]) -> Fillable:
    document = (
        writeback.settle(original, {place: Verdict.REMOVE for place in decisions if place in original.entries})
        if decisions
        else original
    )
    fills = document.fit({place: decision.analysis for place, decision in decisions.items()})
    for place in decisions:
        if place not in fills or document.word(place).form != original.word(place).form:
            word = original.word(place).form
            raise FormatError(
                f"the analysis of {word} does not fit sentence {place.sentence + 1}. Change it, or undo it."
            )
    document = writeback.fill(document, fills)
    verdicts = {
        place: Verdict.ACCEPT if decision.accepted else Verdict.DECLINE for place, decision in decisions.items()
    }
    return writeback.settle(document, verdicts) if verdicts else document
