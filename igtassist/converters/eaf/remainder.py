"""All that an EAF file holds which some edits must leave alone."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from lxml import etree

from igtassist.converters.eaf.annotations import ALIGNED, Annotation
from igtassist.converters.eaf.annotator import COUNTER
from igtassist.converters.eaf.header_record import PROPERTY, Additions
from igtassist.converters.eaf.layout import Layout
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.patching.remainder import without

# What edits may have to declare, each with the attribute that names it.
_DECLARATIONS = {
    "TIER": "TIER_ID",
    "LINGUISTIC_TYPE": "LINGUISTIC_TYPE_ID",
    "LANGUAGE": "LANG_ID",
    "CONSTRAINT": "STEREOTYPE",
}


def analysis_tiers(layouts: Sequence[Layout]) -> set[Tier]:
    reviews = (holder.review for layout in layouts for holder in (layout, *layout.words) if holder.review)  # type: ignore[attr-defined]
    return {*reviews, *(tier for layout in layouts for _, tier in layout.analysis_tiers())}


class Annotations(NamedTuple):
    """What must be the same in two versions of a file."""

    untouched: dict[str, list[int]]  # by tier: a hash of each annotation that the edits may not change
    links: dict[tuple[str, int, str], object]  # the vocabulary entry of each edited word's cell, by place and value

    def agrees_with(self, other: "Annotations") -> bool:
        shared = self.links.keys() & other.links.keys()
        return self.untouched == other.untouched and all(self.links[key] == other.links[key] for key in shared)


def annotations(
    file: TierFile, analysis: Collection[Tier], changed: set[Annotation], recut: set[Annotation]
) -> Annotations:
    """`changed` are the edited words or sentences, and `recut` those of them whose cells are made anew."""
    found = Annotations({}, {})
    # An annotation without times is known by its place under its parent, since undoing an edit gives out new ids.
    places: dict[Annotation, int] = {}
    for tier in sorted(file.tiers, key=lambda tier: (len(list(tier.ancestors())), tier.name)):
        for parent, group in tier.by_parent.items():
            if parent in changed:
                changed.update(group)
            if parent in recut:
                recut.update(group)
            if not tier.is_aligned:
                places |= {annotation: hash((places[parent], index)) for index, annotation in enumerate(group)}
        held, is_analysis = [], tier in analysis
        for annotation in tier.cells:
            place = places.setdefault(annotation, hash(annotation.id))
            if annotation not in changed or (annotation.value and not is_analysis):
                held.append(hash((place, annotation.text, annotation.entry, annotation.slots, annotation.further)))
                continue
            if annotation.tag == ALIGNED or annotation.further:
                held.append(hash((place, annotation.slots, annotation.further)))
            if annotation.value and annotation not in recut:
                found.links[tier.name, place, annotation.value] = annotation.entry
        if held:
            found.untouched[tier.name] = sorted(held)
    return found


def _declarations(file: TierFile) -> dict[tuple[str, str], object]:
    return {
        (element.tag, element.get(_DECLARATIONS[element.tag], "")): (
            sorted(element.items()),
            [etree.tostring(child, with_tail=False) for child in element],
        )
        for element in file.root.iterchildren(*_DECLARATIONS)
    }


def keeps_declarations(old: TierFile, ours: Additions, new: TierFile, analysis: Collection[Tier]) -> bool:
    """Only what we had added may have gone, and only new tiers of the analysis, with what they need, may have come."""
    may_go = {("TIER", name) for name in ours.tiers} | {("LINGUISTIC_TYPE", name) for name in ours.types}
    may_go |= {("LANGUAGE", name) for name in ours.languages} | {("CONSTRAINT", name) for name in ours.constraints}
    may_come = set()
    for tier in (tier for tier in analysis if tier.cells and tier.name not in old.by_name):
        may_come |= {("TIER", tier.name), ("LINGUISTIC_TYPE", tier.type_name), ("CONSTRAINT", tier.constraint)}
        may_come.add(("LANGUAGE", tier.element.get("LANG_REF", "")))
    before, after = _declarations(old), _declarations(new)
    if not (before.keys() - after.keys() <= may_go and after.keys() - before.keys() <= may_come):
        return False
    return all(before[key] == after[key] for key in before.keys() & after.keys())


def rest(file: TierFile) -> list[object]:
    """The header, the times, the vocabularies and whatever else is neither an annotation nor a declaration."""
    ours = {file.properties[name] for name in (PROPERTY, COUNTER) if name in file.properties}
    return list(without(file.root, {*ours, *file.root.iterchildren(*_DECLARATIONS)}, around=[file.header]))


def besides(file: TierFile, touched: Collection[Annotation]) -> list[object]:
    """The whole file but for some annotations. The others must keep their ids."""
    kept = ((tier.name, a) for tier in file.tiers for a in tier.cells if a not in touched)
    cells = [(name, a.id, a.refers_to, a.text, a.entry, a.slots, a.further) for name, a in kept]
    return [rest(file), _declarations(file), file.property(PROPERTY), cells]
