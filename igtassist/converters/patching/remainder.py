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
    opened = {root}
    for element in around:
        while element is not None and element not in opened:
            opened.add(element)
            element = element.getparent()  # type: ignore[assignment]

    yield [etree.tostring(node) for node in (*root.itersiblings(preceding=True), *root.itersiblings())]
    waiting = [root]  # the next one in the file comes last
    while waiting:
        element = waiting.pop()
        if element not in opened:
            yield _INDENTATION.sub(b"><", etree.tostring(element, with_tail=False, encoding="utf-8"))
            continue
        attributes = [item for item in element.items() if item[0] != free] if element not in changing else []
        text = (element.text or "").strip()
        if attributes or text:
            yield element.tag, sorted(attributes), text
        if len(element):
            waiting += [child for child in reversed(element) if child not in left_out]
