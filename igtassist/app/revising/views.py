"""What the revising screen is told, as JSON. Long lists come a page at a time."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from igtassist.app.choosing import choice_of
from igtassist.app.review.views import Json, in_context
from igtassist.app.revising.revision import Revision
from igtassist.igt.abbreviations import Explanations, standard_explanation
from igtassist.igt.labels import Labels, label_key
from igtassist.igt.spelling import fold, plain
from igtassist.project.uses import Level
from igtassist.workflows.publishing import snippets
from igtassist.workflows.revising import findings
from igtassist.workflows.revising.inventory import LEVELS, Item, sorted_by
from igtassist.workflows.revising.lexicon import add_to_lexicon
from igtassist.workflows.revising.occurrences import Occurrence
from igtassist.workflows.revising.replace import find_places
from igtassist.workflows.revising.replacements import Replacement
from igtassist.workflows.revising.texts import Texts

_ROWS, _PLACES, _FINDINGS, _GLOSSES = 100, 50, 20, 6


def overview(revision: Revision) -> Json:
    documents = [source.document for source in revision.texts.sources]
    return {
        "languages": [language.name for language in revision.texts.languages],
        "texts": sorted(set(revision.text_names.values()), key=fold),
        "speakers": sorted({sentence.speaker for own in documents for sentence in own.sentences} - {""}, key=fold),
        "hasFindings": revision.found is not None,
    }


def _page(request: Json, size: int) -> slice:
    start = abs(int(request.get("start", 0)))
    return slice(start, start + size)


def _items(revision: Revision, request: Json) -> list[Item]:
    return revision.items(abs(int(request.get("language", 0))), LEVELS[request["of"]])


def inventory(revision: Revision, request: Json) -> Json:
    items = _items(revision, request)
    numbers = {id(item): number for number, item in enumerate(items)}
    if wanted := plain(str(request.get("filter", ""))):
        items = [item for item in items if any(wanted in plain(text) for text in (item.form, *item.glosses))]
    ordered = sorted_by(items, request.get("sort", "count"), backwards=bool(request.get("backwards")))
    own = revision.texts.explanations() if LEVELS[request["of"]] is Level.LABEL else None
    rows = [_row(item, numbers[id(item)]) | _explained(item, own) for item in ordered[_page(request, _ROWS)]]
    return {"rows": rows, "total": len(items)}


def _explained(item: Item, own: Explanations | None) -> Json:
    if own is None:
        return {}
    return {"explanation": own.get(label_key(item.form), ""), "standard": standard_explanation(item.form)}


def _row(item: Item, number: int) -> Json:
    counted = {name: list(islice(getattr(item, name).items(), _GLOSSES)) for name in ("glosses", "categories")}
    about = {"number": number, "form": item.form, "count": item.count, "unconfirmed": item.unconfirmed}
    return about | counted | {"moreGlosses": max(len(item.glosses) - _GLOSSES, 0), "variants": item.variants}


def uses(revision: Revision, request: Json) -> Json:
    item = _items(revision, request)[abs(int(request["number"]))]
    language, page = revision.texts.languages[abs(int(request.get("language", 0)))], _page(request, _PLACES)
    found = language.index.uses_of(item.terms, page.start, page.stop)
    rows = [in_context(language.index[use.sentence], [use.word], language.labels) for use in found]
    return {"rows": rows, "total": item.count + item.unconfirmed}


def examples(revision: Revision, request: Json) -> Json:
    """The sentences in which an item is used, for the clipboard."""
    item = _items(revision, request)[abs(int(request["number"]))]
    language = revision.texts.languages[abs(int(request.get("language", 0)))]
    found = ((language.index[use.sentence], language.labels) for use in language.index.uses_of(item.terms))
    return snippets.copied(found, request["to"], choice_of(request))._asdict()


def _places(places: Sequence[Occurrence], labels: Labels) -> list[Json]:
    return [
        in_context(place.entry, [place.position], labels) | {"id": place.id, "changes": place.differences}
        for place in places
    ]


def preview(texts: Texts, replacement: Replacement, request: Json, labels: Labels) -> Json:
    places = find_places(texts, replacement)
    return {"rows": _places(places[_page(request, _PLACES)], labels), "total": len(places)}


def found(revision: Revision, request: Json) -> Json:
    rows = [
        {
            "id": finding.id,
            "detail": finding.detail,
            "total": len(finding.places),
            "hasFix": any(place.new for place in finding.places),
        }
        for finding in (revision.found or [])[_page(request, _FINDINGS)]
    ]
    return {"rows": rows, "total": len(revision.found or ())}


def places_of(revision: Revision, request: Json) -> Json:
    [finding] = findings.named(revision.found or (), [request["finding"]])
    rows = _places(finding.places[_page(request, _PLACES)], revision.texts.languages[0].labels)
    return {"rows": rows, "total": len(finding.places)}


def missing(revision: Revision, path: Path) -> Json:
    """What would be added to a dictionary."""
    report = add_to_lexicon(revision.texts, path, dry_run=True)
    entries = [(entry.form, [sense.gloss for sense in entry.senses]) for entry in report.entries]
    return {"name": path.name, "entries": entries, "homonyms": report.homonyms}
