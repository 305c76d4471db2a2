"""An ELAN tier, a Toolbox marker or a table's column, as far as its role is concerned: values in a tree."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, Self, TypeVar

from igtassist.converters.roles import names
from igtassist.converters.roles.names import Role


class Cell:
    __slots__ = ("parent", "value")

    def __init__(self, value: str, parent: Self | None = None) -> None:
        self.value = value
        self.parent = parent


AnyCell = TypeVar("AnyCell", bound=Cell)


class Track(Generic[AnyCell]):
    """A subclass supplies the cells, and says which of its parent's cells each belongs to."""

    name = ""
    type_name = ""
    speaker = ""
    declared_role: Role | None = None  # by its format
    declared_language = ""
    divides = False  # its format lets it hold several cells under one parent
    ours = False  # igtassist made it, beside a tier that cannot be written to
    holds_flags = False  # ours, on suggestions
    can_hold_words = True  # one to a cell, and not only as a line
    can_hold_sentences = True  # and is not known to have a value for each word or morph
    is_attached = True  # to its parent by the file, and not just by their times
    order_counts = 0.3  # how far the first track of its kind tends to be the transcription

    def __init__(self) -> None:
        self.parent: Self | None = None
        self.children: list[Self] = []

    @cached_property
    def named_role(self) -> Role | None:
        """The role that its name suggests."""
        return names.suggested_role(self.name, self.speaker)

    @cached_property
    def cells(self) -> list[AnyCell]:
        raise NotImplementedError

    @cached_property
    def by_parent(self) -> Mapping[AnyCell, list[AnyCell]]:
        """Each parent's cells here, in order. Asking for it sets each cell's `parent`."""
        raise NotImplementedError

    @cached_property
    def filled(self) -> list[AnyCell]:
        return [cell for cell in self.cells if cell.value]

    @cached_property
    def timed_values(self) -> list[tuple[int, int, str]]:
        """The start, the end and the value of each filled cell, in order. Empty if they have no times."""
        return []

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [(start, end) for start, end, _ in self.timed_values]

    def under(self, parent: AnyCell | None) -> list[AnyCell]:
        return self.by_parent.get(parent, []) if parent else []

    def descendants(self) -> list[Self]:
        return [track for child in self.children for track in (child, *child.descendants())]

    def ancestors(self) -> Iterator[Self]:
        """Itself, and then upwards."""
        track: Self | None = self
        while track:
            yield track
            track = track.parent

    def is_below(self, other: Self | None) -> bool:
        return other is not self and any(track is other for track in self.ancestors())

    def route_to(self, wanted: Self) -> tuple[Sequence[Self], Sequence[Self]]:
        """The tracks to climb out of, and those to go down into, on the way to another one in this tree."""
        mine, theirs = list(self.ancestors()), list(wanted.ancestors())
        while mine and theirs and mine[-1] is theirs[-1]:
            mine.pop()
            theirs.pop()
        return mine, theirs[::-1]

    def related(self, cell: AnyCell, wanted: Self | None) -> list[AnyCell]:
        """The cells on `wanted` that belong with one of this track's: up to a common ancestor, then down."""
        if wanted is None:
            return []
        if wanted.parent is self:
            return wanted.under(cell)
        up, down = self.route_to(wanted)
        found, place = [cell], None
        for track in up:
            if not track.by_parent or found[0].parent is None:
                return []
            siblings = track.under(found[0].parent)
            if len(siblings) > 1:
                place = (found[0], siblings)
            found = [found[0].parent]
        for track in down:
            found = [child for parent in found for child in track.under(parent)]
        # Two tracks that divide one parent into as many parts go together part by part.
        if place and len(found) == len(place[1]):
            return [found[place[1].index(place[0])]]
        return found


class LineTrack(Track[Cell]):
    """A marker's fields, or a column's cells. They hang from a nameless line of blank cells, one for each record."""

    parent: "LineTrack | None"
    can_hold_words = False
    order_counts = 1.0

    def __init__(self, name: str = "", parent: "LineTrack | None" = None) -> None:
        super().__init__()
        self.name, self.parent, self.cells = name, parent, []
        if parent:
            parent.children.append(self)

    @cached_property
    def by_parent(self) -> dict[Cell, list[Cell]]:
        return {cell.parent: [cell] for cell in self.cells if cell.parent}
