"""All that an EAF file holds besides its interlinear text."""

import re
from collections.abc import Callable, Iterator, Sequence

from lxml import etree

from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.layout import Layout
from igtassist.converters.eaf.reader import SentenceSource
from igtassist.converters.eaf.tiers import AUTHOR, Tier, TierFile
from igtassist.converters.roles.names import FLEX_NAME
from igtassist.converters.xml_text import DECLARATION, Element, parse, whole_text
from igtassist.igt.model import SETTING, Extra, Morpheme, Place, Sentence, Text, Word

UNTRANSCRIBED = "untranscribed segments"
_Owners = dict[Annotation, Sentence | Word | Morpheme]
_Holders = Callable[[Place], Sequence[Word | Morpheme]]


def source_of(data: bytes, root: Element | None = None) -> str:
    """The whole file, as text that is to be saved as UTF-8. `root` may be without its annotations."""
    tree = (parse(data) if root is None else root).getroottree()
    if re.fullmatch("(?i)utf-?8", tree.docinfo.encoding or "") and not data.startswith((b"\xff", b"\xfe")):
        return data.decode("utf-8-sig")
    return DECLARATION + etree.tostring(tree if root is None else parse(data).getroottree(), encoding="unicode")


def attach(
    file: TierFile, layouts: Sequence[Layout], sources: Sequence[SentenceSource], text: Text, holders: _Holders
) -> None:
    """`holders` gives what each morph annotation of a word stands for."""
    owners, found = _owners(sources, holders), list(_metadata(file))
    lines = {tier for layout in layouts for _, tier in layout.roles()} | {layout.sentence for layout in layouts}
    unaligned = {a for s in sources if s.sentence.problem for tier in s.layout.lines.values() for a in s.on(tier)}
    # A line may hang above the sentences or beside them, and its values are read all the same.
    read = {value for s in text.sentences for value in (s.id, *s.translations.values(), *s.notes)} | {text.title}
    for tier in (tier for tier in file.tiers if not tier.holds_flags):
        tier.link_to_parents()
        is_sentences = any(tier is layout.sentence for layout in layouts)
        kind = file.types.get(tier.type_name)
        about = tier.declared_language, tier.type_name, tier.speaker, _get(kind, "CONTROLLED_VOCABULARY_REF")
        for annotation in tier.cells:
            owner = _owner(annotation, owners)
            times = (annotation.start, annotation.end) if owner else annotation.times
            if is_sentences and not owner and not annotation.value:
                found.append(Extra(UNTRANSCRIBED, "", "", tier.type_name, tier.speaker, "", *times))
            elif owner and _is_extra(annotation, owner, tier in lines, unaligned):
                owner.extras += (Extra(tier.name, annotation.value, *about, *times),)
            elif not owner and annotation.value and not ((tier in lines or tier.is_title) and annotation.value in read):
                found.append(Extra(tier.name, annotation.value, *about, *times))
    if names := [f"{line}: {tier.name}" for layout in layouts for line, tier in layout.roles() if _is_own(tier)]:
        found.append(Extra("tier names", "; ".join(names)))
    text.extras = tuple(found)


def _is_own(tier: Tier) -> bool:
    """Whether the linguist chose its name."""
    return bool(tier.name) and not (tier.holds_flags or FLEX_NAME.fullmatch(tier.name) or "morph-type" in tier.name)


def _is_extra(
    annotation: Annotation, owner: Sentence | Word | Morpheme, is_line: bool, unaligned: set[Annotation]
) -> bool:
    """On a line of the analysis, only the times of words and morphs are not in the model."""
    if not is_line or annotation in unaligned:
        return bool(annotation.value)
    return not isinstance(owner, Sentence) and None not in (annotation.start, annotation.end)


def _owners(sources: Sequence[SentenceSource], holders: _Holders) -> _Owners:
    owners: _Owners = {}
    for number, source in enumerate(sources):
        owners[source.annotation] = source.sentence
        for index, (own, word) in enumerate(zip(source.words, source.sentence.words, strict=False)):
            owners[own.annotation] = word
            owners.update(zip(own.parts, holders(Place(number, index)), strict=False))
    return owners


def _owner(annotation: Annotation | None, owners: _Owners) -> Sentence | Word | Morpheme | None:
    while annotation and annotation not in owners:
        annotation = annotation.parent
    return owners[annotation] if annotation else None


def _get(element: Element | None, name: str) -> str:
    return "" if element is None else element.get(name, "")


def _metadata(file: TierFile) -> Iterator[Extra]:
    root = file.root
    general = [("author", root.get("AUTHOR", ""))]
    general += [("licence", f"{_get(e, 'LICENSE_URL')} {whole_text(e)}") for e in root.iterchildren("LICENSE")]
    general += [("linked file", _get(e, "LINK_URL")) for e in file.header.iterchildren("LINKED_FILE_DESCRIPTOR")]
    general += [(f"annotator of {t.name}", who) for t in file.tiers if (who := _get(t.element, "ANNOTATOR")) != AUTHOR]
    yield from (Extra(name, value.strip()) for name, value in general if value.strip())
    # The others are bookkeeping, which any file gets anew.
    fonts = {"languages", *file.property("languages").split()}
    for name in file.properties:
        if file.property(name) and name not in fonts and not name.startswith(("igtassist", "lastUsedAnnotation")):
            yield Extra(name, file.property(name), type=SETTING)
    for vocabulary in root.iterchildren("CONTROLLED_VOCABULARY"):
        for entry in vocabulary.iter("CV_ENTRY", "CVE_VALUE"):
            if value := ": ".join(filter(None, (whole_text(entry), entry.get("DESCRIPTION")))).strip():
                yield Extra(f"vocabulary {vocabulary.get('CV_ID')}", value, type=SETTING)
