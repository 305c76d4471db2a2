"""Search results and concordances, as JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from igtassist.app.review import views
from igtassist.app.review.views import Json
from igtassist.igt import leipzig
from igtassist.igt.labels import Labels
from igtassist.igt.spelling import nfc
from igtassist.project.index import Index, IndexedSentence
from igtassist.project.search import Found, SearchLine
from igtassist.project.uses import Level, Query, UseStatus
from igtassist.workflows.review.sitting import Sitting

PAGE = 50  # hits that are listed at a time
_MOST_ANALYSES = 20
# What the page calls the fields that hold whole units, and the line on which a run of several is found.
_LEVELS = {"word": Level.WORD, "morpheme": Level.MORPHEME, "gloss": Level.LABEL}
_LINES = {"word": SearchLine.WORDS, "morpheme": SearchLine.MORPHEMES, "gloss": SearchLine.GLOSSES}


def _query(field: str, text: str) -> Query:
    """An affix's gloss may be typed with its mark."""
    return Query(_LEVELS[field], (leipzig.unmark(text)[1] or text) if field == "gloss" else text)


def _count(indexes: Sequence[Index], query: Query) -> int:
    return sum(index.count(query) for index in indexes)


def _concordance(sitting: Sitting, indexes: Sequence[Index], query: Query, start: int) -> Json:
    """One hit for each use. Only people's analyses are counted; the other uses are listed after theirs."""
    hits: list[Json] = []
    totals = Counter[str]()
    for status in UseStatus:
        for index in indexes:
            own = replace(query, status=status)
            first = max(start - totals.total(), 0)
            totals[status] += (count := index.count(own))
            if first < count and len(hits) < PAGE:
                uses = index.uses(own, first, first + PAGE - len(hits))
                hits += [views.use_view(sitting, index, use) for use in uses]
    peoples = replace(query, morphs=None, gloss=None, status=UseStatus.HUMAN)
    analyses = sum((index.analyses(peoples) for index in indexes), Counter[tuple[str, str]]())
    return {
        "hits": hits,
        "total": totals.total(),
        "statuses": totals,
        "analyses": [
            {"morphs": morphs, "gloss": gloss, "uses": uses}
            for (morphs, gloss), uses in analyses.most_common(_MOST_ANALYSES)
        ],
    }


def _found_view(sitting: Sitting, index: Index, entry: IndexedSentence, found: Found) -> Json:
    """A hit in the translation or in the reference marks no word, and leads to the sentence's first."""
    sentence = entry.sentence
    view = views.in_context(entry, found.words, sitting.labels_of(index)) | {"spot": None}
    if found.translation:
        view |= {"translation": found.translation, "quoted": _split(found.translation, *found.span)}
    number = sitting.row_numbers.get(entry.address)
    if number is not None:
        words = [position for position, word in enumerate(sentence.words) if word.is_word]
        # Punctuation takes no cursor, so that goes to the word before it.
        before = [position for position in words if found.words and position <= found.words[0]]
        view["spot"] = (number, before[-1] if before else words[0])
    return view | {"further": found.further}


def _split(text: str, start: int, end: int) -> tuple[str, str, str]:
    return text[:start], text[start:end], text[end:]


def _line_of(field: str) -> SearchLine | None:
    return SearchLine.TRANSLATION if field == "translation" else _LINES.get(field)


def _sentences(sitting: Sitting, text: str, field: str, start: int) -> Json:
    """One hit for each sentence that holds a run of text."""
    line, whole = _line_of(field), field in _LINES
    hits: list[Json] = []
    total = 0
    for index in sitting.indexes:
        entries = index.holding(text, line, whole=whole)
        first = max(start - total, 0)
        for entry in entries[first : first + PAGE - len(hits)]:
            hits.append(_found_view(sitting, index, entry, index.locate(entry, text, line, whole=whole)))
        total += len(entries)
    return {"hits": hits, "total": total}


def _is_run(text: str, field: str) -> bool:
    """Whether a text is several words, or several morphemes or glosses with marks between them."""
    return len(text.split()) > 1 or (field != "word" and len(leipzig.cut(text)) > 1)


def _is_word(text: str, wholes: Mapping[str, int]) -> bool:
    """Whether the concordance that is asked for is a word's, and not a morpheme's."""
    if wholes["word"]:
        is_affix = leipzig.unmark(text)[1] != text
        return not (is_affix and wholes["morpheme"])
    return not wholes["morpheme"] and len(leipzig.cut(text)) == 1


class _Search(NamedTuple):
    """What a request means."""

    indexes: Sequence[Index]
    text: str
    field: str
    query: Query | None  # for the uses of a whole word, morpheme or gloss
    wholes: dict[str, int]  # how often the text is used as one of those, by field


def _understood(sitting: Sitting, request: Json) -> _Search:
    """With a `row`, only its language is looked in. `morphs` and `gloss` narrow the uses to one analysis.

    `single` says that the text is one word, morpheme or gloss, whatever spaces and marks it holds.
    """
    text, field = str(request["text"]).strip(), request["field"]
    indexes = [sitting.knowledge(abs(int(request["row"]))).index] if "row" in request else sitting.indexes
    wholes = {name: _count(indexes, _query(name, text)) for name in _LEVELS}
    if field == "concordance":
        field = "word" if _is_word(text, wholes) else "morpheme"
    if field == "word" and not wholes["word"] and len(leipzig.cut(text)) > 1:
        field = "morpheme"  # it is a word as its morpheme line shows it
    query = None
    if field in _LEVELS and (request.get("single") or not _is_run(text, field)):
        gloss = request.get("gloss")
        query = replace(_query(field, text), morphs=request.get("morphs"), gloss=gloss and nfc(gloss))
        del wholes[field]
    return _Search(indexes, text, field, query, wholes)


def search(sitting: Sitting, request: Json) -> Json:
    """The uses of a whole word, morpheme or gloss, or else the sentences that hold some text."""
    indexes, text, field, query, wholes = _understood(sitting, request)
    start = abs(int(request.get("start", 0)))
    result = _concordance(sitting, indexes, query, start) if query else _sentences(sitting, text, field, start)
    return result | {"field": field, "wholes": {name: count for name, count in wholes.items() if count}}


def sentences_found(sitting: Sitting, request: Json) -> Iterator[tuple[IndexedSentence, Labels]]:
    """The sentence of each hit of a search, with the labels of its language."""
    indexes, text, field, query, _ = _understood(sitting, request)
    for index in indexes if query else sitting.indexes:
        if query:
            entries = [index[use.sentence] for use in index.uses(query)]
        else:
            entries = index.holding(text, _line_of(field), whole=field in _LINES)
        yield from ((entry, sitting.labels_of(index)) for entry in entries)
