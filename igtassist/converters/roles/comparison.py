"""What a track holds beside another one. Each measure is taken on a sample, when it is first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from igtassist.converters.roles import measures
from igtassist.converters.roles.measures import SENTENCES, TOKENS, VALUES, ramp, says_something, share
from igtassist.converters.roles.tracks import Cell, Track
from igtassist.igt import leipzig
from igtassist.igt.model import MARKS
from igtassist.igt.sampling import sample
from igtassist.igt.spelling import plain

if TYPE_CHECKING:
    from igtassist.converters.roles.profiles import Profile

_MANY_ROWS = 6
_FEWEST_MARKS = 3  # for a line to match by more than chance


def _tokens_of(line: str) -> list[str]:
    """Tabs, where a line has them, leave room for a space inside a gloss."""
    cells = line.split("\t") if "\t" in line else line.split()
    return [cell.strip() for cell in cells if cell.strip()]


def _descend(cells: list[Any], tracks: list[Track[Any]]) -> list[str]:
    for track in tracks:
        cells = [child for parent in cells for child in track.under(parent)]
    return [cell.value for cell in cells[: 4 * TOKENS]]


def _spoken(tokens: list[str]) -> list[str]:
    return [token for token in tokens if says_something(token) or token.strip(MARKS) == leipzig.EMPTY]


def _by_word(tokens: list[str]) -> list[str]:
    """Toolbox's `ev -ler` as one token."""
    words: list[str] = []
    for token in tokens:
        if words and (words[-1][-1] in MARKS or token[0] in MARKS):
            words[-1] += token
        else:
            words.append(token)
    return words


def _analysed_part(theirs: str, mine: str) -> tuple[str, str]:
    """Two lines without the words that have only a placeholder under them."""
    if leipzig.EMPTY not in mine:
        return theirs, mine
    words, analyses = _spoken(_by_word(theirs.split())), _spoken(_by_word(mine.split()))
    if len(words) != len(analyses):
        return theirs, mine
    pairs = [pair for pair in zip(words, analyses, strict=True) if pair[1] != leipzig.EMPTY]
    return " ".join(word for word, _ in pairs), " ".join(analysis for _, analysis in pairs)


