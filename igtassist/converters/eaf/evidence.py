"""Measures of a tier's content, each taken on a sample and only when it is asked for."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property

from igtassist.converters import clues
from igtassist.converters.eaf.tiers import Annotation, Tier
from igtassist.converters.patching.record import GUESS, SUGGESTED, UNSURE
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import AFFIX, MARKS, Kind
from igtassist.igt.spelling import kind_of, plain

REVIEW_TYPE = "igtassist-review"
FLAGS = (SUGGESTED, UNSURE, GUESS)


def related(annotation: Annotation, tier: Tier, wanted: Tier) -> list[Annotation]:
    """The annotations on `wanted` that belong with one on `tier`: up to a common ancestor, then down."""
    path: list[Tier] = []
    above: Tier | None = wanted
    while above:
        path.append(above)
        above = above.parent
    while tier not in path:
        if not tier.parent or not tier.by_parent or not annotation.parent:
            return []
        annotation, tier = annotation.parent, tier.parent
    found = [annotation]
    for below in reversed(path[: path.index(tier)]):
        found = [child for parent in found for child in below.under(parent)]
    return found


def partners(tier: Tier, of: Callable[[Tier], "Evidence"]) -> list[Tier]:
    """A tier, and those below it that have one annotation for each of its own."""
    single = (t for t in tier.children if not t.divides or (t.annotations and of(t).fanout < 1.1 and not t.timed))
    return [tier, *(partner for child in single for partner in partners(child, of))]


def overlap(one: Tier, other: Tier) -> float:
    """The share of the shorter tier's annotations that mostly coincide with one on the longer."""
    short, long = sorted(
        ([(a.start, a.end) for a in t.annotations if a.start is not None and a.end is not None] for t in (one, other)),
        key=len,
    )
    long.sort()
    hits = []
    for start, end in clues.sample(short):
        index = bisect_right(long, ((start + end) // 2, 2**62)) - 1
        hits.append(
            index >= 0
            and min(end, long[index][1]) - max(start, long[index][0])
            > 0.7 * max(end - start, long[index][1] - long[index][0])
        )
    return clues.share(hits)


class Evidence:
    def __init__(self, tier: Tier) -> None:
        self.tier = tier

    @cached_property
    def _sample(self) -> list[Annotation]:
        return [a for a in clues.sample(self.tier.filled, 250) if kind_of(a.value) is Kind.WORD]

    @cached_property
    def values(self) -> list[str]:
        return [annotation.value for annotation in self._sample]

    @cached_property
    def is_review(self) -> bool:
        if self.tier.type_id.startswith(REVIEW_TYPE):
            return True
        values = {value.lower() for value in self.values}
        return bool(values & set(FLAGS)) and values <= {*FLAGS, "ok"}

    @cached_property
    def fanout(self) -> float:
        return len(self.tier.annotations) / (len(self.tier.by_parent) or 1)

    @cached_property
    def tokens(self) -> float:
        return clues.share(len(value.split()) for value in self.values)

    @cached_property
    def length(self) -> float:
        return clues.share(len(plain(value)) for value in self.values)

    @cached_property
    def is_wordlike(self) -> bool:
        return clues.share(
            " " not in value and any(map(str.isalpha, value)) for value in self.values
        ) > 0.6 and not clues.is_numbering(self.values)

    @cached_property
    def is_prose(self) -> bool:
        spoken = [value for value in self.values if not value.isdecimal()]
        return bool(spoken) and clues.is_prose(spoken) and not clues.is_numbering(spoken)

    @cached_property
    def language(self) -> str:
        return language_tags.recognise(self.values)

    @cached_property
    def vocabulary(self) -> set[str]:
        return {word for a in self.tier.filled[:3000] for token in a.value.split() if len(word := plain(token)) > 2}

    @cached_property
    def marked(self) -> float:
        return clues.share(value[0] in MARKS or value[-1] in MARKS for value in self.values)

    @cached_property
    def affixes(self) -> float:
        """Unlike `marked`, this leaves out clitics, which some corpora write as words."""
        return clues.share(AFFIX in (value[0], value[-1]) for value in self.values)

    @cached_property
    def hyphenated(self) -> float:
        return clues.hyphenated(self.values)

    @cached_property
    def _with_parents(self) -> list[tuple[str, str]]:
        return [(a.parent.value, a.value) for a in self._sample if a.parent] if self.tier.by_parent else []

    @cached_property
    def echo(self) -> float:
        """How nearly its annotations spell their parents."""
        return self.spells(self.tier.parent) if self.tier.parent else 0.0

    @cached_property
    def glossiness(self) -> float:
        return clues.glossiness(self._with_parents)

    @cached_property
    def cut_alike(self) -> float:
        """Of its parents with hyphens, the share whose parts it matches one for one."""
        return clues.share(
            len(leipzig.cut(form)) == len(leipzig.cut(gloss)) for form, gloss in self._with_parents if "-" in form
        )

    def _beside(self, other: Tier) -> list[tuple[str, str]]:
        pairs = []
        for annotation in self._sample[:: len(self._sample) // 60 + 1]:
            for theirs in related(annotation, self.tier, other)[:1]:
                pairs.append((" ".join(a.value for a in related(theirs, other, self.tier)), theirs.value))
        return pairs

    def spells(self, other: Tier) -> float:
        return clues.echo(self._beside(other))

    def aligned_with(self, other: Tier) -> float:
        return clues.share(len(mine.split()) == len(theirs.split()) for mine, theirs in self._beside(other))

    def shares_labels(self, other: "Evidence") -> bool:
        """Glosses in two languages still agree on `PL` and `1SG`."""
        return clues.share(mine == theirs for mine, theirs in self._beside(other.tier)) > 0.1
