"""Reading XML safely, and writing new elements as text."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeAlias

from lxml import etree

from igtassist import limits
from igtassist.converters.encoding import codec_of
from igtassist.errors import FormatError

Element: TypeAlias = etree._Element
_TOO_DEEP = etree.XPath("boolean(" + "/*" * (limits.XML_DEPTH + 1) + ")")
_NESTED = f"its XML is nested more than {limits.XML_DEPTH} levels deep, which is past the limit."
_SPECIAL = re.compile("[&<>\r\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_SAFELY: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "load_dtd": False, "collect_ids": False}
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def parse(data: bytes, streamed: str = "", take: Callable[[Element], None] = lambda element: None) -> Element:
    """Elements with the tag `streamed` are given to `take` and left out of the tree, to save memory."""
    try:
        root = _without(streamed, data, take) if streamed else etree.fromstring(data, etree.XMLParser(**_SAFELY))
    except etree.XMLSyntaxError as error:
        raise FormatError(broken(error)) from error
    if _TOO_DEEP(root):
        raise FormatError(_NESTED)
    return root


def _without(tag: str, data: bytes, take: Callable[[Element], None]) -> Element:
    # Unlike `fromstring`, this must be told of UTF-32.
    wide = {"utf-32-le": "UTF-32LE", "utf-32-be": "UTF-32BE"}.get(codec_of(data))
    source = io.BytesIO(data.removeprefix("\ufeff".encode(wide)) if wide else data)
    events = etree.iterparse(source, tag=tag, encoding=wide, **_SAFELY)
    previous = None
    for _, element in events:
        take(element)
        # The parser may still be adding to the text after this one.
        if previous is not None and (parent := previous.getparent()) is not None:
            parent.remove(previous)
        previous = element
    root: Element = events.root
    etree.strip_elements(root, tag)
    return root


def broken(error: etree.XMLSyntaxError) -> str:
    cause = " ".join(str(error.msg).split())
    if "depth" in cause:
        return _NESTED
    return f"its XML is damaged or cut short ({cause}). Restore it from a backup, or export it again."


def whole_text(element: Element) -> str:
    """An element's text as it stands, also that after a comment or a processing instruction within it."""
    if not len(element):
        return element.text or ""
    return "".join(map(str, element.itertext()))


def text_of(element: Element) -> str:
    """An element's text. FLEx may cut it into `run`s, with indentation between them."""
    if not len(element):
        return (element.text or "").strip()
    runs = [run for run in element if run.tag in ("run", "Run")]
    return "".join(map(whole_text, runs or [element])).strip()


def can_hold(text: str) -> bool:
    return all(character in _ESCAPES for character in _SPECIAL.findall(text))


def escape(text: str) -> str:
    """Control characters, which XML cannot hold, become the replacement character."""
    return _SPECIAL.sub(_escaped, text)


def _escaped(special: re.Match[str]) -> str:
    return _ESCAPES.get(special.group(), "\ufffd")


@lru_cache(maxsize=2**10)  # most attributes have one of a few values, such as a language
def quote(text: str) -> str:
    return '"' + escape(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;") + '"'


def as_uri(location: str) -> str:
    """A media link that the schemas accept: `%` only starts an escape, and there is at most one `#`."""
    return re.sub(r"%(?![0-9A-Fa-f]{2})|[\[\]]|#(?=.*#)", lambda match: f"%{ord(match.group()):02X}", location)


class Renderable(Protocol):
    def render(self, margin: str, indent: str) -> str: ...


class Deferred(NamedTuple):
    """An element that is made only when it is written, so that the nodes of a long file are not all held at once."""

    make: Callable[[], Renderable]

    def render(self, margin: str, indent: str) -> str:
        return self.make().render(margin, indent)


class Node(NamedTuple):
    """A new element. Attributes without a value are left out."""

    tag: str
    attributes: Mapping[str, str | None] = {}
    content: str | Sequence[Renderable] = ()

    def render(self, margin: str = "\n", indent: str = "  ") -> str:
        """`margin` is the line break and indentation that stand before this element."""
        pieces: list[str] = []
        self._write(pieces.append, margin, indent)
        return "".join(pieces)

    def document(self, indent: str = "  ") -> bytes:
        """Encoded piece by piece, since a large file's text takes up to four times the room of its bytes."""
        data = io.BytesIO()
        with io.TextIOWrapper(data, encoding="utf-8", newline="") as file:
            file.write(DECLARATION)
            self._write(file.write, "\n", indent)
            file.write("\n")
            file.flush()
            return data.getvalue()

    def _write(self, write: Callable[[str], object], margin: str, indent: str) -> None:
        tag, attributes, content = self
        start = tag
        for name, text in attributes.items():
            if text is not None:
                start += f" {name}={quote(text)}"
        if isinstance(content, str):
            write(f"<{start}>{escape(content)}</{tag}>")
        elif not content:
            write(f"<{start}/>")
        else:
            write(f"<{start}>")
            inner = margin + indent
            for child in content:
                write(inner)
                if isinstance(child, Node):
                    child._write(write, inner, indent)
                else:
                    write(child.render(inner, indent))
            write(f"{margin}</{tag}>")
