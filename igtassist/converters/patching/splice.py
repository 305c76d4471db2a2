"""Changing an XML file by cutting and pasting in its own text, so that every other byte stays.

A new element goes in together with the white space before it, and `remove` takes both out again.
"""

import codecs
import io
import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from igtassist.converters.encoding import Replacement, codec_of, pieces_of
from igtassist.converters.xml_text import Element, Node, Renderable, escape
from igtassist.errors import FormatError

_MARKUP = re.compile(
    r"""<(?:(?P<closing>/)[^>]*+|[^!?](?:[^>"']++|"[^"]*+"|'[^']*+')*+(?P<opening>)|!--.*?--|!\[CDATA\[.*?\]\]|\?.*?\?"""
    r"""|![A-Z](?:[^>"'\[]++|"[^"]*+"|'[^']*+')*+\[?)>?""",
    re.DOTALL,
)
_WHOLE = (
    r"""(?P<streamed><TAG(?=[\s/>])(?:[^>"'/]++|"[^"]*+"|'[^']*+')*+(?:/>|>"""
    r"""(?:[^<]++|<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(?!/TAG\s*>))*+</TAG\s*>))"""
)
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


class Span(NamedTuple):
    start: int
    opened: int  # just after the start tag
    end: int


class Streamed(NamedTuple):
    """An element that was left out of the tree: one of those that were streamed, or one within that."""

    number: int  # among the streamed ones
    tag: str = ""  # of the first such element within it


Target = Element | Streamed


