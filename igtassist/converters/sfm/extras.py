"""All that a backslash-marked file holds besides its interlinear text."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import accumulate

from igtassist.converters.encoding import Replacement, edited
from igtassist.converters.lines.bundle import UNKNOWN
from igtassist.converters.lines.rewriting import TEXT, rewritten
from igtassist.converters.sfm.fields import TITLE, Field
from igtassist.converters.sfm.markers import Markers
from igtassist.converters.sfm.reader import END, MEDIA, SPEAKER, START, Part, Source
from igtassist.igt.model import Extra, Original, Sentence, Text


def _extra(field: Field) -> Extra:
    return Extra(field.typed_marker, " ".join(field.value.split()))


def starts_of(fields: Sequence[Field], sources: Sequence[Source], texts: Sequence[Text]) -> list[int]:
    """Where each text begins in the file: at its title, if it has one."""
    titles = [field.start for field in fields if field.marker == TITLE]
    starts = []
    for first in list(accumulate((len(text.sentences) for text in texts), initial=0))[:-1]:
        start = next(field for field in sources[first].fields if field.marker[0] != "_").start
        place = bisect_left(titles, start)
        earlier = titles[max(place - 1, 0) : place]
        is_own = earlier and (not first or earlier[0] >= sources[first - 1].fields[-1].end)
        starts.append(earlier[0] if is_own else start)
    return starts


def attach(fields: Sequence[Field], sources: Sequence[Source], markers: Markers, texts: Sequence[Text]) -> None:
    sentences = [sentence for text in texts for sentence in text.sentences]
    for sentence, source in zip(sentences, sources, strict=True):
        _attach_to_sentence(sentence, source, markers)
    taken, starts = {field.start for source in sources for field in source.fields}, starts_of(fields, sources, texts)
    general: list[list[Extra]] = [[] for _ in texts]
    for field in fields if texts else ():
        number = max(bisect_left(starts, field.start + 1) - 1, 0)
        is_title = field.marker == TITLE and _extra(field).value == texts[number].title
        if field.start not in taken and field.marker[0] != "_" and field.marker != MEDIA and not is_title:
            general[number] += [_extra(field)] * bool(field.value.strip())
    for text, own in zip(texts, general, strict=True):
        text.extras = tuple(own)


def _attach_to_sentence(sentence: Sentence, source: Source, markers: Markers) -> None:
    read = markers.used - set(markers.lines.values()) | {SPEAKER, MEDIA}
    read |= {START, END} if sentence.start is not None and sentence.end is not None else set()
    placed = {
        part.fields[marker].start
        for part in source.parts
        for line, marker in markers.lines.items()
        if marker in part.fields and (line in part.bundle.cells or marker == part.head) and not sentence.problem
    }
    left = (f for f in source.fields if f.marker not in read and f.start not in placed and f.marker[0] != "_")
    sentence.extras = tuple(_extra(field) for field in left if field.value.strip())


def _realigned(part: Part, markers: Markers) -> Iterator[Replacement]:
    """Toolbox and ELAN pair lines by their columns, counted in the bytes of UTF-8."""
    bundle = copy(part.bundle)
    if bundle.problem or not bundle.style.padded or not bundle.cells:
        return
    bundle.style = replace(bundle.style, in_bytes=True)
    named = {TEXT: part.head, **markers.lines}
    lines = {
        part.fields[named.get(line) or line.removeprefix(UNKNOWN)]: new for line, new in rewritten(bundle, {}).items()
    }
    if all(field.value.split() == new.split() for field, new in lines.items()):
        yield from ((field.opened, field.end, " " + new) for field, new in lines.items())


def originals(name: str, whole: str, starts: list[int], sources: Sequence[Source], markers: Markers) -> list[Original]:
    changes = sorted(edit for source in sources for part in source.parts for edit in _realigned(part, markers))
    found = []
    for start, end in zip(starts, [*starts[1:], len(whole)], strict=True):
        own = changes[bisect_left(changes, (start,)) : bisect_left(changes, (end,))]
        body = edited(whole[start:end], ((first - start, last - start, new) for first, last, new in own))
        found.append(Original(name, whole[: starts[0]].removeprefix("\ufeff"), body))
    return found
