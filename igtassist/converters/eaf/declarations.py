"""The tiers, types and languages of an EAF file: adding those that edits need, and taking out ours once unused."""

from igtassist.converters.eaf.annotator import COUNTER, Annotator, number_of
from igtassist.converters.eaf.elements import constraint_node, type_node
from igtassist.converters.eaf.header_record import ElanRecord
from igtassist.converters.eaf.new_tiers import NewTiers
from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.xml_text import Element, Node


def add(annotator: Annotator, new: NewTiers, record: ElanRecord) -> None:
    """Write the new tiers and what they need, and note them in the record."""
    file, splice = annotator.file, annotator.splice

    def last(*tags: str) -> Element:
        return next(element for element in reversed(file.root) if element.tag in tags)

    present = {element.get("STEREOTYPE") for element in file.root.iterchildren("CONSTRAINT")}
    constraints = sorted(set(new.types.values()) - present)
    for added in new.tiers.values():
        splice.insert_after(last("TIER"), [Node("TIER", added.attributes, added.nodes)])
    splice.insert_after(last("TIER", "LINGUISTIC_TYPE"), [type_node(*item) for item in new.types.items()])
    before_constraints = ("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE")
    last_language = last("LANGUAGE") if file.languages else last(*before_constraints)
    splice.insert_after(last_language, [Node("LANGUAGE", its) for its in new.languages.values()])
    splice.insert_after(last(*before_constraints, "CONSTRAINT"), list(map(constraint_node, constraints)))
    record.tiers += [tier.name for tier in new.tiers.values()]
    record.roles |= {tier.name: str(tier.line) for tier in new.tiers.values()}
    record.types += new.types
    record.languages += new.languages
    record.constraints += constraints


def remove_unused(annotator: Annotator, new: NewTiers, record: ElanRecord) -> None:
    """Take out what the record says that we added, if the last annotation that needed it has gone."""
    file, splice = annotator.file, annotator.splice
    needed = annotator.grown | {above for tier in new.tiers.values() for above in tier.ancestors()}

    def is_emptied(tier: Tier) -> bool:
        return tier not in annotator.grown and annotator.removed.issuperset(tier.cells)

    def goes(tier: Tier) -> bool:
        return tier.name in record.tiers and tier not in needed and is_emptied(tier) and all(map(goes, tier.children))

    staying = [tier for tier in (*file.tiers, *new.tiers.values()) if not goes(tier)]
    for tier in file.tiers:
        if tier not in staying:
            splice.remove(tier.element)
            record.roles.pop(tier.name, None)
        elif tier.name in record.endings and is_emptied(tier) and tier.holds_only_cells:
            splice.set_ending(tier.element, record.endings.pop(tier.name))
    record.tiers = [tier.name for tier in staying if tier.name in record.tiers]
    types = {tier.type_name for tier in staying} | (file.types.keys() - set(record.types))
    languages = {tier.element.get("LANG_REF") for tier in staying}
    languages |= {e.get("LANG_REF") for cv in file.root.iterchildren("CONTROLLED_VOCABULARY") for e in cv.iter()}
    constraints = {file.types[name].get("CONSTRAINTS") for name in types if name in file.types}
    declared = {element.get("STEREOTYPE", ""): element for element in file.root.iterchildren("CONSTRAINT")}
    for ours, elements, used in (
        (record.types, file.types, types),
        (record.languages, file.languages, languages),
        (record.constraints, declared, constraints | set(new.types.values())),
    ):
        for name in [name for name in ours if name in elements and name not in used]:
            splice.remove(elements[name])
            ours.remove(name)


def update_counter(annotator: Annotator, record: ElanRecord) -> None:
    """ELAN's count of annotations goes up with ours, and back once they have all gone."""
    file, splice, numbers = annotator.file, annotator.splice, annotator.numbers
    if COUNTER in file.properties and numbers:
        ending = splice.set_text(file.properties[COUNTER], str(numbers[-1]))
        old_ending, first = record.counter[:2] if record.counter else (ending, numbers[0])
        record.counter = (old_ending, first, numbers[-1])
    elif record.counter and file.property(COUNTER) == str(record.counter[2]):
        left = (cell for tier in file.tiers for cell in tier.cells if cell not in annotator.removed)
        if all(number_of(annotation.id) < record.counter[1] for annotation in left):
            splice.set_ending(file.properties[COUNTER], record.counter[0])
            record.counter = None
