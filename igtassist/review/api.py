"""What the page can ask for. Every answer carries the status, and those of the page's rows that have changed."""

from collections.abc import Callable

from igtassist.errors import IgtError
from igtassist.igt.model import SURE, Analysis
from igtassist.review import views
from igtassist.review.board import Spot, lines_of
from igtassist.review.sitting import Sitting
from igtassist.review.views import Json


def _spot(sitting: Sitting, request: Json) -> Spot:
    number, index = map(int, request["spot"])
    if number < 0 or index not in sitting.board.rows[number].offers:
        raise LookupError(request["spot"])
    return number, index


def _seen(sitting: Sitting, spot: Spot, lines: list[str]) -> Analysis:
    """The analysis that the page was showing. The ranking may have moved on since, but a key means what was seen."""
    row = sitting.board.rows[spot[0]]
    known = (
        analysis
        for analysis in (row.decided.get(spot[1]), *row.offers[spot[1]], *row.shown.get(spot[1], ()))
        if analysis
    )
    return next((a for a in known if list(lines_of(a)) == lines), None) or sitting.board.typed(spot, *lines)


def _order(sitting: Sitting, request: Json) -> Json:
    rows = sitting.board.rows
    order = sitting.board.most_useful() if request.get("useful") else []
    return {"order": order or list(range(len(rows))), "files": [file.path.name for file in sitting.files]}


def _rows(sitting: Sitting, request: Json) -> Json:
    numbers = [int(number) for number in request["numbers"][:200]]
    sitting.refresh(numbers)
    return {"rows": [views.row_view(sitting, number) for number in numbers]}


def _find(sitting: Sitting, request: Json) -> Json:
    """The first word of a kind in these rows."""
    for number in map(int, request["rows"]):
        row = sitting.board.rows[number]
        for index in row.offers if request["kind"] == "any" else row.open:
            unsure = not row.offers[index] or row.offers[index][0].confidence < SURE
            if {"unsure": unsure, "changed": (number, index) in sitting.changed}.get(request["kind"], True):
                return {"spot": (number, index)}
    return {"spot": None}


def _detail(sitting: Sitting, request: Json) -> Json:
    spot = _spot(sitting, request)
    sitting.show(spot)
    return views.detail(sitting, spot)


def _accept(sitting: Sitting, request: Json) -> Json:
    """`words` are spots, each with the two lines that were shown or typed."""
    decisions = {(spot := _spot(sitting, word)): _seen(sitting, spot, word["lines"]) for word in request["words"]}
    if request.get("everywhere"):
        for spot, analysis in list(decisions.items()):
            decisions |= dict.fromkeys(sitting.board.twins(spot, analysis), analysis)
    sitting.decide(decisions)
    return {"count": len(decisions)}


def _reject(sitting: Sitting, request: Json) -> Json:
    sitting.decide({_spot(sitting, request): None})
    return {}


def _complete(sitting: Sitting, request: Json) -> Json:
    return {
        "completions": views.completions(
            sitting, _spot(sitting, request)[0], request["form"], request["gloss"], request["field"]
        )
    }


CALLS: dict[str, Callable[[Sitting, Json], Json]] = {
    "status": lambda sitting, request: {},
    "order": _order,
    "rows": _rows,
    "find": _find,
    "detail": _detail,
    "accept": _accept,
    "reject": _reject,
    "undo": lambda sitting, request: {"spot": next(iter(sitting.undo()), None)},
    "complete": _complete,
}


def answer(sitting: Sitting, name: str, request: Json) -> Json:
    try:
        result = CALLS[name](sitting, request)
    except IgtError as error:
        result = {"error": str(error)}
    since = int(request.get("since", 0))
    fresh = [views.row_view(sitting, n) for n in request.get("shown", [])[:200] if sitting.touched.get(n, 0) > since]
    return result | {"status": views.status(sitting), "fresh": fresh}
