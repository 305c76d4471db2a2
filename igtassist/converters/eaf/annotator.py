"""Writing, adding and taking out the annotations of an EAF file."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.elements import NewAnnotation
from igtassist.converters.eaf.header_record import CVE, SHAPE, VALUE_END, as_undo
from igtassist.converters.eaf.new_tiers import NewTier
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.lines import shapes
from igtassist.converters.xml_text import escape, quote, text_of

Rank = tuple[int, ...]  # where an annotation belongs in reading order
Undo = dict[str, str]  # by id: what annotations were before we wrote a suggestion into them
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
    """Annotations can be cleared and written in any order: what is cleared goes only in `finish`, unless it is used."""

    def __init__(self, file: TierFile, ranks: dict[Annotation, Rank]) -> None:
        self.file, self.splice, self._ranks = file, file.splice(), ranks
        ids = [cell.id for tier in file.tiers for cell in tier.cells]
        ids += [e.get("TIME_SLOT_ID", "") for e in file.root.iterfind("TIME_ORDER/TIME_SLOT")]
        ids += [*file.languages, *(e.get("EXT_REF_ID", "") for e in file.root.iterchildren("EXTERNAL_REF"))]
        first = 1 + max(number_of("a" + file.property(COUNTER).strip()), *map(number_of, ids), 0)
        self.numbers = range(first, first)  # of the new annotations
        self.removed: set[Annotation] = set()
        self.grown: set[Tier] = set()  # the tiers that get new annotations
        self._cleared: dict[Annotation, tuple[Tier, Mapping[str, str]]] = {}
        self._written: set[Annotation] = set()
        self._written_under: set[Annotation] = set()
        self._first_nodes: dict[Tier, list[NewAnnotation]] = {}
        self._order: dict[Tier, list[tuple[Rank, Annotation]]] = {}
        self._vocabularies: dict[str, dict[str, str]] = {}

    def put(self, tier: Tier, parent: Ref, values: Sequence[str], rank: Rank, undo: Undo) -> list[Ref]:
        """Write values under a parent: into the annotations that are there, and then into new ones."""
        there = tier.under(parent.existing)
        for old, value in zip(there, values, strict=False):
            self._rewrite(old, tier, value, undo)
        for spare in there[len(values) :]:
            if spare not in self._cleared:
                self._rewrite(spare, tier, "", undo)
        refs, nodes = list(map(ref_to, there[: len(values)])), []
        for value in values[len(there) :]:
            previous = refs[-1].id if refs else None
            refs.append(Ref(self._new_id()))
            nodes.append(NewAnnotation(refs[-1].id, parent.id, previous, value, self._entry_id(tier, value)))
        if parent.existing:
            self._written_under.add(parent.existing)
        if nodes:
            self._add(tier, nodes, there[-1] if there else None, rank)
        return refs

    def retype(self, annotation: Annotation, tier: Tier, value: str) -> None:
        """Give an annotation another value, for good."""
        self._rewrite(annotation, tier, value, {})

    def regroup(self, tier: Tier, run: Sequence[Annotation], values: Sequence[str]) -> None:
        """Put more annotations, or fewer, in the place of some neighbours. The first of them keep their ids."""
        for annotation, value in zip(run, values, strict=False):
            self.retype(annotation, tier, value)
        for spare in run[len(values) :]:
            self._remove(spare, tier)
        last, nodes = run[: len(values)][-1].id, []
        for value in values[len(run) :]:
            nodes.append(NewAnnotation(self._new_id(), run[0].refers_to, last, value))
            last = nodes[-1].id
        if nodes:
            self._add(tier, nodes, run[-1], ())
        for following in (other for other in tier.under(run[0].parent) if other.previous == run[-1].id):
            self.splice.set_attribute(following.element, "PREVIOUS_ANNOTATION", quote(last))

    def _new_id(self) -> str:
        self.numbers = range(self.numbers.start, self.numbers.stop + 1)
        return f"a{self.numbers[-1]}"

    def _rewrite(self, annotation: Annotation, tier: Tier, value: str, undo: Undo) -> None:
        self._written.add(annotation)
        note, element = undo.get(annotation.id, ""), annotation.value_element
        if value == annotation.text:
            undo.setdefault(annotation.id, as_undo(self.splice.ending(element)))
            return
        # What is left of the linguist's part of a value is spaced as it was before we added to it.
        as_it_was = shapes.restored(note.removeprefix(SHAPE), escape(value)) if note.startswith(SHAPE) else None
        text = as_it_was if as_it_was and as_it_was.split() == escape(value).split() else escape(value)
        ending = f">{text}{VALUE_END}" if value or not note or note.startswith(SHAPE) else note
        undo.setdefault(annotation.id, as_undo(self.splice.set_ending(element, ending)))
        entry = self._entry_id(tier, value)
        if entry and not annotation.entry:
            undo[CVE + annotation.id] = ""
        if (entry and not annotation.entry) or (annotation.entry and annotation.value):
            self.splice.set_attribute(annotation.element, "CVE_REF", entry and quote(entry))

    def _add(self, tier: Tier, nodes: list[NewAnnotation], sibling: Annotation | None, rank: Rank) -> None:
        self.grown.add(tier)
        if isinstance(tier, NewTier):
            tier.nodes += nodes
        elif before := sibling or self._before(tier, rank):
            self.splice.insert_after(before.wrapper, nodes)
        else:
            self._first_nodes.setdefault(tier, []).extend(nodes)

    def _before(self, tier: Tier, rank: Rank) -> Annotation | None:
        if tier not in self._order:
            placed = (annotation for group in tier.by_parent.values() for annotation in group)
            self._order[tier] = sorted(((self._rank(a), a) for a in placed), key=lambda pair: pair[0])
        index = bisect_right(self._order[tier], rank, key=lambda pair: pair[0])
        return self._order[tier][index - 1][1] if index else None

    def _rank(self, annotation: Annotation | None) -> Rank:
        return () if annotation is None else self._ranks.get(annotation) or self._rank(annotation.parent)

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

    def clear(self, tier: Tier, annotations: Iterable[Annotation], undo: Mapping[str, str]) -> None:
        """Annotations that were there before us, or have times or work beneath them, stay as blanks."""
        self._cleared |= dict.fromkeys(annotations, (tier, undo))

    def holds_work(self, annotation: Annotation, tier: Tier) -> bool:
        """Whether anything that stays is written beneath an annotation."""
        return annotation in self._written_under or any(
            (child.value and child not in self._cleared) or self.holds_work(child, below)
            for below in tier.children
            for child in below.under(annotation)
        )

    def finish(self, endings: dict[str, str]) -> None:
        """`endings` gets those of the empty tiers that have to be opened up."""
        for tier, nodes in self._first_nodes.items():
            ending = self.splice.prepend(tier.element, nodes, tier.cells[0].wrapper if tier.cells else None)
            if ending is not None:
                endings.setdefault(tier.name, ending)
        for annotation, (tier, undo) in self._cleared.items():
            if annotation in self._written:
                continue
            if annotation.id in undo or tier.timed or annotation.further or self.holds_work(annotation, tier):
                self._blank(annotation, undo)
            else:
                self._remove(annotation, tier)
        for tier, parent in {(tier, annotation.parent) for annotation, (tier, _) in self._cleared.items()}:
            self._relink(tier.under(parent))

    def _blank(self, annotation: Annotation, undo: Mapping[str, str]) -> None:
        ending = undo.get(annotation.id, "")
        if ending and not ending.startswith(SHAPE):
            self.splice.set_ending(annotation.value_element, ending)
        elif annotation.value:
            self.splice.set_text(annotation.value_element, "")
        if CVE + annotation.id in undo or (annotation.entry and annotation.id not in undo):
            self.splice.set_attribute(annotation.element, "CVE_REF", None)

    def _remove(self, annotation: Annotation, tier: Tier) -> None:
        if annotation not in self.removed:
            self.removed.add(annotation)
            self.splice.remove(annotation.wrapper)
            for below in tier.children:
                for child in below.under(annotation):
                    self._remove(child, below)

    def _relink(self, siblings: Sequence[Annotation]) -> None:
        """Mend a chain of annotations from which some have gone."""
        gone, previous = {annotation.id for annotation in siblings if annotation in self.removed}, None
        for annotation in (annotation for annotation in siblings if annotation not in self.removed):
            if annotation.previous in gone:
                self.splice.set_attribute(annotation.element, "PREVIOUS_ANNOTATION", previous and quote(previous))
            previous = annotation.id
