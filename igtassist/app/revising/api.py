"""What the revising screen can ask for: lists at once, and work that the workspace does in a thread."""

from collections.abc import Callable
from functools import partial

from igtassist.app.browsing import Offers
from igtassist.app.results import Result
from igtassist.app.review.views import Json
from igtassist.app.revising import views
from igtassist.app.revising.revision import Revision
from igtassist.converters.lexicons.writing import WRITERS
from igtassist.models.settings import Progress
from igtassist.workflows.revising.replacements import Replacement
from igtassist.workflows.revising.texts import Texts


def _replacement(request: Json) -> Replacement:
    return Replacement.of(*(str(request.get(name, "")) for name in ("kind", "old", "new", "morph")))


def _narrowed(revision: Revision, request: Json) -> Texts:
    return revision.narrowed(str(request.get("text", "")), str(request.get("speaker", "")))


def look(revision: Revision, request: Json, offers: Offers) -> Json:
    what = request["what"]
    if what == "preview":
        labels = revision.texts.languages[0].labels
        return views.preview(_narrowed(revision, request), _replacement(request), request, labels)
    if what == "missing":
        return views.missing(revision, offers.taken(request["id"]))
    if what == "dismiss":
        revision.dismiss(str(request["finding"]))
        return {"dismissed": True}
    if what == "explain":
        revision.texts.explain(str(request["label"]), str(request["explanation"]))
        return {"explained": True}
    if what == "examples":
        return views.examples(revision, request)
    if what == "overview":
        return views.overview(revision)
    lists = {"inventory": views.inventory, "uses": views.uses, "findings": views.found, "places": views.places_of}
    return lists[what](revision, request)


def work(revision: Revision, request: Json, offers: Offers) -> tuple[str, Callable[[Progress], Result]]:
    """With its title."""
    what, skip = request["what"], list(map(str, request.get("skip", ())))
    if what == "replace":
        replacement, narrowed = _replacement(request), _narrowed(revision, request)
        return "Replacing", partial(revision.replace, replacement=replacement, narrowed=narrowed, skip=skip)
    if what == "fix":
        return "Fixing", partial(revision.fix, names=list(map(str, request["findings"])), skip=skip)
    if what == "write":
        suffix = next(own for own in WRITERS if own == request["suffix"])
        return "Writing the dictionary", partial(revision.write_dictionary, suffix=suffix)
    if what == "add":
        return "Adding entries", partial(revision.add_entries, path=offers.taken(request["id"]))
    if what == "find":
        return "Looking for inconsistencies", partial(revision.find, with_dismissed=bool(request.get("dismissed")))
    raise ValueError(what)
