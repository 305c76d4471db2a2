"""Finding the words of a journal's changes again, also where its later changes have respelled, split or joined some."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import structs

from igtassist.igt.model import Place
from igtassist.project.journal import Change
from igtassist.project.places import Outline, moves

Moves = Callable[[Place], Place | None]


def text_before(change: Change) -> list[Outline]:
    """The text as it was before a change's rewordings."""
    text = list(change.text)
    for rewording in reversed(change.rewordings):
        text[rewording.sentence] = structs.replace(text[rewording.sentence], words=rewording.wording)
    return text


class WordFinder:
    def __init__(self, changes: Iterable[Change], now: Sequence[Outline]) -> None:
        """`changes` are in their order, and `now` is the text in which their words are wanted."""
        self._rewording_changes = [change for change in changes if change.rewordings]
        self._now = now
        self._to_now: dict[int, Moves] = {}  # these two by the numbers of the changes
        self._to_next: dict[int, Moves] = {}

    def find(self, change: Change, place: Place) -> Place | None:
        """The text may have the word in any of its spellings."""
        for version, own in reversed(list(self._trail(change, place))):
            if own is None:
                return None
            if version.number not in self._to_now:
                self._to_now[version.number] = moves(version.text, self._now)
            if found := self._to_now[version.number](own):
                return found
        return None

    def is_regrouped(self, change: Change, place: Place) -> bool:
        """Whether a later change has split or joined the word."""
        return any(own is None for _, own in self._trail(change, place))

    def sentence_of(self, change: Change, number: int) -> int | None:
        words = (self.find(change, Place(number, index)) for index in range(len(change.text[number].words)))
        return next((place.sentence for place in words if place), None)

    def _trail(self, change: Change, place: Place) -> Iterator[tuple[Change, Place | None]]:
        """The word's place in this change, and in each later one that rewords. None once it is split or joined."""
        yield change, place
        for later in self._rewording_changes:
            if later.number <= change.number:
                continue
            if change.number not in self._to_next:
                self._to_next[change.number] = moves(change.text, text_before(later))
            if not (before := self._to_next[change.number](place)):
                return
            after = _reworded(later, before)
            yield later, after
            if not after:
                return
            change, place = later, after


def _reworded(change: Change, place: Place) -> Place | None:
    index: int | None = place.word
    for rewording in change.rewordings:
        if index is not None and rewording.sentence == place.sentence and rewording.place not in change.withdrawn:
            index = rewording.moved(index)
    return None if index is None else Place(place.sentence, index)
