"""What an XML file holds apart from some elements, in a form that can be compared."""

import re
from collections.abc import Collection, Iterable, Iterator

from lxml import etree

from igtassist.converters.xml_text import Element

_INDENTATION = re.compile(rb">\s+<")


def without(
    root: Element,
    left_out: Collection[Element],
    around: Iterable[Element],
    free: str = "",
    changing: Collection[Element] = (),
) -> Iterator[object]:
    """`around` are the elements in which others may come and go.

    Their attribute `free` may change too, and so may all the attributes of those that are `changing`.
    """
    opened = set()
    for element in around:
        while element is not None and element not in opened:
            opened.add(element)
            element = element.getparent()  # type: ignore[assignment]

    def walk(element: Element) -> Iterator[object]:
        attributes = [item for item in element.items() if item[0] != free] if element not in changing else []
        text = (element.text or "").strip()
        if attributes or text:
            yield element.tag, sorted(attributes), text
        for child in element:
            if child in left_out:
                continue
            if child in opened:
                yield from walk(child)
            else:
                yield _INDENTATION.sub(b"><", etree.tostring(child, with_tail=False, encoding="utf-8"))

    yield [etree.tostring(node) for node in (*root.itersiblings(preceding=True), *root.itersiblings())]
    yield from walk(root)
