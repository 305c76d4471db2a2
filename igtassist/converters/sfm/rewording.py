"""Respelling, splitting and joining the words of a Toolbox record, and correcting its translation."""

from collections.abc import Iterator
from dataclasses import replace

from igtassist.converters.encoding import Replacement
from igtassist.converters.lines.rewriting import rewording_refusal
from igtassist.converters.sfm.fields import Field
from igtassist.converters.sfm.markers import Markers
from igtassist.converters.sfm.reader import Part, Source
from igtassist.igt.rewording import Retranslation, Rewording


def by_part(item: Source, change: Rewording) -> Iterator[tuple[Part, Rewording]]:
    """Each bundle whose words change, with its own share of the rewording."""
    for part in item.parts:
        end = part.first + len(part.bundle.words)
        start, stop = max(change.start, part.first), min(change.stop, end)
        if start < stop:
            share = slice(None) if change.regroups else slice(start - change.start, stop - change.start)
            wording = change.wording[part.first : end]
            yield (
                part,
                replace(
                    change, wording=wording, start=start - part.first, old=change.old[share], new=change.new[share]
                ),
            )


def _marker_of(markers: Markers, change: Retranslation) -> str:
    return next((marker for marker, language in markers.translations.items() if language == change.language), "")


def _translations(item: Source, markers: Markers, change: Retranslation) -> list[Field]:
    return [f for f in item.fields if f.marker == _marker_of(markers, change)]


def _transcriptions(item: Source, markers: Markers) -> list[Field]:
    """Those that are no bundle's line of words, because the words are parted otherwise on a line of their own."""
    heads = {part.fields.get(part.head) for part in item.parts}
    return [f for f in item.fields if f.marker == markers.text and f not in heads]


def refusal(item: Source, markers: Markers, change: Rewording) -> str:
    if change.translation:
        if not _marker_of(markers, change.translation):
            return "the file has no marker for translations. Add one in Toolbox."
        if len(_translations(item, markers, change.translation)) > 1:
            return "its translation stands in several fields, so change it in Toolbox."
        return ""
    parts = list(by_part(item, change))
    if change.regroups and len(parts) > 1:
        return "the sentence is wrapped between these words, so join them in Toolbox."
    return next(filter(None, (rewording_refusal(part.bundle, own) for part, own in parts)), "")


def beside_bundles(item: Source, markers: Markers, change: Rewording, newline: str) -> Iterator[Replacement]:
    """What changes in the translation, or in a transcription that stands by itself."""
    if not change.translation:
        for f in _transcriptions(item, markers):
            yield f.end - len(f.value), f.end, change.retyped(f.value)
    elif there := _translations(item, markers, change.translation):
        yield there[0].opened, there[0].end, f" {change.translation.new}".rstrip()
    else:
        end = item.fields[-1].end
        yield end, end, f"{newline}\\{_marker_of(markers, change.translation)} {change.translation.new}"


def touched(item: Source, markers: Markers, change: Rewording) -> list[Field]:
    """The fields whose words a rewording may change."""
    if change.translation:
        return _translations(item, markers, change.translation)
    heads = {markers.text, *(part.head for part in item.parts)}
    return [f for f in item.fields if f.marker in heads]
