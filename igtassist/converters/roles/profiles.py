"""What a track holds. Each measure is taken on a sample, when it is first asked for."""

from functools import cached_property
from typing import Any

from igtassist.converters.roles import measures, names
from igtassist.converters.roles.comparison import Comparison
from igtassist.converters.roles.measures import SENTENCES, TOKENS, VALUES, ramp, says_something, share
from igtassist.converters.roles.names import Role
from igtassist.converters.roles.tracks import Cell, Track
from igtassist.igt import language_tags
from igtassist.igt.sampling import sample
from igtassist.igt.spelling import plain

_VOCABULARY = 1500  # values whose words count as a track's vocabulary


class Profile:
    def __init__(self, track: Track[Any]) -> None:
        self.track = track
        self._comparisons: dict[tuple[Profile, bool], Comparison] = {}
        spread = [cell for cell in sample(track.filled, 2 * VALUES) if says_something(cell.value)]
        # A few real values among many placeholders would slip through the sample.
        if len(spread) < 10 < len(track.filled):
            spread = [cell for cell in track.filled[: 20 * VALUES] if says_something(cell.value)]
            self.size = len(spread)
        else:
            self.size = len(spread) * (len(track.filled) // (2 * VALUES) + 1)
        self.single_words = share(len(cell.value.split(None, 1)) == 1 for cell in spread)
        self.cells: list[Cell] = list(sample(spread, VALUES if self.single_words > 0.5 else SENTENCES))
        self.values = [cell.value for cell in self.cells]
        self.named = track.named_role
        self.bare_name = names.without_speaker(track.name, track.speaker)

    def beside(self, base: "Profile", *, in_lines: bool) -> Comparison:
        if (base, in_lines) not in self._comparisons:
            self._comparisons[base, in_lines] = Comparison(self, base, in_lines)
        return self._comparisons[base, in_lines]

    @cached_property
    def type_named(self) -> Role | None:
        return names.suggested_role(self.track.type_name.replace("type", " "))

    @cached_property
    def tokens(self) -> list[str]:
        found = (token for value in self.values for token in value.split()[:TOKENS])
        return list(sample([token for token in found if says_something(token)], 2 * VALUES))

    @cached_property
    def length(self) -> float:
        """Tokens in a value."""
        return share(len(value.split()) for value in self.values)

    @cached_property
    def fanout(self) -> float:
        """Cells under one parent."""
        return len(self.track.cells) / len(self.track.by_parent) if self.track.divides and self.track.by_parent else 1.0

    @property
    def is_divided(self) -> bool:
        """Whether more than the odd parent has several cells here."""
        return self.fanout > 1.05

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
    def compound(self) -> float:
        return measures.compound(self.tokens)

    @cached_property
    def alphabet(self) -> frozenset[str]:
        return frozenset(measures.spelling_of("".join(cell.value for cell in self.track.filled[:_VOCABULARY])))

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
        return language_tags.recognise_glosses(values if self.single_words > 0.5 else sample(values, 4 * SENTENCES))

    @cached_property
    def words(self) -> list[str]:
        """Its sampled words, without those too short to tell one language from another."""
        return [word for word in map(plain, self.tokens) if len(word) > 2]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        tokens = {token for cell in self.track.filled[:_VOCABULARY] for token in cell.value.split()}
        return frozenset(word for word in map(plain, tokens) if len(word) > 2)
