"""What real projects have and the prior's corpora mostly lack, put into their sentences on purpose.

Each function that takes `random` and returns a `Change` makes one variation up.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from igtassist.igt.leipzig import is_label, stem_rank
from igtassist.models.examples import Example, LexiconEntry, Parse, ParsePart, Token

Change = Callable[[Token], Token]

SHAPES = 10  # that `word_shape` has
DICTIONARY_COVERAGE = (0.2, 0.95)
DICTIONARY_WORDING = 0.25  # at most so many entries have another gloss than the texts
INVENTED_LABEL = "ZZ"


def changed(examples: Sequence[Example], change: Change) -> list[Example]:
    return [
        example._replace(tokens=tuple(change(token) if token.parse else token for token in example.tokens))
        for example in examples
    ]


def parses_in(examples: Sequence[Example]) -> list[Parse]:
    return [token.parse for example in examples for token in example.tokens if token.parse]


def stem_place(parse: Parse) -> int:
    return max(range(len(parse)), key=lambda place: stem_rank(parse[place].form, parse[place].gloss))


def with_parse(token: Token, parse: Sequence[ParsePart]) -> Token:
    return token._replace(parse=tuple(parse), given=token.given and tuple(parse), categories=())


def reworded(gloss: str, *, alike: bool) -> str:
    """Another gloss, which either still looks like the words that translate this one, or does not."""
    if is_label(gloss):
        return f"{gloss}.{INVENTED_LABEL}" if alike else gloss[::-1] + INVENTED_LABEL
    return f"{gloss}e" if alike else f"{gloss[::-1]}o"


def drift(share: float, random: np.random.Generator) -> Change:
    """Other labels for a share of the glosses or morphemes, or one morpheme where there were two."""
    consistency = random.choice([1.0, 1.0, 0.85])
    salt = random.integers(2**31)

    def chance(*names: str) -> float:
        """From 0 to 1, and always the same for the same names."""
        return zlib.crc32(f"{salt} {names}".encode()) / 2**32

    def relabelled(part: ParsePart) -> ParsePart:
        if min(chance(part.gloss), chance(part.form, part.gloss)) > share / 2:
            return part
        return part._replace(gloss=reworded(part.gloss, alike=chance(part.gloss, "alike") < 0.5))

    def change(token: Token) -> Token:
        if random.random() > consistency:
            return token
        *parse, last = token.parse
        if parse and chance(token.key, "merged") < share / 4:
            merged = parse[-1]._replace(form=parse[-1].form + last.form, gloss=f"{parse[-1].gloss}.{last.gloss}")
            return with_parse(token, [*parse[:-1], merged])
        return with_parse(token, list(map(relabelled, token.parse)))

    return change


def slips(random: np.random.Generator) -> Change:
    """Now and then a mistyped gloss."""
    share = random.uniform(0, 0.02)

    def change(token: Token) -> Token:
        if random.random() > share:
            return token
        parse = list(token.parse)
        place = random.integers(len(parse))
        parse[place] = parse[place]._replace(gloss=parse[place].gloss + random.choice(list("QWXYZ")))
        return with_parse(token, parse)

    return change


def one_label_for_names(token: Token) -> Token:
    parse = [
        part._replace(gloss="PN") if part.gloss.istitle() and len(part.gloss) > 2 else part for part in token.parse
    ]
    return with_parse(token, parse)


def word_shape(examples: Sequence[Example], number: int, share: float, random: np.random.Generator) -> Change:
    """A reduplication, an infix, a circumfix, a compound or a sound change, in a share of the segmented words."""
    stems = Counter(parse[stem_place(parse)] for parse in parses_in(examples))
    nouns = [stem._replace(lead="-", trail="") for stem in stems if len(stem.form) > 2 and not is_label(stem.gloss)]
    letters = [letter for stem in stems for letter in stem.form] or ["a"]
    affix, other_affix = ("".join(random.choice(letters, 2)) for _ in range(2))
    length = random.integers(2, 4)

    def added(form: str) -> ParsePart:
        return ParsePart(form, INVENTED_LABEL, "-")

    # Each takes a stem, and gives its new spelling, and the morphemes to put before it and after it.
    shapes: list[Callable[[str], tuple[str, list[ParsePart], list[ParsePart]]]] = [
        lambda stem: (stem[:length] + stem, [added(stem[:length])], []),
        lambda stem: (stem + stem, [added(stem)], []),
        lambda stem: (stem + stem, [], [added(stem)]),
        lambda stem: (stem + stem[-length:], [], [added(stem[-length:])]),
        lambda stem: (stem[:1] + affix + stem[1:], [], [added(affix)]),
        lambda stem: (stem[: length - 1] + affix + stem[length - 1 :], [added(affix)], []),
        lambda stem: (affix + stem + other_affix, [added(affix)], [added(other_affix)]),
        lambda stem: (stem[:-1] + other_affix[0] + affix, [], [added(affix)]),
        lambda stem: (affix + other_affix[0] + stem[1:], [added(affix)], []),
        lambda stem: (stem + (second := nouns[random.integers(len(nouns))]).form, [], [second]),
    ]
    shape = shapes[number if nouns else 0]

    def change(token: Token) -> Token:
        place = stem_place(token.parse)
        stem = token.parse[place]
        if random.random() > share or is_label(stem.gloss) or len(stem.form) < 3 or stem.form not in token.key:
            return token
        spelling, before, after = shape(stem.form)
        parts = [*before, stem._replace(lead="-", trail=""), *after]
        parts[0] = parts[0]._replace(lead=stem.lead)
        parts[-1] = parts[-1]._replace(trail=stem.trail)
        key = token.key.replace(stem.form, spelling, 1)
        return with_parse(token._replace(key=key, text=key), [*token.parse[:place], *parts, *token.parse[place + 1 :]])

    return change


def entries_of(parse: Parse) -> list[LexiconEntry]:
    """A word's morphemes as a dictionary would list them."""
    stem = stem_place(parse)
    prefixes = [
        LexiconEntry(part.form, part.gloss, trail=parse[place + 1].lead) for place, part in enumerate(parse[:stem])
    ]
    suffixes = [LexiconEntry(part.form, part.gloss, lead=part.lead) for part in parse[stem + 1 :]]
    return [*prefixes, LexiconEntry(parse[stem].form, parse[stem].gloss), *suffixes]


def random_dictionary(
    examples: Sequence[Example], corpus: Sequence[Example], random: np.random.Generator
) -> list[LexiconEntry]:
    """Some morphemes of these examples. Only a gloss that the corpus has too may be worded otherwise there."""
    in_corpus = {part.gloss for parse in parses_in(corpus) for part in parse}
    entries = dict.fromkeys(entry for parse in parses_in(examples) for entry in entries_of(parse))
    coverage = random.uniform(*DICTIONARY_COVERAGE)
    wording = max(random.uniform(-DICTIONARY_WORDING, DICTIONARY_WORDING), 0)
    return [
        entry._replace(gloss=reworded(entry.gloss, alike=True))
        if entry.gloss in in_corpus and random.random() < wording
        else entry
        for entry in entries
        if entry.form and random.random() < coverage
    ]
