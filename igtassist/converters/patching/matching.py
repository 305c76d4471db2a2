"""Finding the words that records speak of, in sentences that may have been split, merged or retyped since."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from igtassist.converters.patching import record
from igtassist.converters.patching.record import Entry, SentenceRecord
from igtassist.igt import slots
from igtassist.igt.model import Line, Place, Sentence, Word
from igtassist.igt.slots import SEGMENTATION, WORD_GLOSS

_WAITING = 50  # like words that are tried for an entry, so that the search stays linear
_REACH = 4  # sentences on either side into which a split may have moved a word

Record = TypeVar("Record", bound=SentenceRecord)


class Claim(NamedTuple, Generic[Record]):
    """A record, and where to look for the words that it speaks of."""

    record: Record
    home: int | None  # the sentence that it stands in, or whose time it has
    # Where each word has a flag of its own, only flagged words can be ours. None: the record is the only flag.
    flagged: Collection[Place] | None = None


@dataclass
class Matches:
    certain: dict[Place, Entry] = field(default_factory=dict)
    uncertain: dict[Place, Entry] = field(default_factory=dict)  # these may be ours, or may just look like it
    displaced: set[int] = field(default_factory=set)  # sentences whose records no longer describe them

    def __contains__(self, place: Place) -> bool:
        return place in self.certain or place in self.uncertain


def holds(word: Word, entry: Entry) -> bool:
    """Whether a word has the segmentation and the glosses that we wrote."""
    if entry.is_rejection:
        return not word.glossed
    now = slots.values(word)
    main = [
        item for item in entry.prints.items() if item[0] in (SEGMENTATION, WORD_GLOSS) or item[0].line == Line.GLOSS
    ]
    return bool(main) and all(record.fingerprint(now.get(slot, "")) == its.fingerprint for slot, its in main)


def _has_glosses_of(word: Word, entry: Entry) -> bool:
    ours = {its.fingerprint for slot, its in entry.prints.items() if slot.line == Line.GLOSS or slot == WORD_GLOSS}
    there = {record.fingerprint(gloss) for gloss in (word.gloss, *(m.gloss for m in word.morphemes)) if gloss}
    return bool(ours) and ours <= there


class _Matcher:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences, self.found = sentences, Matches()
        self._around = cache(lambda number: record.surroundings(sentences[number].words))

    def word(self, place: Place) -> Word:
        return self.sentences[place.sentence].words[place.word]

    def neighbours(self, place: Place, entry: Entry) -> int:
        now, then = self._around(place.sentence)[place.word], entry.surroundings
        return (now.before == then.before) + (now.after == then.after)

    def free(self, number: int, claim: Claim[Any]) -> Iterator[Place]:
        places = (Place(number, index) for index in range(len(self.sentences[number].words)))
        return (p for p in places if p not in self.found and (claim.flagged is None or p in claim.flagged))

    def name(self, place: Place) -> str:
        return str(self._around(place.sentence)[place.word].word)

    def in_unchanged_sentence(self, claim: Claim[Any]) -> bool:
        if claim.home is None:
            return False
        words = self.sentences[claim.home].words
        places = {Place(claim.home, entry.number - 1): entry for entry in claim.record.words}
        if not claim.record.describes(words) or any(p.word >= len(words) or p in self.found for p in places):
            return False
        self.found.certain |= {p: entry for p, entry in places.items() if claim.flagged is None or p in claim.flagged}
        return True

    def _likeliest(self, places: list[Place], entry: Entry) -> tuple[list[Place], int]:
        """Those with the most of the entry's neighbours, and how many that is."""
        best = max((self.neighbours(place, entry) for place in places), default=0)
        return [place for place in places if self.neighbours(place, entry) == best], best

    def _alike(self, claim: Claim[Any], entry: Entry) -> tuple[list[Place], bool]:
        """The free words of its sentence that are spelled like the entry's, and whether one such has gone."""
        places = self.free(claim.home, claim) if claim.home is not None else ()
        alike = [place for place in places if self.name(place) == entry.surroundings.word]
        return alike, not alike or self._around(alike[0].sentence)[alike[0].word].twins < entry.surroundings.twins

    def unchanged_at_home(self, claim: Claim[Any], entry: Entry) -> bool:
        alike, one_has_gone = self._alike(claim, entry)
        likeliest, neighbours = self._likeliest([place for place in alike if holds(self.word(place), entry)], entry)
        if not likeliest:
            return False
        # Without flags of their own, like words are told apart only by their neighbours.
        is_clear = len(likeliest) == 1 and not one_has_gone and (len(alike) == 1 or neighbours > 0)
        if is_clear or claim.flagged is not None:
            self.found.certain[likeliest[0]] = entry
        else:
            self.found.uncertain |= dict.fromkeys(likeliest, entry)
        return True

    def edited_at_home(self, claim: Claim[Any], entry: Entry) -> bool:
        alike, one_has_gone = self._alike(claim, entry)
        likeliest, neighbours = self._likeliest(alike, entry)
        if one_has_gone:
            return False
        # On a line, a word that has come or gone beside it could have shifted another word's analysis under it.
        if len(likeliest) == 1 and (neighbours == 2 or (claim.flagged is not None and len(alike) == 1)):
            self.found.certain[likeliest[0]] = entry
        else:
            self.found.uncertain |= dict.fromkeys(likeliest, entry)
        return True

    def nearby(self, claim: Claim[Any], entry: Entry) -> bool:
        """Without a flag of its own, a word in another sentence could be a person's look-alike."""
        assert claim.home is not None
        numbers = range(max(claim.home - _REACH, 0), min(claim.home + _REACH + 1, len(self.sentences)))
        places = (place for number in numbers if number != claim.home for place in self.free(number, claim))
        same = [p for p in places if self.name(p) == entry.surroundings.word and holds(self.word(p), entry)]
        ranks = {p: (self.neighbours(p, entry), -abs(p.sentence - claim.home)) for p in same}
        self.found.uncertain |= {place: entry for place in same if ranks[place] == max(ranks.values())}
        return bool(same)

    def retyped(self, claim: Claim[Any], entry: Entry) -> None:
        """A word with another spelling that has our glosses under it."""
        assert claim.home is not None
        if entry.is_rejection:
            return  # there is nothing to know it by
        for place in self.free(claim.home, claim):
            word = self.word(place)
            if holds(word, entry) or (_has_glosses_of(word, entry) and self.neighbours(place, entry)):
                self.found.uncertain[place] = entry

    def among_flagged(self, homeless: list[tuple[Claim[Any], Entry]]) -> Iterator[tuple[Claim[Any], Entry]]:
        """A flag says that its word is ours, so it is looked for by content, wherever it has gone. Yields the rest."""
        by_name: dict[str, list[Place]] = {}
        for flagged in {id(claim.flagged): claim.flagged or () for claim, _ in homeless}.values():
            for place in sorted(flagged, reverse=True):
                if place not in self.found:
                    by_name.setdefault(self.name(place), []).append(place)
        for claim, entry in homeless:
            waiting = by_name.get(entry.surroundings.word, []) if claim.flagged is not None else []
            # Entries and words are both in the order of the text, so the match is among the first that wait.
            for index in range(len(waiting))[:-_WAITING:-1]:
                if holds(self.word(waiting[index]), entry):
                    self.found.certain[waiting.pop(index)] = entry
                    break
            else:
                yield claim, entry


def match(sentences: Sequence[Sentence], claims: Sequence[Claim[Any]]) -> Matches:
    matcher = _Matcher(sentences)
    changed = [claim for claim in claims if not matcher.in_unchanged_sentence(claim)]
    pending = [(claim, entry) for claim in changed for entry in claim.record.words]
    pending = list(matcher.among_flagged([pair for pair in pending if not matcher.unchanged_at_home(*pair)]))
    pending = [pair for pair in pending if not matcher.edited_at_home(*pair)]
    unflagged = [(claim, entry) for claim, entry in pending if claim.flagged is None and claim.home is not None]
    for claim, entry in [(claim, entry) for claim, entry in unflagged if not matcher.nearby(claim, entry)]:
        matcher.retyped(claim, entry)
    found = matcher.found
    found.displaced = {claim.home for claim in changed if claim.home is not None}
    found.displaced |= {place.sentence for place in found.uncertain}
    return found
