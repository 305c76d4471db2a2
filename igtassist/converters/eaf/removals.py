"""Taking our annotations out of an EAF file, and then whatever we added only for their sake."""

from typing import Any

from igtassist.converters.eaf.additions import COUNTER, number_of
from igtassist.converters.eaf.tiers import Annotation, Tier, TierFile
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import quote


class Removals:
    def __init__(self, file: TierFile, splice: Splice, state: dict[str, Any]) -> None:
        self.file, self.splice, self.state = file, splice, state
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

    def clear(self, tier: Tier, annotations: list[Annotation], replaced: dict[str, str]) -> None:
        """Undo `Additions.put` for one parent's annotations."""
        previous = None
        for annotation in annotations:
            if annotation.id not in replaced and not self.holds_work(annotation, tier):
                self._remove(annotation, tier)
                continue
            if replaced.get(annotation.id):
                self.splice.set_ending(annotation.value_element, replaced[annotation.id])
            elif annotation.value:
                self.splice.set_text(annotation.value_element, "")
            if "@" + annotation.id in replaced:
                self.splice.set_attribute(annotation.element, "CVE_REF", None)
            if not tier.timed and annotation.element.get("PREVIOUS_ANNOTATION") != previous:
                self.splice.set_attribute(annotation.element, "PREVIOUS_ANNOTATION", previous and quote(previous))
            self._blanked.add(annotation)
            previous = annotation.id

    def _remove(self, annotation: Annotation, tier: Tier) -> None:
        if annotation not in self._removed:
            self._removed.add(annotation)
            self.splice.remove(annotation.wrapper)
            for below in tier.children:
                for child in below.under(annotation):
                    self._remove(child, below)

    def finish(self) -> None:
        file, splice, state = self.file, self.splice, self.state

        def emptied(tier: Tier) -> bool:
            return all(annotation in self._removed for annotation in tier.annotations)

        def goes(tier: Tier) -> bool:
            return tier.id in state.get("tiers", ()) and emptied(tier) and all(map(goes, tier.children))

        staying = [tier for tier in file.tiers if not goes(tier)]
        for tier in file.tiers:
            if tier not in staying:
                splice.remove(tier.element)
                state.get("roles", {}).pop(tier.id, None)
            elif tier.id in state.get("endings", ()) and emptied(tier) and len(tier.element) == len(tier.annotations):
                splice.set_ending(tier.element, state["endings"].pop(tier.id))
        state["tiers"] = [tier.id for tier in staying if tier.id in state.get("tiers", ())]
        unused = [
            name for name in state.get("types", ()) if name in file.types and all(t.type_id != name for t in staying)
        ]
        for name in unused:
            splice.remove(file.types[name])
            state["types"].remove(name)
        needed = {element.get("CONSTRAINTS") for name, element in file.types.items() if name not in unused}
        for element in file.root.iterchildren("CONSTRAINT"):
            if (stereotype := element.get("STEREOTYPE")) in state.get("constraints", ()) and stereotype not in needed:
                splice.remove(element)
                state["constraints"].remove(stereotype)
        if "counter" in state and file.property(COUNTER) == str(state["counter"][2]):
            left = (a for tier in staying for a in tier.annotations if a not in self._removed)
            if all(number_of(annotation.id) < state["counter"][1] for annotation in left):
                splice.set_ending(file.properties[COUNTER], state.pop("counter")[0])
