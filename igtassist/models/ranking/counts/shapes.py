"""Morphemes that do not stand in a row with the others: an infix, and a copy of some of the root.

Such a morpheme is *lifted* out of its word. What is left is a row of morphemes like any other, in which the lifted one
is a silent affix beside the root.
"""

from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

from igtassist.igt.model import REDUPLICATION
from igtassist.igt.spelling import plain
from igtassist.models.examples import Parse

HYPHEN = "-"  # many spellings put one between a root and its copy
WHOLE_ROOT = 0  # in the place of a copy's length
_LEAST_DIFFERENT_COPIES = 2  # an affix may happen to be spelled like the start of one root
_LEAST_SHARE_OF_COPIES = 0.4  # of a gloss's word types; the others have copies that the sounds have changed


class Shape(IntEnum):
    PLAIN = 0
    INFIX = 1
    COPY = 2


class Lifted(NamedTuple):
    """The lifted morpheme of a parse."""

    shape: Shape = Shape.PLAIN
    place: int = 0  # in the parse
    extent: int = 0  # the root's letters before an infix; the length of a copy, or `WHOLE_ROOT`


def infix_in(word: str, parse: Parse, root_place: int) -> tuple[str, Lifted] | None:
    """If the word has a neighbour of its root inside that root: the word without it, and which morpheme it is."""
    root = parse[root_place].form
    if root in word:
        return None
    for place in _beside(root_place, parse):
        infix = parse[place].form
        for offset in range(1, len(root)) if infix else ():
            with_infix = root[:offset] + infix + root[offset:]
            if with_infix in word:
                return word.replace(with_infix, root, 1), Lifted(Shape.INFIX, place, offset)
    return None


def _beside(root_place: int, parse: Parse) -> list[int]:
    return [place for place in (root_place - 1, root_place + 1) if 0 <= place < len(parse)]


class Reduplicants:
    """The glosses of the morphemes that copy their roots."""

    def __init__(self) -> None:
        self._surfaces: defaultdict[str, list[str]] = defaultdict(list)  # by gloss, of the morphemes beside a root
        self._copies: defaultdict[str, list[str]] = defaultdict(list)  # those of them that are copies

    def add(self, parse: Parse, surfaces: tuple[str, ...], root_place: int, lifted: Lifted) -> None:
        """Take note of a word type."""
        for place in _beside(root_place, parse):
            gloss = parse[place].gloss
            self._surfaces[gloss].append(surfaces[place])
            if lifted.shape == Shape.COPY and lifted.place == place:
                self._copies[gloss].append(surfaces[root_place])
            elif _is_copy(surfaces, place, root_place):
                self._copies[gloss].append(surfaces[place])

    def copy_in(self, parse: Parse, surfaces: tuple[str, ...], root_place: int) -> Lifted | None:
        """The morpheme of a word type that is a copy of its root, if any is."""
        for place in _beside(root_place, parse):
            is_marked = parse[max(place, root_place)].lead == REDUPLICATION
            # A single vowel often only takes on the sound of its neighbour.
            is_likely = len(plain(surfaces[place])) > 1 and self._usually_copies(parse[place].gloss)
            if _is_copy(surfaces, place, root_place) and (is_marked or is_likely):
                length, root_length = (len(surfaces[one].strip(HYPHEN)) for one in (place, root_place))
                return Lifted(Shape.COPY, place, WHOLE_ROOT if length == root_length else length)
        return None

    def _usually_copies(self, gloss: str) -> bool:
        copies = self._copies[gloss]
        is_usual = len(copies) >= _LEAST_SHARE_OF_COPIES * len(self._surfaces[gloss])
        return is_usual and len(set(copies)) >= _LEAST_DIFFERENT_COPIES


def _is_copy(surfaces: tuple[str, ...], place: int, root_place: int) -> bool:
    """Whether a morpheme has the letters of the root's edge that it stands at, whatever their accents."""
    copy = plain(surfaces[place]).strip(HYPHEN)
    root = plain(surfaces[root_place]).strip(HYPHEN)
    return bool(copy) and (root.startswith(copy) if place < root_place else root.endswith(copy))
