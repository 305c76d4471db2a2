"""Finding sentences by what people call them: their references, or else their numbers in their text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from igtassist.igt.spelling import fold

_DIGITS = re.compile(r"\d{1,18}")
_FLEX_NUMBER = re.compile(r"\d+(\.\d+)?")  # a paragraph, and perhaps a sentence in it
_THROUGH = re.compile(r"-|–|\.\.")


class References:
    """The names of one text's sentences. What is found are their places in that list."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = [fold(name) for name in names]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for place, name in enumerate(self._names):
            found[name].append(place)
        return dict(found)

    @cached_property
    def _by_number(self) -> dict[int, list[int]]:
        """Of the numbers in a name, such as `2014_frog_007`, the one that counts the sentences varies most."""
        numbered = {place: list(map(int, _DIGITS.findall(name))) for place, name in enumerate(self._names)}
        numbered = {place: numbers for place, numbers in numbered.items() if numbers}
        if all(_FLEX_NUMBER.fullmatch(self._names[place]) for place in numbered):
            position = 0
        else:
            shared = range(min(map(len, numbered.values())))
            position = max([-1, *shared], key=lambda at: len({numbers[at] for numbers in numbered.values()}))
        found = defaultdict(list)
        for place, numbers in numbered.items():
            found[numbers[position]].append(place)
        return dict(found)

    def exactly(self, name: str) -> list[int]:
        return self._by_name.get(fold(name.strip()), [])

    def named(self, name: str) -> list[int]:
        """The number or the end of a reference will do."""
        name = name.strip()
        if found := self.exactly(name):
            return found
        if _DIGITS.fullmatch(name):
            return self._by_number.get(int(name), [])
        ending = re.compile(rf"\W{re.escape(fold(name))}$")
        return [place for place, whole in enumerate(self._names) if ending.search(whole)]

    def in_range(self, span: str) -> list[int]:
        """From one sentence to another, as in `3-7`. A reference may have hyphens itself, so each is tried."""
        for joint in _THROUGH.finditer(span):
            first, last = span[: joint.start()].strip(), span[joint.end() :].strip()
            if _DIGITS.fullmatch(first) and _DIGITS.fullmatch(last):
                numbers = [number for number in self._by_number if int(first) <= number <= int(last)]
                return sorted(place for number in numbers for place in self._by_number[number])
            if first and last and (starts := self.named(first)) and (ends := self.named(last)):
                return list(range(starts[0], ends[-1] + 1))
        return []
