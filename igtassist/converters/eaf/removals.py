"""Taking our annotations out of an EAF file, and then whatever we added only for their sake."""

from collections.abc import Mapping

from igtassist.converters.eaf.additions import COUNTER, number_of
from igtassist.converters.eaf.annotations import Annotation
from igtassist.converters.eaf.header_record import CVE, SHAPE, ElanRecord
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.lines import shapes
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import escape, quote


class Removals:
    def __init__(self, file: TierFile, splice: Splice) -> None:
        self.file, self.splice = file, splice
        self._removed: set[Annotation] = set()
        self._blanked: set[Annotation] = set()

    def holds_work(self, annotation: Annotation, tier: Tier) -> bool:
        """Whether anything that stays is written beneath an annotation."""
        return any(
            (child.value and child not in self._blanked) or self.holds_work(child, below)
            for below in tier.children
            for child in below.under(annotation)
            if child not in self._removed
        )

    def clear(self, tier: Tier, annotations: list[Annotation], undo: Mapping[str, str]) -> None:
        """Undo `Annotator.put` for all of one parent's annotations."""
        previous = None
        for annotation in annotations:
            if annotation.id not in undo and not self.holds_work(annotation, tier):
                self._remove(annotation, tier)
                continue
            self.blank(annotation, undo)
            if not tier.timed and annotation.previous not in (previous, None):
                self.splice.set_attribute(annotation.element, "PREVIOUS_ANNOTATION", previous and quote(previous))
            previous = annotation.id

    def blank(self, annotation: Annotation, undo: Mapping[str, str]) -> None:
        ending = undo.get(annotation.id, "")
        if ending and not ending.startswith(SHAPE):
            self.splice.set_ending(annotation.value_element, ending)
        elif annotation.value:
            self.splice.set_text(annotation.value_element, "")
        if CVE + annotation.id in undo:
            self.splice.set_attribute(annotation.element, "CVE_REF", None)
        self._blanked.add(annotation)

    def leave(self, annotation: Annotation, value: str, undo: Mapping[str, str]) -> None:
        """Leave only the linguist's part of a value that they share with us, spaced as it was."""
        ending = undo.get(annotation.id, "")
        old = shapes.restored(ending.removeprefix(SHAPE), escape(value)) if ending.startswith(SHAPE) else None
        self.splice.set_ending(annotation.value_element, f">{old or escape(value)}</ANNOTATION_VALUE>")

    def _remove(self, annotation: Annotation, tier: Tier) -> None:
        if annotation not in self._removed:
            self._removed.add(annotation)
            self.splice.remove(annotation.wrapper)
            for below in tier.children:
                for child in below.under(annotation):
                    self._remove(child, below)

    def finish(self, record: ElanRecord) -> None:
        file, splice = self.file, self.splice

        def emptied(tier: Tier) -> bool:
            return all(annotation in self._removed for annotation in tier.cells)

        def goes(tier: Tier) -> bool:
            return tier.name in record.tiers and emptied(tier) and all(map(goes, tier.children))

        staying = [tier for tier in file.tiers if not goes(tier)]
        for tier in file.tiers:
            if tier not in staying:
                splice.remove(tier.element)
                record.roles.pop(tier.name, None)
            elif tier.name in record.endings and emptied(tier) and tier.holds_only_cells:
                splice.set_ending(tier.element, record.endings.pop(tier.name))
        record.tiers = [tier.name for tier in staying if tier.name in record.tiers]
        self._remove_unused(record, staying)
        if record.counter and file.property(COUNTER) == str(record.counter[2]):
            left = (cell for tier in staying for cell in tier.cells if cell not in self._removed)
            if all(number_of(annotation.id) < record.counter[1] for annotation in left):
                splice.set_ending(file.properties[COUNTER], record.counter[0])
                record.counter = None

    def _remove_unused(self, record: ElanRecord, staying: list[Tier]) -> None:
        file = self.file
        types = {tier.type_name for tier in staying} | (file.types.keys() - set(record.types))
        languages = {tier.element.get("LANG_REF") for tier in staying}
        languages |= {e.get("LANG_REF") for cv in file.root.iterchildren("CONTROLLED_VOCABULARY") for e in cv.iter()}
        constraints = {file.types[name].get("CONSTRAINTS") for name in types if name in file.types}
        declared = {element.get("STEREOTYPE", ""): element for element in file.root.iterchildren("CONSTRAINT")}
        for ours, elements, needed in (
            (record.types, file.types, types),
            (record.languages, file.languages, languages),
            (record.constraints, declared, constraints),
        ):
            for name in [name for name in ours if name in elements and name not in needed]:
                self.splice.remove(elements[name])
                ours.remove(name)
