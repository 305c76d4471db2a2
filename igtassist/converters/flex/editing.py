"""Which elements an edit writes and takes out in FLExText."""

from igtassist.converters.flex.items import (
    GUESS,
    ITEMS,
    MORPH_TYPES,
    STATUS,
    in_item_order,
    morphemes_node,
    slot_item,
)
from igtassist.converters.flex.note_record import OPENED, slot_name
from igtassist.converters.flex.reader import PhraseSource, WordSource, is_guess
from igtassist.converters.flex.rewording import set_item
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Element, Node, quote, text_of
from igtassist.igt import slots
from igtassist.igt.edits import Edit, contents
from igtassist.igt.model import Line, Status, Word
from igtassist.igt.slots import SEGMENTATION, Slot

_ORDER = ["txt", *dict.fromkeys(ITEMS.values())]


def rewritten_slots(edit: Edit) -> list[Slot]:
    """The slots whose elements are replaced, added or taken out. New morphemes bring all that is under them.

    Another program's guess is replaced even by the same value, so that it can come back as it was.
    """
    changed = list(edit.changed)
    if respelled := edit.respelled:
        changed = [*(Slot(Line.MORPH, index) for index in respelled), *(s for s in changed if s != SEGMENTATION)]
    if Status.GUESS in edit.old.statuses | edit.new.statuses and not (edit.old.doubtful or edit.new.doubtful):
        guessed = [slots.with_status(word, Status.GUESS).keys() for word in (edit.old, edit.new)]
        changed += sorted((guessed[0] ^ guessed[1]) - set(changed), key=slot_name)
    return [slot for slot in changed if slot.morpheme is None or SEGMENTATION not in changed]


def nodes_for(word: Word, written: list[Slot], language: str, gloss_language: str) -> dict[Slot, Node]:
    values = slots.values(word)
    nodes = {}
    if SEGMENTATION in written and word.morphemes:
        nodes[SEGMENTATION] = morphemes_node(word, values, language, gloss_language)
    for slot in in_item_order(tuple(slot for slot in written if slot in values)):
        is_flagged = slots.status(word, slot) is not Status.HUMAN
        nodes[slot] = slot_item(word, slot, values[slot], language, gloss_language, guess=is_flagged)
    return nodes


def edit_word(splice: Splice, source: WordSource, edit: Edit, gloss_language: str, undo: dict[str, str]) -> None:
    """`undo` has what stood in the slots before our suggestion, and gets what stands there now."""
    written = rewritten_slots(edit)
    if written:  # accepting a word only takes its flags off
        _write_slots(splice, source, edit, written, gloss_language, undo)
    _set_flags(splice, source, edit, written)


def _write_slots(
    splice: Splice, source: WordSource, edit: Edit, written: list[Slot], gloss_language: str, undo: dict[str, str]
) -> None:
    old = slots.values(edit.old)
    nodes = nodes_for(edit.new, written, source.language, gloss_language)
    for slot in dict.fromkeys((*nodes, *written)):
        element, node, name = source.slots.get(slot), nodes.get(slot), slot_name(slot)
        parent = source.element if slot.morpheme is None else source.morphs[slot.morpheme]
        if slot.line == Line.TYPE:
            _set_type(splice, parent, edit.new.morphemes[slot.morpheme or 0].type)
        elif element is not None and (text := _retyped(text_of(element), edit, slot)):
            set_item(splice, element, text)
        elif element is None:
            if node and (ending := _insert(splice, parent, node)) is not None:
                undo[OPENED + name] = ending
        elif name in undo and (not node or slots.status(edit.new, slot) is Status.GUESS):
            splice.replace(element, undo.pop(name))
        elif node:
            replaced = splice.replace(element, node)
            if slot not in old or slots.status(edit.old, slot) is Status.GUESS:
                undo[name] = replaced
        elif OPENED + name in undo:
            splice.set_ending(parent, undo.pop(OPENED + name))
        else:
            splice.remove(element)


def _retyped(text: str, edit: Edit, slot: Slot) -> str:
    """An item's text with its new value, if nothing else about it changes. It then keeps its marks and its flag."""
    if slot == SEGMENTATION:
        return ""
    if slot.line == Line.MORPH:
        old, new = (word.morphemes[slot.morpheme or 0].form for word in (edit.old, edit.new))
        return text.replace(old, new, 1)
    before, after = (contents(word).get(slot) for word in (edit.old, edit.new))
    return text.replace(before[0], after[0], 1) if before and after and before[1] is after[1] else ""


def _insert(splice: Splice, parent: Element, node: Node) -> str | None:
    """In the order of FLEx's exports. If the parent had to be opened up, this returns its old ending."""
    earlier = _ORDER[: _ORDER.index(node.attributes.get("type") or "txt") + 1]
    anchor = next((e for e in reversed(parent) if e.tag == "morphemes" or e.get("type") in earlier), None)
    if anchor is None:
        return splice.append(parent, [node])
    splice.insert_after(anchor, [node])
    return None


def _set_type(splice: Splice, morph: Element, name: str) -> None:
    splice.set_attribute(morph, "type", quote(name) if name else None)
    if morph.get("guid"):  # that of its type
        splice.set_attribute(morph, "guid", quote(MORPH_TYPES[name][0]) if name else None)


def _set_flags(splice: Splice, source: WordSource, edit: Edit, written: list[Slot]) -> None:
    """On the elements that stay. A flag on the morphemes covers what is in them."""
    new = edit.new
    for slot in slots.values(new).keys() - written:
        if slot not in source.slots or (slot.morpheme is not None and SEGMENTATION in written):
            continue
        element, status = source.slots[slot], slots.status(new, slot)
        is_covered = slot.morpheme is not None and new.segmentation_status is not Status.HUMAN
        is_ours = status is (Status.GUESS if new.doubtful else Status.SUGGESTED)
        if status is Status.HUMAN and is_guess(element):
            splice.set_attribute(element, STATUS, None)
        elif is_ours and not is_covered and not is_guess(element):
            splice.set_attribute(element, STATUS, quote(GUESS))


def add_words(splice: Splice, phrase: Element, nodes: list[Node]) -> str:
    """Returns how to undo it, as `FlexRecord.made` has it."""
    holder = phrase.find("words")
    if holder is not None:
        return splice.append(holder, nodes) or "+"
    splice.insert_after(phrase.findall("item[@type='txt']")[-1], [Node("words", {}, nodes)])
    return ""


def remove_words(splice: Splice, phrase: PhraseSource, made: str) -> None:
    """Take out the words that we cut a sentence into, unless someone has added anything to them."""
    if any(word.element.attrib or sum(not is_guess(child) for child in word.element) != 1 for word in phrase.words):
        return
    holder = phrase.element.findall("words")[0]
    if made == "+" or len(holder) != len(phrase.words):
        for source in phrase.words:
            splice.remove(source.element)
    elif made:
        splice.set_ending(holder, made)
    else:
        splice.remove(holder)
