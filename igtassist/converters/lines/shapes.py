"""How a line was spaced and where its placeholders stood, without its words: enough to give its bytes back."""

import re
from collections.abc import Sequence

from igtassist.igt.leipzig import EMPTY

_WORD = re.compile(r"(?<![^\s\-=~–])[^\s\-=~–\w]*+\w[^\s\-=~–]*")
_PLAIN = "x"  # a space before each token, and nothing else to know


def words_in(line: str) -> list[str]:
    return _WORD.findall(line)


def shape_of(line: str) -> str:
    """` ev  -ler ***` has the shape `1_2-_1***`."""
    if line.strip() and EMPTY not in line and line == _plain(line):
        return _PLAIN
    return re.sub(r" +", lambda spaces: str(len(spaces[0])), _WORD.sub("_", line))


def _plain(line: str) -> str:
    return "".join(" " + token for token in line.split() if token != EMPTY)


def restored(shape: str, line: str, fillers: Sequence[str] = ()) -> str | None:
    """A line's words in a shape, if they fit. `fillers` are pauses and the like, which we may have repeated on it."""
    if shape == _PLAIN:
        return _plain(line)
    pieces = re.sub(r"\d{1,4}", lambda count: " " * int(count[0]), shape).split("_")
    words = words_in(line)
    if len(words) != len(pieces) - 1:
        repeated = {word for filler in fillers for word in words_in(filler)}
        words = [word for word in words if word not in repeated]
    if len(words) != len(pieces) - 1:
        return None
    return "".join(piece + word for piece, word in zip(pieces, [*words, ""], strict=True))