class Comparison:
    """A track beside the one that it would analyse or translate."""

    def __init__(self, own: "Profile", base: "Profile", in_lines: bool) -> None:
        """`in_lines` says that both hold whole sentences, whose tokens are to be paired."""
        self._base, self._in_lines = base, in_lines
        up, down = own.track.route_to(base.track)
        self._hangs_from_base = not down
        anchors: dict[Cell, None] = {}
        cells = sample(own.cells, SENTENCES if in_lines or down else VALUES)
        for cell in cells:
            above: Cell | None = cell
            for track in up:
                above = above.parent if above and track.by_parent else None
            if above:
                anchors[above] = None
        rows = [(_descend([cell], list(down)), _descend([cell], list(up[::-1]))) for cell in anchors]
        self.rows = [(theirs, mine) for theirs, mine in rows if any(theirs)]
        self.stands_alone = 1 - len(self.rows) / len(rows) if rows else float(bool(cells))

    @cached_property
    def _joined(self) -> list[tuple[str, str]]:
        return [(" ".join(theirs), " ".join(mine)) for theirs, mine in self.rows]

    @cached_property
    def spells(self) -> float:
        return measures.likeness([_analysed_part(theirs, mine) for theirs, mine in self._joined])

    @property
    def is_spelled_alike(self) -> bool:
        """Morphs and their words are at least this much alike, even in two scripts."""
        return self.spells > 0.55

    @property
    def is_same_speech(self) -> bool:
        return self.is_spelled_alike or self.word_for_word >= 0.8

    @cached_property
    def has_other_letters(self) -> bool:
        """Whether it is in another orthography than the base, as opposed to having a few special signs."""
        letters = measures.spelling_of("".join(mine for _, mine in self._joined))
        return share(letter not in self._base.alphabet for letter in letters[:2000]) > 0.05

    @cached_property
    def shares_words(self) -> float:
        """The share of the base's words that it has too, wherever they stand in the row."""
        found = []
        for theirs, mine in self._joined:
            words = set(map(plain, mine.split()[:TOKENS]))
            found += [word in words for word in map(plain, theirs.split()[:TOKENS]) if word]
        return share(found)

    @cached_property
    def same_spelling(self) -> float:
        """The share of pairs that differ at most in diacritics and punctuation."""
        return share(plain(theirs) == plain(mine) for theirs, mine in self.pairs)

    @cached_property
    def lengths_follow(self) -> float:
        """Long sentences have long translations."""
        return measures.lengths_agree(self._joined)

    @cached_property
    def _units(self) -> list[tuple[list[str], list[str]]]:
        if self._in_lines:
            return [(_tokens_of(theirs), _tokens_of(mine)) for theirs, mine in self._joined]
        if self._hangs_from_base:
            return [(theirs, ["-".join(filter(None, mine))]) for theirs, mine in self.rows]
        return self.rows

    @cached_property
    def _aligned(self) -> list[tuple[list[str], list[str]]]:
        found = []
        for theirs, mine in self._units:
            readings = [(theirs, mine), (_spoken(theirs), _spoken(mine))]
            if self._in_lines:
                readings.append((_spoken(_by_word(theirs)), _spoken(_by_word(mine))))
            found += [reading for reading in readings if len(reading[0]) == len(reading[1])][:1]
        return found

    @cached_property
    def in_step(self) -> float:
        """The share of rows that have one token for each of the base's."""
        return len(self._aligned) / len(self.rows) if self.rows else 0.0

    @cached_property
    def marks_alike(self) -> float:
        """How nearly a line has as many boundary marks and tokens as the base, row by row. 0 if it is not cut."""
        marks = [(measures.count_marks(theirs), measures.count_marks(mine)) for theirs, mine in self._joined]
        if not self._in_lines or sum(theirs for theirs, _ in marks) < _FEWEST_MARKS:
            return 0.0
        tokens = [(len(theirs), len(mine)) for theirs, mine in self._units]
        return min(measures.agreement(marks), measures.agreement(tokens))

    @property
    def keeps_step(self) -> float:
        """By its tokens or by its marks. Glosses with spaces put many a true line out of step, so most is enough."""
        return max(ramp(self.in_step, 0.25, 0.6), ramp(self.marks_alike, 0.45, 0.7))

    @property
    def is_mark_for_mark(self) -> bool:
        return self.marks_alike > 0.6 and self.in_step > 0.4

    @property
    def is_token_for_token(self) -> bool:
        return len(self._long_rows) > 2 and self.word_for_word > 0.8

    @property
    def is_always_word_for_word(self) -> bool:
        """A translation has as many words as its sentence now and then, but not in so many."""
        return len(self._long_rows) >= _MANY_ROWS and self.word_for_word > 0.9

    @cached_property
    def ignores_cuts(self) -> float:
        """Of the rows in which the base is cut, the share in which a line has one plain token for each word."""
        found = []
        for theirs, mine in self._joined:
            if marks := measures.count_marks(theirs):
                is_by_word = len(_spoken(_tokens_of(mine))) == len(_spoken(_by_word(_tokens_of(theirs))))
                found.append(is_by_word and 2 * measures.count_marks(mine) < marks)
        return share(found)

    @cached_property
    def _long_rows(self) -> list[tuple[int, int]]:
        """The numbers of tokens in the rows that are too long to be in step by chance."""
        counts = [(len(_spoken(theirs.split())), len(_spoken(mine.split()))) for theirs, mine in self._joined]
        return [(theirs, mine) for theirs, mine in counts if theirs > 2]

    @property
    def word_for_word(self) -> float:
        """As `in_step`, but only of the long rows."""
        return share(theirs == mine for theirs, mine in self._long_rows)

    @cached_property
    def finer(self) -> float:
        """Its tokens for each of the base's."""
        theirs, mine = (sum(len(row[side].split()) for row in self._joined) for side in (0, 1))
        return mine / theirs if theirs else 0.0

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Each of the base's tokens with this track's value for it."""
        found = (pair for theirs, mine in self._aligned for pair in zip(theirs, mine, strict=True))
        return list(sample([pair for pair in found if all(map(says_something, pair))], 2 * VALUES))

    @cached_property
    def cut_alike(self) -> float:
        """Of the base's tokens with hyphens inside, the share whose parts it matches one for one."""
        sizes = [(len(leipzig.cut(form)), len(leipzig.cut(value))) for form, value in self.pairs]
        return share(forms == values for forms, values in sizes if forms > 1)

    @cached_property
    def _parts(self) -> list[tuple[str, str]]:
        if self._base.hyphenated < 0.1 or self.cut_alike < 0.6:
            return self.pairs
        cut = ((leipzig.cut(form), leipzig.cut(value)) for form, value in self.pairs)
        return [(form[1], value[1]) for forms, values in cut for form, value in zip(forms, values, strict=False)]

    @cached_property
    def variety(self) -> float:
        return measures.variety(self._parts)

    @cached_property
    def inconstant(self) -> float:
        return measures.inconstant(self._parts)

    @cached_property
    def same_lengths(self) -> float:
        return measures.lengths_agree(self.pairs) if len(self.pairs) > 10 else 0.0
