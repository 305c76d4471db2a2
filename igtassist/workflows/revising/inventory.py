"""`list`: the labels, morphemes and words of a corpus, counted from its index."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from igtassist.choices import INVENTORIES
from igtassist.collector import paused_collector
from igtassist.igt import leipzig
from igtassist.igt.abbreviations import Explanations, standard_explanation
from igtassist.igt.labels import Labels, label_key, labels_in, pieces_of
from igtassist.igt.spelling import fold, peel, plain
from igtassist.project.uses import Level, Term, UseStatus
from igtassist.workflows.revising.allomorphs import allomorph_groups
from igtassist.workflows.revising.texts import Indexed

LEVELS = dict(zip(INVENTORIES, (Level.LABEL, Level.MORPHEME, Level.WORD), strict=True))


@dataclass(slots=True)
class Item:
    """A label, a morpheme or a word. Only what people have glossed gives it its glosses and categories."""

    form: str
    count: int = 0  # uses that a person has glossed
    unconfirmed: int = 0  # uses that are suggested, guessed or not glossed
    glosses: dict[str, int] = field(default_factory=dict)  # for a label, those that it stands in
    categories: dict[str, int] = field(default_factory=dict)
    variants: list[str] = field(default_factory=list)  # other items that may be the same
    explanation: str = ""  # of a label: the project's own, or else that of the Leipzig list
    terms: list[Term] = field(default_factory=list, repr=False, compare=False)  # by which the index finds its uses

    def add(self, term: Term, uses: int) -> None:
        self.terms.append(term)
        if term.status is not UseStatus.HUMAN:
            self.unconfirmed += uses
            return
        self.count += uses
        self.glosses[term.gloss] = self.glosses.get(term.gloss, 0) + uses
        if term.category:
            self.categories[term.category] = self.categories.get(term.category, 0) + uses


@paused_collector()
def items_of(language: Indexed, level: Level) -> list[Item]:
    """The commonest first, as are each item's glosses and categories."""
    items: dict[Hashable, Item] = {}
    for key, term, uses in _keyed(language, level):
        if key not in items:
            items[key] = Item(str(key) if level is Level.LABEL else _spelling(language, term))
        items[key].add(term, uses)
    found = sorted(items.values(), key=lambda item: (-item.count, -item.unconfirmed, item.form))
    for item in found:
        item.glosses, item.categories = _commonest_first(item.glosses), _commonest_first(item.categories)
    {Level.LABEL: _like_labels, Level.MORPHEME: _allomorphs, Level.WORD: _like_words}[level](found)
    return found


def explain(labels: Iterable[Item], own: Explanations) -> None:
    for item in labels:
        item.explanation = own.get(label_key(item.form)) or standard_explanation(item.form)


def sorted_by(items: Iterable[Item], column: str, *, backwards: bool = False) -> list[Item]:
    """Counts go down, and the rest is alphabetical, with the items that have nothing there at its end."""

    def key(item: Item) -> tuple[int, str]:
        if column in ("count", "unconfirmed"):
            return -getattr(item, column), ""
        texts = {"form": [item.form], "gloss": item.glosses, "category": item.categories, "variants": item.variants}
        first = plain(next(iter(texts[column]), ""))
        return not first, first

    return sorted(items, key=key, reverse=backwards)


def _keyed(language: Indexed, level: Level) -> Iterator[tuple[Hashable, Term, int]]:
    """Each term with the item that it belongs to. Letter case tells labels apart, since it is what goes astray."""
    terms = [(term, uses) for term, uses in language.index.terms() if (term.morpheme is None) == (level is Level.WORD)]
    if level is Level.WORD:
        yield from ((fold(term.form), term, uses) for term, uses in terms)
    elif level is Level.MORPHEME:
        yield from (((fold(term.form), term.sides), term, uses) for term, uses in terms if term.form)
    else:
        labels = _labels_by_gloss({term.gloss for term, _ in terms}, language.labels)
        yield from ((label, term, uses) for term, uses in terms for label in labels[term.gloss])


def _labels_by_gloss(glosses: set[str], labels: Labels) -> dict[str, list[str]]:
    """`Pl` and `3sg` count as labels where `PL` and `3SG` are some. A plain word such as `all` does not."""
    known = {fold(label) for gloss in glosses for label in labels_in(gloss, labels)}

    def is_label(piece: str) -> bool:
        is_plain_word = piece.isalpha() and piece.islower()
        return bool(labels_in(piece, labels)) or (fold(piece) in known and not is_plain_word)

    return {gloss: list(filter(is_label, pieces_of(gloss))) for gloss in glosses}


def _spelling(language: Indexed, term: Term) -> str:
    """As it is written, and without the capital that only a sentence's first word has."""
    use = language.index.first(term)
    word = language.index.word(use)
    if term.morpheme is None:
        spelled = word.form if len(word.form) == len(term.form) else peel(word.form)[1]
    else:
        spelled = word.morphemes[term.morpheme].marked
    is_name = term.gloss[:1].isupper() and not leipzig.is_label(term.gloss)
    return spelled[:1].lower() + spelled[1:] if not use.word and not is_name else spelled


def _commonest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(Counter(counts).most_common()) if len(counts) > 1 else counts


def _relate(groups: Iterable[list[Item]]) -> None:
    for group in (group for group in groups if len(group) > 1):
        for item in group:
            item.variants += [other.form for other in group if other is not item and other.form not in item.variants]


def _like_labels(items: list[Item]) -> None:
    groups = defaultdict(list)
    for item in items:
        groups[plain(item.form)].append(item)
    _relate(groups.values())


def _allomorphs(items: list[Item]) -> None:
    by_sense: dict[tuple[str, tuple[bool, bool]], dict[str, Item]] = defaultdict(dict)
    for item in items:
        for gloss in item.glosses:
            by_sense[gloss, item.terms[0].sides][item.form] = item
    for (gloss, sides), own in by_sense.items():
        if len(own) > 1:
            groups = allomorph_groups({form: its.glosses[gloss] for form, its in own.items()}, are_stems=not any(sides))
            _relate([own[form] for form in group] for group in groups)


def _like_words(items: list[Item]) -> None:
    """Spellings that people have given the very same morphemes and glosses."""
    groups: dict[tuple[str, str], dict[str, Item]] = defaultdict(dict)
    for item in items:
        for term in item.terms:
            if term.status is UseStatus.HUMAN:
                groups[term.morphs or plain(term.form), term.gloss][item.form] = item
    _relate(list(group.values()) for group in groups.values())