class Splice:
    def __init__(self, data: bytes, root: Element, streamed: str = "", count: int = 0) -> None:
        """`count` elements with the tag `streamed` are in the data, and not in the tree."""
        self._codec = codec_of(data)
        if self._codec == "utf-8" and not data.startswith(b"\xef\xbb\xbf"):
            self._codec = root.getroottree().docinfo.encoding or "utf-8"
        try:
            self._text = data.decode(self._codec)
        except (LookupError, UnicodeError) as error:
            raise FormatError(f"text in {self._codec} cannot be changed safely. Save the file as UTF-8.") from error
        markup = re.compile(_WHOLE.replace("TAG", streamed) + "|" + _MARKUP.pattern, re.DOTALL) if streamed else _MARKUP
        self._located, self._streamed = _locate(markup, self._text, 0, len(self._text))
        self._numbers = {element: number for number, element in enumerate(root.iter(etree.Element))}
        if len(self._located) != 3 * len(self._numbers) or len(self._streamed) != 2 * count:
            raise FormatError("it builds elements from XML entities, so it cannot be changed safely. Export it again.")
        self._edits: list[Replacement] = []
        first = next(root.iterchildren(etree.Element), None)
        nested = root.find("*/*")
        outer, inner = (self._margin(element) if element is not None else "" for element in (first, nested))
        self._indent = inner[len(outer) :] if inner.startswith(outer) and outer else outer.lstrip("\r\n")

    def _span(self, element: Target) -> Span:
        if not isinstance(element, Streamed):
            at = 3 * self._numbers[element]
            return Span(*self._located[at : at + 3])
        start, end = self._streamed[2 * element.number : 2 * element.number + 2]
        if not element.tag:
            return Span(start, start, end)
        within = _locate(_MARKUP, self._text, start, end)[0]
        spans = (Span(*within[at : at + 3]) for at in range(0, len(within), 3))
        return next(span for span in spans if self._text.startswith(element.tag, span.start + 1))

    def _space_before(self, element: Target) -> str:
        start = end = self._span(element).start
        while start and self._text[start - 1] in " \t\r\n":
            start -= 1
        return self._text[start:end]

    def _margin(self, element: Target) -> str:
        """The line break and indentation before an element, or "" if it does not start a line."""
        match = re.search(r"(\r\n|\r|\n)[ \t]*\Z", self._space_before(element))
        return match.group() if match else ""

    def _render(self, nodes: Sequence[Renderable], margin: str) -> str:
        return "".join(margin + node.render(margin, self._indent if margin else "") for node in nodes)

    def source(self, element: Target) -> str:
        return self._text[self._span(element).start : self._span(element).end]

    def insert_after(self, sibling: Target, nodes: Sequence[Renderable]) -> None:
        end = self._span(sibling).end
        self._edits.append((end, end, self._render(nodes, self._margin(sibling))))

    def prepend(self, parent: Element, nodes: Sequence[Renderable], first: Target | None = None) -> str | None:
        """Insert first children. If the element had to be opened up for them, return its old ending.

        `first` is its first child, if that was streamed.
        """
        span, first = self._span(parent), first or next(parent.iterchildren(etree.Element), None)
        outer = self._margin(parent)
        new = self._render(nodes, self._margin(first) if first is not None else outer and outer + self._indent)
        if first is None and not len(parent) and not parent.text:
            return self.set_ending(parent, f">{new}{outer}</{parent.tag}>")
        self._edits.append((span.opened, span.opened, new))
        return None

    def append(self, parent: Element, nodes: Sequence[Renderable]) -> str | None:
        last = next(parent.iterchildren(etree.Element, reversed=True), None)
        if last is None:
            return self.prepend(parent, nodes)
        self.insert_after(last, nodes)
        return None

    def replace(self, element: Element, new: Node | str) -> str:
        """Put a node, or XML text, in an element's place. Return the old text."""
        span, margin = self._span(element), self._margin(element)
        self._edits.append(
            (span.start, span.end, new if isinstance(new, str) else self._render([new], margin)[len(margin) :])
        )
        return self.source(element)

    def remove(self, element: Target) -> None:
        span = self._span(element)
        self._edits.append((span.start - len(self._space_before(element)), span.end, ""))

    def ending(self, element: Target) -> str:
        """Everything after an element's attributes."""
        span = self._span(element)
        return self._text[span.start + len(self._text[span.start : span.opened - 1].rstrip("/ \t\r\n")) : span.end]

    def set_ending(self, element: Target, ending: str) -> str:
        """Return the ending that stood there."""
        old, end = self.ending(element), self._span(element).end
        self._edits.append((end - len(old), end, ending))
        return old

    def set_text(self, element: Target, text: str) -> str:
        return self.set_ending(element, f">{escape(text)}</{element.tag}>")

    def set_attribute(self, element: Target, name: str, quoted: str | None) -> None:
        """Set an attribute to a quoted value, or remove it."""
        span = self._span(element)
        new, end = f" {name}={quoted}" if quoted else "", span.start + 1 + len(element.tag)
        for match in _ATTRIBUTE.finditer(self._text, span.start, span.opened):
            end = match.end()
            if match.group(1) == name:
                self._edits.append((match.start(), end, new))
                return
        self._edits.append((end, end, new))

    def result(self) -> bytes:
        """Piece by piece, since a large file's text takes up to four times the room of its bytes."""
        encoder, data = codecs.getincrementalencoder(self._codec)("xmlcharrefreplace"), io.BytesIO()
        data.writelines(map(encoder.encode, pieces_of(self._text, self._edits)))
        data.write(encoder.encode("", True))
        return data.getvalue()


def _locate(markup: re.Pattern[str], text: str, start: int, end: int) -> tuple["array[int]", "array[int]"]:
    """The `Span` of each element, and the start and end of each that is streamed, laid end to end."""
    spans, streamed, open_tags = array("q"), array("q"), list[int]()
    for match in markup.finditer(text, start, end):
        if match.lastgroup == "streamed":
            streamed.extend(match.span())
        elif match.lastgroup == "closing":
            spans[open_tags.pop()] = match.end()
        elif match.lastgroup == "opening":
            spans.extend((*match.span(), match.end()))
            if text[match.end() - 2] != "/":
                open_tags.append(len(spans) - 1)
    return spans, streamed
