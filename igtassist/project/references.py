"""Finding sentences by what people call them: their references, or else their numbers in their text."""

import re
from collections.abc import Sequence

from igtassist.igt.spelling import fold

_NUMBER = re.compile(r"^(\d+)|(\d+)\D*$")
_THROUGH = re.compile(r"-|–|\.\.")
_LONGEST_NUMBER = 18


def _number_in(name: str) -> int | None:
    """The bare number that stands for a name, as 7 does for `7.1` and for `story.007`."""
    match = _NUMBER.search(name)
    return int((match[1] or match[2])[-_LONGEST_NUMBER:]) if match else None


def named(names: Sequence[str], wanted: str) -> list[int]:
    """The places of the sentences that are called so. The number or the end of a reference will do."""
    wanted, names = fold(wanted.strip()), [fold(name) for name in names]
    if exact := [place for place, name in enumerate(names) if name == wanted]:
        return exact
    if wanted.isdecimal():
        return [place for place, name in enumerate(names) if _number_in(name) == _number_in(wanted)]
    ending = re.compile(rf"\W{re.escape(wanted)}$")
    return [place for place, name in enumerate(names) if ending.search(name)]


def in_range(names: Sequence[str], wanted: str) -> list[int]:
    """The places from one sentence to another, as in `3-7`. A reference may have hyphens itself, so each is tried."""
    for joint in _THROUGH.finditer(wanted):
        first, last = wanted[: joint.start()].strip(), wanted[joint.end() :].strip()
        if first.isdecimal() and last.isdecimal():
            numbers = range(_number_in(first) or 0, (_number_in(last) or 0) + 1)
            return [
                place for place, name in enumerate(names) if (own := _number_in(name)) is not None and own in numbers
            ]
        if first and last and (starts := named(names, first)):
            ends = [place for place in named(names, last) if place >= starts[0]]
            if ends:
                return list(range(starts[0], ends[0] + 1))
    return []
