"""Finding which tokens of one line stand under which of another."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Indel

from igtassist.igt.model import AFFIX, MARKS
from igtassist.igt.spelling import plain

_TOKEN = re.compile(r"\S+")
_TABBED = re.compile(r"[^\t\s](?:[^\t]*[^\t\s])?")


class Cell(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Style:
    columns: bool = False  # Toolbox's `ev -ler` over `house -PL`, rather than `ev-ler` over `house-PL`
    padded: bool = False  # with spaces, so that what belongs together starts in one column
    in_bytes: bool = True  # how columns are counted
    separator: str = " "
    hyphen: str = AFFIX
    only_tabs: bool = False  # spaces never separate, even on a line that has no tab

    def width(self, text: str) -> int:
        return len(text.encode()) if self.in_bytes else len(text)


def spelled_alike(pairs: Iterable[tuple[str, str]]) -> float:
    """From 0 to 1: how nearly the two sides spell the same thing."""
    bare = ((plain(one), plain(other)) for one, other in pairs)
    scores = [Indel.normalized_similarity(one, other) for one, other in bare if one and other]
    return sum(scores) / len(scores) if scores else 0.0


def cells(line: str, style: Style) -> list[Cell]:
    is_tabbed = style.only_tabs or (style.separator == "\t" and "\t" in line.strip())
    pattern = _TABBED if is_tabbed else _TOKEN
    return [Cell(*match.span(), match.group()) for match in pattern.finditer(line)]


def joined(line: str, group: Sequence[Cell]) -> Cell:
    return Cell(group[0].start, group[-1].end, line[group[0].start : group[-1].end])


def grouped(tokens: list[Cell], joins: Callable[[Cell, Cell], bool]) -> list[list[Cell]]:
    groups: list[list[Cell]] = []
    for token in tokens:
        if groups and joins(groups[-1][-1], token):
            groups[-1].append(token)
        else:
            groups.append([token])
    return groups


def bound(left: Cell, right: Cell) -> bool:
    return left.text[-1] in MARKS or right.text[0] in MARKS


def in_columns(above: str, heads: list[Cell], line: str, tokens: list[Cell], gaps: bool) -> list[list[Cell]] | None:
    """The tokens under each head, if the two lines are aligned in bytes or in characters."""
    for style in (Style(in_bytes=True), Style(in_bytes=False)):
        columns = {style.width(above[: head.start]): index for index, head in enumerate(heads)}
        groups: list[list[Cell]] = [[] for _ in heads]
        current, end = -1, -2
        for token in tokens:
            column = style.width(line[: token.start])
            index = columns.get(column)
            straddles = any(c in columns for c in range(column + 1, column + style.width(token.text)))
            if straddles or (
                index is None
                and (current < 0 or (gaps and token.start > end + 1 and not bound(groups[current][-1], token)))
            ):
                break
            current, end = current if index is None else index, token.end
            groups[current].append(token)
        else:
            if gaps or all(groups):
                return groups
    return None


def under_heads(
    above: str, heads: list[Cell], line: str, tokens: list[Cell], *joins: Callable[[Cell, Cell], bool]
) -> list[list[Cell]] | None:
    """Share a line's tokens among the heads above them: by columns if they are exact, else by counting."""
    if exact := in_columns(above, heads, line, tokens, gaps=False):
        return exact
    for join in joins:
        if len(groups := grouped(tokens, join)) == len(heads):
            return groups
    return in_columns(above, heads, line, tokens, gaps=True) if "  " in above.strip() + line.rstrip() else None


def by_spelling(words: list[Cell], morphs: list[Cell]) -> list[list[Cell]] | None:
    """Where marks are missing and columns have slipped: the sharing that spells the words best, if it does."""
    if len(morphs) > 200:
        return None
    best: dict[int, tuple[float, list[list[Cell]]]] = {0: (0.0, [])}
    for word in words:
        previous, best = best, {}
        for start, (cost, groups) in previous.items():
            for end in range(start + 1, min(start + 12, len(morphs)) + 1):
                spelled = plain("".join(morph.text for morph in morphs[start:end]))
                total = (
                    cost
                    + Indel.distance(plain(word.text), spelled)
                    + 0.5 * (start > 0 and bound(morphs[start - 1], morphs[start]))
                )
                if total < best.get(end, (inf,))[0]:
                    best[end] = (total, [*groups, morphs[start:end]])
    groups = best.get(len(morphs), (inf, []))[1]
    pairs = [
        (plain(word.text), plain("".join(m.text for m in group))) for word, group in zip(words, groups, strict=False)
    ]
    return (
        groups
        if pairs and min(Indel.normalized_similarity(*pair) for pair in pairs) > 0.2 and spelled_alike(pairs) > 0.75
        else None
    )
