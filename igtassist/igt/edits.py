"""A change to a file, as a value. Filling, accepting, rejecting, correcting and undoing are all lists of these."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from igtassist.igt import slots
from igtassist.igt.model import Analysis, Place, Status, Word
from igtassist.igt.slots import SEGMENTATION, Slot

Contents = dict[Slot, tuple[str, Status]]  # the value and the status of each filled slot


def contents(word: Word) -> Contents:
    return {slot: (value, slots.status(word, slot)) for slot, value in slots.values(word).items()}


def same(one: Word, other: Word) -> bool:
    """Whether two words hold the same analysis, with the same statuses."""
    if (one.declined, one.doubtful, one.aside) != (other.declined, other.doubtful, other.aside):
        return False
    return len(one.morphemes) == len(other.morphemes) and contents(one) == contents(other)


def _without_suggestions(word: Word) -> Contents:
    return {slot: held for slot, held in contents(word).items() if held[1] is not Status.SUGGESTED}


def keeps_morphemes(old: Word, new: Word) -> bool:
    """Whether a word has the same glossed morphemes as before, though their letters may be others."""
    if len(old.morphemes) != len(new.morphemes) or old.segmentation_status is not new.segmentation_status:
        return False
    return all(
        a.form and b.form and a.gloss and (a.gloss, a.lead, a.trail, a.inside) == (b.gloss, b.lead, b.trail, b.inside)
        for a, b in zip(old.morphemes, new.morphemes, strict=True)
    )


@dataclass(frozen=True)
class Edit:
    """A word as it is expected to be found, and as it is to be left: the value and the status of each slot.

    A word's slots change together, since cutting it anew moves them all.
    """

    place: Place
    old: Word
    new: Word

    @property
    def recuts(self) -> bool:
        """Whether the morphemes themselves change, and not only their letters or what stands under them."""
        old, new = ([(m.marked, m.inside) for m in word.morphemes] for word in (self.old, self.new))
        return old != new and not keeps_morphemes(self.old, self.new)

    @property
    def respelled(self) -> list[int]:
        """The morphemes that stay in their places with other letters."""
        if SEGMENTATION not in self.changed or self.recuts:
            return []
        pairs = zip(self.old.morphemes, self.new.morphemes, strict=True)
        return [index for index, (old, new) in enumerate(pairs) if old.form != new.form]

    @cached_property
    def changed(self) -> tuple[Slot, ...]:
        """The slots that get another value, or lose theirs. A new cut changes all those of the morphemes."""
        old, new, recuts = slots.values(self.old), slots.values(self.new), self.recuts
        return tuple(s for s in new | old if old.get(s) != new.get(s) or (recuts and s.is_of_morphemes))

    @property
    def inverse(self) -> "Edit":
        return Edit(self.place, self.new, self.old)

    def applied_to(self, word: Word) -> Word | None:
        """A word that may have changed since, with this edit in it. None if someone has changed the same slots.

        The word itself comes back if it already has what the edit gives. A suggestion counts as an empty slot here,
        since it is nobody's work.
        """
        if self.new.declined and word.glossed:
            return word  # someone has glossed it since its suggestion was rejected
        old, new = contents(self.old), contents(self.new)
        touched = {slot for slot in old | new if old.get(slot) != new.get(slot)}
        touched |= slots.with_status(self.new, Status.SUGGESTED).keys()
        # A morpheme's gloss means something only under the same cut.
        relied_on = touched | {SEGMENTATION for slot in touched if slot.is_of_morphemes}
        found, before, after = map(_without_suggestions, (word, self.old, self.new))
        # A new cut would also wipe whatever someone has put under the old one.
        replaces_morphemes = self.recuts or SEGMENTATION in touched
        at_stake = relied_on | {slot for slot in found if replaces_morphemes and slot.is_of_morphemes}
        is_as_expected = word.declined == self.old.declined and all(found.get(s) == before.get(s) for s in at_stake)
        if is_as_expected:
            return self._over(word, touched, replaces_morphemes=replaces_morphemes)
        has_it_already = all(found.get(slot) == after.get(slot) for slot in relied_on)
        return word if has_it_already else None

    def _over(self, word: Word, touched: set[Slot], *, replaces_morphemes: bool) -> Word:
        """The new word, with what `word` has in the slots that this edit leaves alone."""
        rest, new = word.keeping(Status.HUMAN, Status.GUESS), contents(self.new)
        if replaces_morphemes:
            rest.morphemes, rest.segmentation_status = slots.copy(self.new).morphemes, self.new.segmentation_status
        for slot in touched:
            if not (replaces_morphemes and slot.is_of_morphemes):
                slots.put(rest, slot, *new.get(slot, ("", Status.HUMAN)))
        rest.confidence, rest.aside = self.new.confidence, self.new.aside
        rest.declined, rest.doubtful = self.new.declined, self.new.doubtful
        return rest


def suggestion(place: Place, word: Word, analysis: Analysis) -> Edit:
    """The edit that puts an analysis, as a suggestion, into the slots that hold no human work."""
    return Edit(place, word, slots.merge(word, analysis))


def approved(word: Word) -> Word:
    """A copy in which our suggestion, or what is in doubt, is a person's work. Other programs' guesses stay guesses."""
    new = slots.copy(word)
    ours = slots.with_status(word, Status.GUESS if word.doubtful else Status.SUGGESTED)
    slots.set_status(new, ours, Status.HUMAN)
    new.confidence, new.doubtful, new.aside = None, False, ""
    return new


def net(edits: Iterable[Edit]) -> list[Edit]:
    """What edits that were made one after another come to: one for each word that has not ended as it began."""
    joined: dict[Place, Edit] = {}
    for edit in edits:
        joined[edit.place] = Edit(edit.place, joined.get(edit.place, edit).old, edit.new)
    return [edit for edit in joined.values() if not same(edit.old, edit.new)]


def by_sentence(edits: Iterable[Edit]) -> dict[int, dict[int, Edit]]:
    """Edits by their sentence, in the order of the text, and within it by their word, in the order given."""
    grouped: dict[int, dict[int, Edit]] = {}
    for edit in edits:
        grouped.setdefault(edit.place.sentence, {})[edit.place.word] = edit
    return dict(sorted(grouped.items()))
