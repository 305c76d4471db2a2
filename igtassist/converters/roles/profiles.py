"""What a track holds, alone and beside another one. Each measure is taken on a sample, when it is first asked for."""

from functools import cached_property
from typing import Any

from igtassist.converters.roles import measures, names
from igtassist.converters.roles.measures import ramp, sample, share
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.tracks import Cell, Track
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import MARKS, Kind
from igtassist.igt.spelling import kind_of, plain

_VALUES = 120  # sampled from a track of words
_SENTENCES = 40  # sampled from a track of sentences, or for a comparison
_TOKENS = 60  # read of each sentence
_VOCABULARY = 1500  # values whose words count as a track's vocabulary


def _says_something(value: str) -> bool:
    return kind_of(value) is Kind.WORD if len(value) < 40 else any(map(str.isalnum, value))


def tokens_of(line: str) -> list[str]:
    """Tabs, where a line has them, leave room for a space inside a gloss."""
    cells = line.split("\t") if "\t" in line else line.split()
    return [cell.strip() for cell in cells if cell.strip()]


class Profile:
    def __init__(self, track: Track[Any]) -> None:
        self.track = track
        self._comparisons: dict[tuple[Profile, bool], Comparison] = {}
        spread = [cell for cell in sample(track.filled, 2 * _VALUES) if _says_something(cell.value)]
        # A few real values among many placeholders would slip through the sample.
        if len(spread) < 10 < len(track.filled):
            spread = [cell for cell in track.filled[: 20 * _VALUES] if _says_something(cell.value)]
            self.size = len(spread)
        else:
            self.size = len(spread) * (len(track.filled) // (2 * _VALUES) + 1)
        self.single_words = share(len(cell.value.split(None, 1)) == 1 for cell in spread)
        self.cells: list[Cell] = list(sample(spread, _VALUES if self.single_words > 0.5 else _SENTENCES))
        self.values = [cell.value for cell in self.cells]
        self.named = names.suggested_role(track.typed_name or track.name, track.speaker)
        self.bare_name = names.without_speaker(track.name, track.speaker)

    def beside(self, base: "Profile", *, in_lines: bool) -> "Comparison":
        if (base, in_lines) not in self._comparisons:
            self._comparisons[base, in_lines] = Comparison(self, base, in_lines)
        return self._comparisons[base, in_lines]

    @cached_property
    def type_named(self) -> Role | None:
        return names.suggested_role(self.track.type_name.replace("type", " "))

    @cached_property
    def tokens(self) -> list[str]:
        found = (token for value in self.values for token in value.split()[:_TOKENS])
        return list(sample([token for token in found if _says_something(token)], 2 * _VALUES))

    @cached_property
    def length(self) -> float:
        """Tokens in a value."""
        return share(len(value.split()) for value in self.values)

    @cached_property
    def fanout(self) -> float:
        """Cells under one parent."""
        return len(self.track.cells) / len(self.track.by_parent) if self.track.divides and self.track.by_parent else 1.0

    @cached_property
    def is_cut_into_tokens(self) -> bool:
        """Whether it divides what stands above it into words, or into something smaller."""
        return self.track.divides and self.single_words > 0.6 and self.fanout > 1.3

    @cached_property
    def phones(self) -> float:
        one_letter = share(len(plain(token)) < 2 and token < "\u2e80" for token in self.tokens)
        return ramp(one_letter, 0.55, 0.75) * (1 - ramp(self.marked, 0.02, 0.1))

    @cached_property
    def codes(self) -> float:
        """A few values that come again and again."""
        return ramp(measures.repeated(self.values), 0.5, 0.7) * ramp(-self.length, -3.5, -2.5)

    @cached_property
    def labelled(self) -> float:
        return measures.labelled(self.tokens)

    @cached_property
    def hyphenated(self) -> float:
        return measures.hyphenated(self.tokens)

    @cached_property
    def marked(self) -> float:
        return measures.marked(self.tokens)

    @cached_property
    def affixes(self) -> float:
        """Unlike `marked`, this leaves out clitics, which some corpora write as words."""
        return share("-" in (token[0], token[-1]) for token in self.tokens)

    @cached_property
    def lexical(self) -> float:
        return measures.lexical(self.tokens)

    @cached_property
    def categorial(self) -> float:
        return measures.categorial(self.tokens)

    @cached_property
    def morph_types(self) -> float:
        return measures.morph_types(self.tokens)

    @cached_property
    def figures(self) -> float:
        return share(sum(map(str.isdigit, token)) > sum(map(str.isalpha, token)) for token in self.tokens)

    @cached_property
    def numbering(self) -> float:
        return measures.numbering(self.values) if self.values else 0.0

    @cached_property
    def prose(self) -> float:
        return measures.prose([value for value in self.values if not value.isdecimal()])

    @cached_property
    def punctuated(self) -> float:
        return share(value.rstrip("’”\"'")[-1:] in (".", "?", "!") and value[-2:-1] != " " for value in self.values)

    @cached_property
    def language(self) -> str:
        """The big language that it is in, as running text."""
        return language_tags.recognise(self.tokens)

    @cached_property
    def gloss_language(self) -> str:
        values = [cell.value for cell in sample(self.track.filled, _VOCABULARY)]
        return language_tags.recognise_glosses(values if self.single_words > 0.5 else sample(values, 4 * _SENTENCES))

    @cached_property
    def words(self) -> list[str]:
        """Its sampled words, without those too short to tell one language from another."""
        return [word for word in map(plain, self.tokens) if len(word) > 2]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        tokens = {token for cell in self.track.filled[:_VOCABULARY] for token in cell.value.split()}
        return frozenset(word for word in map(plain, tokens) if len(word) > 2)


def _descend(cells: list[Any], tracks: list[Track[Any]]) -> list[str]:
    for track in tracks:
        cells = [child for parent in cells for child in track.under(parent)]
    return [cell.value for cell in cells[: 4 * _TOKENS]]


def _spoken(tokens: list[str]) -> list[str]:
    return [token for token in tokens if _says_something(token) or token.strip(MARKS) == leipzig.EMPTY]


def _by_word(tokens: list[str]) -> list[str]:
    """Toolbox's `ev -ler` as one token."""
    words: list[str] = []
    for token in tokens:
        if words and (words[-1][-1] in MARKS or token[0] in MARKS):
            words[-1] += token
        else:
            words.append(token)
    return words


class Comparison:
    """A track beside the one that it would analyse or translate."""

    def __init__(self, own: Profile, base: Profile, in_lines: bool) -> None:
        """`in_lines` says that both hold whole sentences, whose tokens are to be paired."""
        self._base, self._in_lines = base, in_lines
        up, down = own.track.route_to(base.track)
        self._hangs_from_base = not down
        anchors: dict[Cell, None] = {}
        cells = sample(own.cells, _SENTENCES if in_lines or down else _VALUES)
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
        return measures.likeness(self._joined)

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
            return [(tokens_of(theirs), tokens_of(mine)) for theirs, mine in self._joined]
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
    def word_for_word(self) -> float:
        """As `in_step`, but of the sentences that are too long for that to be chance."""
        counts = [(len(_spoken(theirs.split())), len(_spoken(mine.split()))) for theirs, mine in self._joined]
        return share(theirs == mine for theirs, mine in counts if theirs > 2)

    @cached_property
    def finer(self) -> float:
        """Its tokens for each of the base's."""
        theirs, mine = (sum(len(row[side].split()) for row in self._joined) for side in (0, 1))
        return mine / theirs if theirs else 0.0

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Each of the base's tokens with this track's value for it."""
        found = (pair for theirs, mine in self._aligned for pair in zip(theirs, mine, strict=True))
        return list(sample([pair for pair in found if all(map(_says_something, pair))], 2 * _VALUES))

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
