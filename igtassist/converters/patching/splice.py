"""Changing an XML file by cutting and pasting in its own text, so that every other byte stays.

A new element goes in together with the white space before it, and `remove` takes both out again.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from igtassist.converters.encoding import Edit, codec_of, edited
from igtassist.converters.xml_text import Element, Node, escape
from igtassist.errors import FormatError

_MARKUP = re.compile(
    r"""<(?:(/)[^>]*+|[^!?](?:[^>"']++|"[^"]*+"|'[^']*+')*+()|!--.*?--|!\[CDATA\[.*?\]\]|\?.*?\?"""
    r"""|![A-Z](?:[^>"'\[]++|"[^"]*+"|'[^']*+')*+\[?)>?""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


class Span(NamedTuple):
    start: int
    opened: int  # just after the start tag
    end: int


class Splice:
    def __init__(self, data: bytes, root: Element) -> None:
        self._codec = codec_of(data)
        if self._codec == "utf-8" and not data.startswith(b"\xef\xbb\xbf"):
            self._codec = root.getroottree().docinfo.encoding or "utf-8"
        try:
            self._text = data.decode(self._codec)
        except (LookupError, UnicodeError) as error:
            raise FormatError(f"text in {self._codec} cannot be changed safely. Save the file as UTF-8.") from error
        self._spans = self._locate(root)
        self._edits: list[Edit] = []
        first = next(root.iterchildren(etree.Element), None)
        nested = root.find("*/*")
        outer, inner = (self._margin(element) if element is not None else "" for element in (first, nested))
        self._indent = inner[len(outer) :] if inner.startswith(outer) and outer else outer.lstrip("\r\n")

    def _locate(self, root: Element) -> dict[Element, Span]:
        text, starts, ends, open_tags = self._text, [], list[int](), list[int]()
        for match in _MARKUP.finditer(text):
            if match.lastindex == 1:
                ends[open_tags.pop()] = match.end()
            elif match.lastindex == 2:
                if text[match.end() - 2] != "/":
                    open_tags.append(len(ends))
                starts.append(match.span())
                ends.append(match.end())
        elements = list(root.iter(etree.Element))
        if len(elements) != len(starts):
            raise FormatError("it builds elements from XML entities, so it cannot be changed safely. Export it again.")
        return {element: Span(*start, end) for element, start, end in zip(elements, starts, ends, strict=True)}

    def _space_before(self, element: Element) -> str:
        start = end = self._spans[element].start
        while start and self._text[start - 1] in " \t\r\n":
            start -= 1
        return self._text[start:end]

    def _margin(self, element: Element) -> str:
        """The line break and indentation before an element, or "" if it does not start a line."""
        match = re.search(r"(\r\n|\r|\n)[ \t]*\Z", self._space_before(element))
        return match.group() if match else ""

    def _render(self, nodes: Sequence[Node], margin: str) -> str:
        return "".join(margin + node.render(margin, self._indent if margin else "") for node in nodes)

    def source(self, element: Element) -> str:
        return self._text[self._spans[element].start : self._spans[element].end]

    def insert_after(self, sibling: Element, nodes: Sequence[Node]) -> None:
        end = self._spans[sibling].end
        self._edits.append((end, end, self._render(nodes, self._margin(sibling))))

    def prepend(self, parent: Element, nodes: Sequence[Node]) -> str | None:
        """Insert first children. If the element had to be opened up for them, return its old ending."""
        span, first = self._spans[parent], next(parent.iterchildren(etree.Element), None)
        outer = self._margin(parent)
        new = self._render(nodes, self._margin(first) if first is not None else outer and outer + self._indent)
        if not len(parent) and not parent.text:
            return self.set_ending(parent, f">{new}{outer}</{parent.tag}>")
        self._edits.append((span.opened, span.opened, new))
        return None

    def append(self, parent: Element, nodes: Sequence[Node]) -> str | None:
        last = next(parent.iterchildren(etree.Element, reversed=True), None)
        if last is None:
            return self.prepend(parent, nodes)
        self.insert_after(last, nodes)
        return None

    def replace(self, element: Element, new: Node | str) -> str:
        """Put a node, or XML text, in an element's place. Return the old text."""
        span, margin = self._spans[element], self._margin(element)
        self._edits.append(
            (span.start, span.end, new if isinstance(new, str) else self._render([new], margin)[len(margin) :])
        )
        return self.source(element)

    def remove(self, element: Element) -> None:
        span = self._spans[element]
        self._edits.append((span.start - len(self._space_before(element)), span.end, ""))

    def ending(self, element: Element) -> str:
        """Everything after an element's attributes."""
        span = self._spans[element]
        return self._text[span.start + len(self._text[span.start : span.opened - 1].rstrip("/ \t\r\n")) : span.end]

    def set_ending(self, element: Element, ending: str) -> str:
        """Return the ending that stood there."""
        old, end = self.ending(element), self._spans[element].end
        self._edits.append((end - len(old), end, ending))
        return old

    def set_text(self, element: Element, text: str) -> str:
        return self.set_ending(element, f">{escape(text)}</{element.tag}>")

    def set_attribute(self, element: Element, name: str, quoted: str | None) -> None:
        """Set an attribute to a quoted value, or remove it."""
        span = self._spans[element]
        new, end = f" {name}={quoted}" if quoted else "", span.start + 1 + len(element.tag)
        for match in _ATTRIBUTE.finditer(self._text, span.start, span.opened):
            end = match.end()
            if match.group(1) == name:
                self._edits.append((match.start(), end, new))
                return
        self._edits.append((end, end, new))

    def result(self) -> bytes:
        return edited(self._text, self._edits).encode(self._codec, "xmlcharrefreplace")
