"""Adding annotations and tiers to an EAF file, with a note of how to take each out again."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.elements import NewAnnotation, constraint_node, type_node
from igtassist.converters.eaf.header_record import CVE, ElanRecord, as_undo
from igtassist.converters.eaf.new_tiers import NewTier, NewTiers
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Element, Node, quote, text_of

Rank = tuple[int, ...]  # where an annotation belongs in reading order
COUNTER = "lastUsedAnnotationId"
_NUMBERED = re.compile(r"a(\d{1,9})")


class Ref(NamedTuple):
    """An annotation that is in the file already, or is being added."""

    id: str
    existing: Annotation | None = None


def ref_to(annotation: Annotation) -> Ref:
    return Ref(annotation.id, annotation)


def number_of(annotation_id: str) -> int:
    return int(match[1]) if (match := _NUMBERED.fullmatch(annotation_id)) else 0


class Annotator:
    def __init__(self, file: TierFile, splice: Splice, ranks: dict[Annotation, Rank]) -> None:
        self.file, self.splice, self.ranks = file, splice, ranks
        ids = [cell.id for tier in file.tiers for cell in tier.cells]
        ids += [e.get("TIME_SLOT_ID", "") for e in file.root.iterfind("TIME_ORDER/TIME_SLOT")]
        ids += [*file.languages, *(e.get("EXT_REF_ID", "") for e in file.root.iterchildren("EXTERNAL_REF"))]
        self._first = self._next = 1 + max(number_of("a" + file.property(COUNTER).strip()), *map(number_of, ids), 0)
        self._first_nodes: dict[Tier, list[NewAnnotation]] = {}
        self._order: dict[Tier, list[tuple[Rank, Annotation]]] = {}
        self._vocabularies: dict[str, dict[str, str]] = {}

    def put(self, tier: Tier, parent: Ref, values: Sequence[str | None], rank: Rank, undo: dict[str, str]) -> list[Ref]:
        """Write values under a parent: into the annotations that are there, and then into new ones.

        None leaves an annotation as it is.
        """
        there = tier.under(parent.existing)
        refs = []
        for old, value in zip(there, values, strict=False):
            refs.append(ref_to(old))
            if value is not None:
                undo.setdefault(old.id, as_undo(self.splice.set_text(old.value_element, value)))
                if (entry := self._entry_id(tier, value)) and not old.has_entry:
                    self.splice.set_attribute(old.element, "CVE_REF", quote(entry))
                    undo[CVE + old.id] = ""
        undo |= {blank.id: "" for blank in there[len(values) :]}
        nodes = []
        for value in values[len(there) :]:
            previous = refs[-1].id if refs else None
            refs.append(Ref(f"a{self._next}"))
            self._next += 1
            entry = self._entry_id(tier, value or "")
            nodes.append(NewAnnotation(refs[-1].id, parent.id, previous, value or "", entry))
        if isinstance(tier, NewTier):
            tier.nodes += nodes
        elif nodes and (before := there[-1] if there else self._before(tier, rank)):
            self.splice.insert_after(before.wrapper, nodes)
        elif nodes:
            self._first_nodes.setdefault(tier, []).extend(nodes)
        return refs

    def _before(self, tier: Tier, rank: Rank) -> Annotation | None:
        if tier not in self._order:
            placed = (annotation for group in tier.by_parent.values() for annotation in group)
            self._order[tier] = sorted(((self._rank(a), a) for a in placed), key=lambda pair: pair[0])
        index = bisect_right(self._order[tier], rank, key=lambda pair: pair[0])
        return self._order[tier][index - 1][1] if index else None

    def _rank(self, annotation: Annotation | None) -> Rank:
        return () if annotation is None else self.ranks.get(annotation) or self._rank(annotation.parent)

    def _entry_id(self, tier: Tier, value: str) -> str | None:
        """The entry of the tier's controlled vocabulary that has this text."""
        if tier.type_name not in self._vocabularies:
            kind = self.file.types.get(tier.type_name)
            name = kind.get("CONTROLLED_VOCABULARY_REF") if kind is not None else None
            self._vocabularies[tier.type_name] = {
                text_of(text): entry.get("CVE_ID", "")
                for vocabulary in self.file.root.iterchildren("CONTROLLED_VOCABULARY")
                if vocabulary.get("CV_ID") == name
                for entry in vocabulary.iterchildren("CV_ENTRY_ML")
                for text in entry.iterchildren("CVE_VALUE")
            }
        return self._vocabularies[tier.type_name].get(value) or None

    def finish(self, new: NewTiers, record: ElanRecord) -> None:
        """Write the new tiers and what they need, and note them in the record."""
        splice = self.splice
        for tier, nodes in self._first_nodes.items():
            if (
                ending := splice.prepend(tier.element, nodes, tier.cells[0].wrapper if tier.cells else None)
            ) is not None:
                record.endings.setdefault(tier.name, ending)
        present = {element.get("STEREOTYPE") for element in self.file.root.iterchildren("CONSTRAINT")}
        constraints = sorted(set(new.types.values()) - present)
        for added in new.tiers.values():
            splice.insert_after(self._last("TIER"), [Node("TIER", added.attributes, added.nodes)])
        splice.insert_after(self._last("TIER", "LINGUISTIC_TYPE"), [type_node(*item) for item in new.types.items()])
        before_constraints = ("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE")
        last_language = self._last("LANGUAGE") if self.file.languages else self._last(*before_constraints)
        splice.insert_after(last_language, [Node("LANGUAGE", its) for its in new.languages.values()])
        splice.insert_after(self._last(*before_constraints, "CONSTRAINT"), list(map(constraint_node, constraints)))
        record.tiers += [tier.name for tier in new.tiers.values()]
        record.roles |= {tier.name: str(tier.line) for tier in new.tiers.values()}
        record.types += new.types
        record.languages += new.languages
        record.constraints += constraints
        if COUNTER in self.file.properties and self._next > self._first:
            ending = splice.set_text(self.file.properties[COUNTER], str(self._next - 1))
            old_ending, first = record.counter[:2] if record.counter else (ending, self._first)
            record.counter = (old_ending, first, self._next - 1)

    def _last(self, *tags: str) -> Element:
        return next(element for element in reversed(self.file.root) if element.tag in tags)
