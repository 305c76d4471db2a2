"""What the review screen can ask for. Every answer carries the status, and those of its rows that have changed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from igtassist.app.review import views
from igtassist.app.review.views import Json
from igtassist.errors import IgtError
from igtassist.igt import leipzig
from igtassist.igt.edits import same
from igtassist.igt.model import SURE, Word
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import fold
from igtassist.workflows.review import choices, index
from igtassist.workflows.review.board import Spot
from igtassist.workflows.review.sitting import Sitting, Tab
from igtassist.workflows.review.typed import Typed

WINDOW = 40  # sentences that the page draws, so that a large corpus opens as fast as a small one
_HITS, _LIKE_WORDS = 50, 300  # that are listed at a time


def _spot(sitting: Sitting, spot: list[int]) -> Spot:
    number, position = map(int, spot)
    if min(number, position) < 0 or not sitting.board.word((number, position)).is_word:
        raise LookupError(spot)
    return number, position


def _tab(sitting: Sitting, request: Json) -> Tab:
    return sitting.tab(str(request.get("tab", "")))


def _order(sitting: Sitting, request: Json) -> Json:
    _tab(sitting, request).order = sitting.board.most_useful() if request["useful"] else range(len(sitting.board.rows))
    notices, sitting.notices = sitting.notices, []
    return {"place": sitting.place, "notices": notices}


def _rows(sitting: Sitting, request: Json) -> Json:
    """A window of sentences: from a place in the order, or around a row."""
    order = _tab(sitting, request).order
    start = order.index(request["row"]) - 4 if "row" in request else int(request["start"])
    start = max(0, min(start, len(order) - WINDOW))
    numbers = order[start : start + WINDOW]
    sitting.ranking.stale |= dict.fromkeys(sitting.ranking.behind(numbers))
    return {"rows": [views.row_view(sitting, number) for number in numbers], "start": start, "total": len(order)}


def _of_kind(sitting: Sitting, number: int, kind: str) -> list[int]:
    row = sitting.board.rows[number]
    if kind == "any":
        return [position for position, word in enumerate(row.source.words) if word.is_word]
    if kind == "unsure":
        return [i for i in row.open if not row.offers[i] or row.offers[i][0].confidence < SURE]
    return [i for i in row.open if kind == "open" or (number, i) in sitting.changed] if row.offers else []


def _find(sitting: Sitting, request: Json) -> Json:
    """The next word of a kind after a spot. For a kind other than `any`, the search goes on from the top."""
    order, kind = _tab(sitting, request).order, request["kind"]
    number, position = request.get("spot") or (next(iter(order), 0), -1)
    at = order.index(number) if order else 0

    def spots() -> Iterator[Spot]:
        if request.get("backwards"):
            own = [i for i in _of_kind(sitting, number, kind) if i < position and not request.get("bySentence")]
            yield from ((number, i) for i in reversed(own))
            for earlier in reversed(order[:at]):
                yield earlier, _of_kind(sitting, earlier, kind)[0 if request.get("bySentence") else -1]
        else:
            own = [i for i in _of_kind(sitting, number, kind) if i > position and not request.get("bySentence")]
            yield from ((number, i) for i in own)
            for later in chain(order[at + 1 :], () if kind == "any" else order[: at + 1]):
                yield from ((later, i) for i in _of_kind(sitting, later, kind))

    spot = next(spots(), None) if order else None
    return {"spot": spot, "leftOut": views.left_out(sitting) if not spot and kind == "open" else 0}


def _sentence(sitting: Sitting, request: Json) -> Json:
    """A sentence by its name, or by its number in a text."""
    wanted, first = fold(str(request["name"]).strip()), int(request["text"])
    rows, origins = sitting.board.rows, sitting.origins
    named = [n for n in chain(range(first, len(rows)), range(first)) if fold(rows[n].source.id) == wanted]
    counted = [first + int(wanted) - 1] if wanted.isdecimal() else []
    found = [n for n in counted if first <= n < len(rows) and origins[n].text == first] or named
    if not wanted or not found:
        raise IgtError(f"There is no sentence {request['name']} in {origins[first].title}.")
    return {"spot": (found[0], (rows[found[0]].open or _of_kind(sitting, found[0], "any"))[0])}


def _detail(sitting: Sitting, request: Json) -> Json:
    spot = _spot(sitting, request["spot"])
    sitting.show(spot)
    return views.detail(sitting, spot)


def _typed(content: Json) -> Typed:
    cells = {Slot(str(line), None if at is None else abs(int(at))): str(value) for line, at, value in content["cells"]}
    return Typed(str(content["morphs"]), str(content["gloss"]), cells)


def _chosen(sitting: Sitting, word: Json) -> tuple[Spot, Word]:
    """A word comes with the two `lines` that were shown, or with what was `typed`."""
    spot = _spot(sitting, word["spot"])
    if "typed" in word:
        return spot, choices.from_typing(sitting, spot, _typed(word["typed"]))
    return spot, choices.seen(sitting, spot, word["lines"])


def _decide(sitting: Sitting, request: Json, decisions: dict[Spot, Word]) -> Json:
    if new := {spot: word for spot, word in decisions.items() if not same(word, sitting.board.current(spot))}:
        sitting.decide(new, _tab(sitting, request))
    return {"count": len(decisions)}


def _accept(sitting: Sitting, request: Json) -> Json:
    """The first word must go through. `alike` are the spots that are to get its analysis too."""
    spot, first = _chosen(sitting, request["words"][0])
    decisions, refused = {spot: first}, []
    emptied = choices.emptied_slots(sitting, spot, first)
    for word in request["words"][1:]:
        try:
            decisions.update([_chosen(sitting, word)])
        except choices.UnfitError as error:
            refused.append(str(error))
    for other in (_spot(sitting, other) for other in request.get("alike", ())):
        try:
            decisions[other] = choices.applying(sitting, other, first, emptied)
        except choices.UnfitError as error:
            refused.append(str(error))
    return _decide(sitting, request, decisions) | {"refused": refused}


def _like_words(sitting: Sitting, request: Json) -> Json:
    """The other occurrences that would change. Those that people analysed in another way are not chosen at first."""
    spot, word = _chosen(sitting, request["word"])
    emptied = choices.emptied_slots(sitting, spot, word)
    others = (other for other in choices.like_words(sitting, spot) if choices.differs(sitting, other, word, emptied))
    listed = list(islice(others, _LIKE_WORDS + 1))
    hits = [
        views.hit(sitting, other) | {"chosen": choices.is_meant(sitting, spot, other, word)}
        for other in listed[:_LIKE_WORDS]
    ]
    return {"hits": hits, "more": len(listed) > _LIKE_WORDS}


def _search(sitting: Sitting, request: Json) -> Json:
    """Text anywhere in a field or, for a concordance, a whole morpheme, perhaps with one gloss."""
    text, field, glosses = str(request["text"]).strip(), request["field"], []
    if field == "concordance":
        form = leipzig.unmark(text)[1]
        text, fields = index.exactly(form, request.get("gloss")), ["sense" if request.get("gloss") else "morpheme"]
        glosses = sitting.knowledge(abs(int(request.get("row", 0)))).usage.glosses_of(fold(form))
        if not sitting.search.rows(text, fields):  # then it may be a gloss
            text, fields = index.exactly(form), ["gloss"]
    else:
        text, fields = fold(text), [name for name in index.FIELDS if field in (name, "any")]
    rows, start = sitting.search.rows(text, fields) if text else [], abs(int(request.get("start", 0)))
    spots = (
        (number, next(chain(sitting.search.words(number, text, fields), _of_kind(sitting, number, "any"))))
        for number in rows[start : start + _HITS]
    )
    return {"hits": [views.hit(sitting, spot) for spot in spots], "total": len(rows), "glosses": glosses}


def _complete(sitting: Sitting, request: Json) -> Json:
    """Completions for the part at the caret, and the further lines as they would be saved."""
    spot, table = _spot(sitting, request["spot"]), None
    with suppress(IgtError):
        table = views.table(sitting, spot, choices.typed_word(sitting, spot, _typed(request["typed"])))
    found = views.completions(sitting, spot[0], request["form"], request["gloss"], request["field"])
    return {"completions": found, "table": table}


def _reject(sitting: Sitting, request: Json) -> Json:
    spot = _spot(sitting, request["spot"])
    return _decide(sitting, request, {spot: choices.declining(sitting, spot)})


CALLS: dict[str, Callable[[Sitting, Json], Json]] = {
    "status": lambda sitting, request: {},
    "order": _order,
    "rows": _rows,
    "find": _find,
    "sentence": _sentence,
    "texts": lambda sitting, request: {"texts": views.texts(sitting)},
    "search": _search,
    "detail": _detail,
    "complete": _complete,
    "like": _like_words,
    "accept": _accept,
    "reject": _reject,
    "undo": lambda sitting, request: {"spot": next(iter(sitting.undo(_tab(sitting, request))), None)},
    "redo": lambda sitting, request: {"spot": next(iter(sitting.redo(_tab(sitting, request))), None)},
}


def answer(sitting: Sitting, name: str, request: Json) -> Json:
    with sitting.answering():
        if sitting.is_closed:
            return {"gone": True}
        try:
            result = CALLS[name](sitting, request)
        except IgtError as error:
            result = {"error": str(error)}
        since = int(request.get("since", 0))
        touched = (number for number in request.get("shown", [])[:WINDOW] if sitting.touched.get(number, 0) > since)
        return result | {"status": views.status(sitting), "fresh": [views.row_view(sitting, n) for n in touched]}
