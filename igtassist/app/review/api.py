"""What the review screen can ask for. Every answer carries the status, and those of its rows that have changed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from igtassist.app.choosing import choice_of
from igtassist.app.review import hits, moving, new_morphemes, views
from igtassist.app.review.views import Json
from igtassist.errors import IgtError
from igtassist.igt.edits import same
from igtassist.igt.model import Word
from igtassist.igt.slots import Slot
from igtassist.project import marks
from igtassist.workflows import reword
from igtassist.workflows.publishing import snippets
from igtassist.workflows.review import choices, speech
from igtassist.workflows.review.board import Spot
from igtassist.workflows.review.sitting import Sitting
from igtassist.workflows.review.steps import Tab
from igtassist.workflows.review.typed import Typed

WINDOW = 40  # sentences that the page draws, so that a large corpus opens as fast as a small one
_ROWS_ABOVE = 4  # in a window, over the row that it is drawn for
_LIKE_WORDS = 300  # that are listed at a time


def _spot(sitting: Sitting, spot: list[int]) -> Spot:
    number, position = map(int, spot)
    if min(number, position) < 0 or not sitting.board.word((number, position)).is_word:
        raise LookupError(spot)
    return number, position


def _tab(sitting: Sitting, request: Json) -> Tab:
    return sitting.tab(str(request.get("tab", "")))


def _order(sitting: Sitting, request: Json) -> Json:
    moving.sort(sitting, _tab(sitting, request), useful=bool(request["useful"]))
    notices, sitting.notices = sitting.notices, []
    return {"place": sitting.place, "notices": notices}


def _rows(sitting: Sitting, request: Json) -> Json:
    """A window of sentences: from a place in the order, or around a row."""
    tab = _tab(sitting, request)
    start = tab.order.index(request["row"]) - _ROWS_ABOVE if "row" in request else int(request["start"])
    start = max(0, min(start, len(tab.order) - WINDOW))
    # The row that is asked for stays in the window, also if it is one of the very last.
    seen = tab.order.index(request["row"]) + 1 if "row" in request else 0
    moving.sort_again(sitting, tab, kept=max(start + WINDOW // 2, seen))
    numbers = tab.order[start : start + WINDOW]
    sitting.ranking.stale |= dict.fromkeys(sitting.ranking.behind(numbers))
    return {"rows": [views.row_view(sitting, number) for number in numbers], "start": start, "total": len(tab.order)}


def _find(sitting: Sitting, request: Json) -> Json:
    """The next word of a kind after a spot, or before it."""
    tab, kind, spot = _tab(sitting, request), request["kind"], None
    if tab.order:
        number, position = request.get("spot") or (tab.order[0], -1)
        words = moving.before if request.get("backwards") else moving.after
        spot = next(words(sitting, tab, (number, position), kind, by_sentence=bool(request.get("bySentence"))), None)
    return {"spot": spot, "leftOut": views.left_out(sitting) if not spot and kind == "open" else 0}


def _sentence(sitting: Sitting, request: Json) -> Json:
    """A sentence of a text by what it is `called` or, with no name, the text's first."""
    number = sitting.origins[abs(int(request["text"]))].text
    if name := str(request.get("called", "")).strip():
        number = moving.sentence_named(sitting, name, number)
    return {"spot": (number, (sitting.board.rows[number].open or moving.of_kind(sitting, number, "any"))[0])}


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
    """With `goOnFrom`, the answer has the next open word too, which saves each key a request."""
    if new := {spot: word for spot, word in decisions.items() if not same(word, sitting.board.current(spot))}:
        sitting.decide(new, _tab(sitting, request))
    if "goOnFrom" not in request:
        return {"count": len(decisions)}
    return {"count": len(decisions), "next": _find(sitting, request | {"kind": "open", "spot": request["goOnFrom"]})}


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
    places = [
        views.like_word(sitting, other) | {"chosen": choices.is_meant(sitting, spot, other, word)}
        for other in listed[:_LIKE_WORDS]
    ]
    return {"hits": places, "more": len(listed) > _LIKE_WORDS}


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


def _respell(sitting: Sitting, request: Json) -> Json:
    """`count` words, from the spot on, are to be spelled as `text` has it."""
    spot = _spot(sitting, request["spot"])
    change = partial(reword.of_words, position=spot[1], count=int(request["count"]), typed=str(request["text"]))
    return {"spot": speech.reword(sitting, spot, _tab(sitting, request), change)}


def _translate(sitting: Sitting, request: Json) -> Json:
    language = None if request.get("language") is None else str(request["language"])
    change = partial(reword.of_translation, typed=str(request["text"]), language=language)
    return {"spot": speech.reword(sitting, _spot(sitting, request["spot"]), _tab(sitting, request), change)}


def _marks(sitting: Sitting, request: Json) -> Json:
    usual = speech.usual_marks(sitting, _spot(sitting, request["spot"]))
    return {"marks": {kind: mark._asdict() for kind, mark in usual.items()}, "itself": marks.ITSELF}


def _mark(sitting: Sitting, request: Json) -> Json:
    spot, kind = _spot(sitting, request["spot"]), request["kind"]
    if kind not in marks.KINDS:
        raise ValueError(kind)
    mark = marks.Mark(str(request["gloss"]).strip(), str(request["category"]).strip())
    word = speech.marking(sitting, spot, mark)
    sitting.marks.choose(kind, mark)
    return _decide(sitting, request, {spot: word})


def _examples(sitting: Sitting, request: Json) -> Json:
    """One `row`, or all the hits of a `search`, for the clipboard."""
    if "search" in request:
        found = list(hits.sentences_found(sitting, request["search"]))
    else:
        number = abs(int(request["row"]))
        found = [(sitting.entry(number), sitting.knowledge(number).conventions.labels)]
    return snippets.copied(found, request["to"], choice_of(request))._asdict()


CALLS: dict[str, Callable[[Sitting, Json], Json]] = {
    "status": lambda sitting, request: {},
    "order": _order,
    "rows": _rows,
    "find": _find,
    "sentence": _sentence,
    "texts": lambda sitting, request: {"texts": views.texts(sitting)},
    "search": hits.search,
    "examples": _examples,
    "detail": _detail,
    "complete": _complete,
    "like": _like_words,
    "accept": _accept,
    "reject": _reject,
    "respell": _respell,
    "translate": _translate,
    "marks": _marks,
    "mark": _mark,
    "morphemes": new_morphemes.listing,
    "entries": new_morphemes.choose,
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
            result = {"error": error.told.for_app}
        since = int(request.get("since", 0))
        touched = (number for number in request.get("shown", [])[:WINDOW] if sitting.touched.get(number, 0) > since)
        return result | {"status": views.status(sitting), "fresh": [views.row_view(sitting, n) for n in touched]}
