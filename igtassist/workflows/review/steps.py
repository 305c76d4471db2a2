"""What each key of a review has done, so that it can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from igtassist.igt.model import Word
from igtassist.project.uses import Sense
from igtassist.workflows.review.board import Row, Spot
from igtassist.workflows.review.reviewed_file import Wording


@dataclass
class Step:
    """Decisions on some words."""

    before: dict[Spot, Word | None]
    after: dict[Spot, Word | None]
    lessons: int = 0  # that the model had had by then
    novel: set[Sense] = field(default_factory=set)  # what it brought in that the model had not offered

    @property
    def rows(self) -> set[int]:
        return {number for number, _ in self.after}


@dataclass
class RewordingStep:
    """A sentence that has got other words, or another translation. Its row is then a new one."""

    old_spot: Spot  # of the cursor
    new_spot: Spot
    old_row: Row
    new_row: Row
    old_wording: Wording  # of its file
    new_wording: Wording

    @property
    def rows(self) -> set[int]:
        return {self.old_spot[0]}

    @property
    def inverse(self) -> "RewordingStep":
        return RewordingStep(
            self.new_spot, self.old_spot, self.new_row, self.old_row, self.new_wording, self.old_wording
        )


@dataclass
class Tab:
    """Each of the browser's tabs has its own order and history."""

    order: Sequence[int]
    sorted_at: int | None = None  # if the most useful come first: the lessons that the model had had by then
    done: list[Step | RewordingStep] = field(default_factory=list)
    undone: list[Step | RewordingStep] = field(default_factory=list)

    def forget(self, number: int) -> None:
        """Drop the steps in a row that another tab has changed in a way which they cannot follow."""
        self.done = [step for step in self.done if number not in step.rows]
        self.undone = [step for step in self.undone if number not in step.rows]

    def forget_rewordings(self, numbers: set[int]) -> None:
        """Undoing one would bring its old row back, without what another tab has decided there since."""
        reworded = {step.old_spot[0] for step in (*self.done, *self.undone) if isinstance(step, RewordingStep)}
        for number in numbers & reworded:
            self.forget(number)
