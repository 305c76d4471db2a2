"""Writing a changed backup, and proving it right from its bytes.

The objects are parsed and compared with the changes, so that a fault in the splicing cannot vouch for itself.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from lxml import etree

from igtassist.converters import xml_text
from igtassist.converters.flex.project import archive, splicing
from igtassist.converters.flex.project.guesses import referenced
from igtassist.converters.flex.project.objects import Objects
from igtassist.converters.flex.project.steps import ObjectChange, Step, Value, changes_of
from igtassist.converters.xml_text import Element
from igtassist.errors import FormatError

_Leaf = tuple[str, str]  # a link's kind and guid, a writing system and its text, or "val" and a plain value


class _Object(NamedTuple):
    """An object as it is compared."""

    guid: str
    kind: str
    owner: str
    fields: dict[str, list[_Leaf]]

    @property
    def checksum(self) -> int:
        filled = sorted((name, tuple(leaves)) for name, leaves in self.fields.items() if leaves)
        return hash((self.guid, self.kind, self.owner, *filled))


def splice(objects: Objects, steps: Sequence[Step], gone: set[str]) -> splicing.Splice:
    return splicing.Splice(changes_of(steps, objects, gone), gone, splicing.owners_of(objects, gone))


def write(
    objects: Objects,
    steps: Sequence[Step],
    gone: set[str],
    file: IO[bytes],
    read_back: Callable[[Element], None] = lambda element: None,
) -> bool:
    """Write a backup, with these steps taken and without the objects that are `gone`, into an open file.

    Returns whether that file, read back by its name, holds this change and no other. `read_back` is given each new or
    changed object as it is found there.
    """
    splicer = splice(objects, steps, gone)
    archive.rewrite(objects.path, file, splicer)
    file.flush()

    changes = splicer.changes
    touched = gone | splicing.owners_of(objects, gone) | changes.keys()
    new = (_Object(guid, change.kind, change.owner, {}) for guid, change in changes.items() if change.kind)
    expected = [_changed(each, changes[each.guid], gone).checksum for each in new]
    old_rest, new_rest = hashlib.sha256(), hashlib.sha256()
    with archive.opened(objects.path) as source:
        for old in map(_parsed, _sifted(archive.pieces(source), touched, old_rest.update)):
            change = changes.get(old.guid, ObjectChange())
            if old.guid in gone:
                continue
            if change.kind:
                return False  # its guid is taken
            expected.append(_changed(old, change, gone).checksum)

    written, found = Path(file.name), []
    try:
        with archive.opened(written) as source:
            for element in _sifted(archive.well_formed(archive.pieces(source)), touched, new_rest.update):
                read_back(element)
                found.append(_parsed(element).checksum)
        members = archive.other_members(written)
    except (FormatError, ValueError):
        return False
    if (removed := gone - changes.keys()) and not referenced(written).isdisjoint(removed):
        return False
    is_as_planned = sorted(found) == sorted(expected)
    return is_as_planned and new_rest.digest() == old_rest.digest() and members == archive.other_members(objects.path)


def _sifted(pieces: Iterable[bytes], guids: set[str], take_rest: Callable[[bytes], None]) -> Iterator[Element]:
    """Some of a project's objects. All its other bytes go to `take_rest`."""
    for piece in pieces:
        done = 0
        for _, start, end in splicing.spans(piece, guids):
            take_rest(piece[done:start])
            done = end
            yield xml_text.parse(piece[start:end])
        take_rest(piece[done:])


def _parsed(element: Element) -> _Object:
    fields: dict[str, list[_Leaf]] = {}
    for field in element.iterchildren(etree.Element):
        leaves = fields.setdefault(str(field.tag), [])
        for leaf in field.iter(etree.Element):
            if leaf.tag == "objsur":
                leaves.append((leaf.get("t", ""), leaf.get("guid", "").lower()))
            elif leaf.tag in ("AUni", "Run", "Uni"):
                leaves.append((" ".join(map(str, leaf.values())), xml_text.escape(xml_text.whole_text(leaf))))
            elif "val" in leaf.attrib:
                leaves.append(("val", leaf.get("val", "")))
    return _Object(element.get("guid", "").lower(), element.get("class", ""), element.get("ownerguid", ""), fields)


def _changed(old: _Object, change: ObjectChange, gone: set[str]) -> _Object:
    """An object as it must be found afterwards."""
    fields = {name: [leaf for leaf in leaves if leaf[1] not in gone] for name, leaves in old.fields.items()}
    for name, value in change.fields.items():
        others = [leaf for leaf in fields.get(name, ()) if isinstance(value, Mapping) and leaf[0] not in value]
        fields[name] = others + _leaves(value)
    for name, guids in change.owned.items():
        fields[name] = [*fields.get(name, ()), *(("o", guid) for guid in guids)]
    return old._replace(fields=fields)


def _leaves(value: Value) -> list[_Leaf]:
    """Texts are compared escaped, since that replaces the characters that XML cannot hold."""
    if isinstance(value, str):
        return [("val", value)]
    if isinstance(value, tuple):
        return [("r", guid) for guid in value]
    return [(ws, xml_text.escape(text)) for ws, text in value.items()]
