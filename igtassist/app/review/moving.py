"""Where the cursor goes: the order of the sentences, the next word of a kind, and a sentence by its name."""

from collections.abc import Iterator
from itertools import chain

from igtassist.errors import IgtError
from igtassist.igt.model import SURE
from igtassist.igt.spelling import fold
from igtassist.project.references import References
from igtassist.workflows.review.board import Spot
from igtassist.workflows.review.sitting import Sitting
from igtassist.workflows.review.steps import Tab


def sort(sitting: Sitting, tab: Tab, *, useful: bool) -> None:
    """Put a tab's sentences in the texts' order, or the most useful first."""
    tab.order = sitting.board.most_useful() if useful else range(len(sitting.board.rows))
    tab.sorted_at = sitting.ranking.lessons if useful else None


def sort_again(sitting: Sitting, tab: Tab, kept: int) -> None:
    """Decisions change what is most useful. The first `kept` sentences, which may have been seen, stay in place."""
    if tab.sorted_at not in (None, sitting.ranking.lessons):
        tab.order = list(dict.fromkeys([*tab.order[:kept], *sitting.board.most_useful()]))
        tab.sorted_at = sitting.ranking.lessons


def of_kind(sitting: Sitting, number: int, kind: str) -> list[int]:
    """The words of a row that are `open`, `unsure` or `changed`, or else `any`."""
    row = sitting.board.rows[number]
    if kind == "any":
        return [position for position, word in enumerate(row.source.words) if word.is_word]
    if kind == "unsure":
        return [i for i in row.open if not row.offers[i] or row.offers[i][0].confidence < SURE]
    return [i for i in row.open if kind == "open" or (number, i) in sitting.changed] if row.offers else []


def after(sitting: Sitting, tab: Tab, spot: Spot, kind: str, *, by_sentence: bool) -> Iterator[Spot]:
    """The words of a kind after a spot. For a kind other than `any`, they go on from the top."""
    number, position = spot
    at = tab.order.index(number)
    if not by_sentence:
        yield from ((number, i) for i in of_kind(sitting, number, kind) if i > position)
    for later in chain(tab.order[at + 1 :], () if kind == "any" else tab.order[: at + 1]):
        yield from ((later, i) for i in of_kind(sitting, later, kind))


def before(sitting: Sitting, tab: Tab, spot: Spot, kind: str, *, by_sentence: bool) -> Iterator[Spot]:
    """The words of a kind before a spot, the nearest first. By sentence, each sentence's first comes first."""
    number, position = spot
    if not by_sentence:
        yield from ((number, i) for i in reversed(of_kind(sitting, number, kind)) if i < position)
    for earlier in reversed(tab.order[: tab.order.index(number)]):
        words = of_kind(sitting, earlier, kind)
        yield from ((earlier, i) for i in (words if by_sentence else reversed(words)))


def sentence_named(sitting: Sitting, name: str, first: int) -> int:
    """The row that the user calls so, in the text that begins at row `first`. A full reference may be another's."""
    wanted, rows = fold(name.strip()), range(len(sitting.origins))
    own = [number for number in rows[first:] if sitting.origins[number].text == first]
    references = References([sitting.entry(number).name for number in own])
    found = [own[place] for place in references.named(name)]
    if not found and any(map(str.isalpha, wanted)):
        found = [number for number in rows if fold(sitting.board.rows[number].source.id) == wanted]
    if not found:
        start, end = sitting.entry(first), sitting.entry(max(own))
        raise IgtError(f"There is no sentence {name} in {start.title}, which goes from {start.name} to {end.name}.")
    return found[0]
