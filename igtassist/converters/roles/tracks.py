"""An ELAN tier or a Toolbox marker, as far as finding its role is concerned: values in a tree."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, Self, TypeVar


class Cell:
    __slots__ = ("parent", "value")

    def __init__(self, value: str, parent: Self | None = None) -> None:
        self.value = value
        self.parent = parent


AnyCell = TypeVar("AnyCell", bound=Cell)


class Track(Generic[AnyCell]):
    """A subclass supplies the cells, and says which of its parent's cells each belongs to."""

    name = ""
    typed_name = ""  # with its capitals, where `name` is without them
    type_name = ""
    speaker = ""
    declared_language = ""
    divides = False  # its format lets it hold several cells under one parent
    ours = False  # igtassist made it, beside a tier that cannot be written to
    holds_flags = False  # ours, on suggestions
    can_hold_words = True  # one to a cell, and not only as a line
    is_attached = True  # to its parent by the file, and not just by their times
    order_counts = 0.3  # how far the first track of its kind tends to be the transcription

    def __init__(self) -> None:
        self.parent: Self | None = None
        self.children: list[Self] = []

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
    def spans(self) -> list[tuple[int, int]]:
        """When its filled cells start and end, in order. Empty if they have no times."""
        return []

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
