"""An EAF file's annotations. They are most of its bytes, so they are kept as small objects, and not as XML."""

from sys import intern

from igtassist.converters.patching.splice import Streamed
from igtassist.converters.roles.tracks import Cell
from igtassist.converters.xml_text import Element, parse, whole_text

TAG, ALIGNED = "ANNOTATION", "ALIGNABLE_ANNOTATION"
_READ = {"ANNOTATION_ID", "ANNOTATION_REF", "PREVIOUS_ANNOTATION", "CVE_REF", "TIME_SLOT_REF1", "TIME_SLOT_REF2"}


def _further(element: Element) -> tuple[object, ...]:
    """The attributes that we never write, such as links to other files."""
    return tuple(sorted(item for item in element.items() if item[0] not in _READ))


class Annotation(Cell):
    __slots__ = (
        "end",
        "entry",
        "external",
        "further",
        "id",
        "number",
        "previous",
        "refers_to",
        "slots",
        "start",
        "tag",
        "text",
    )

    def __init__(self, number: int, element: Element, text: str) -> None:
        """`number` counts the file's annotations. Ids and values recur, so each is stored once."""
        get = element.get
        self.number, self.tag, self.text = number, intern(element.tag), intern(text)
        self.value = self.text.strip()
        self.id = intern(get("ANNOTATION_ID", ""))
        self.refers_to = intern(get("ANNOTATION_REF", ""))
        self.previous: str | None = get("PREVIOUS_ANNOTATION")
        self.external: str | None = get("EXT_REF")
        self.entry: str | None = get("CVE_REF")  # in a controlled vocabulary
        self.slots = (get("TIME_SLOT_REF1"), get("TIME_SLOT_REF2")) if self.tag == ALIGNED else (None, None)
        self.further = () if _READ.issuperset(element.keys()) else _further(element)
        self.parent = None
        self.start: int | None = None
        self.end: int | None = None

    @property
    def wrapper(self) -> Streamed:
        return Streamed(self.number)

    @property
    def element(self) -> Streamed:
        return Streamed(self.number, self.tag)

    @property
    def value_element(self) -> Streamed:
        return Streamed(self.number, "ANNOTATION_VALUE")

    @property
    def times(self) -> tuple[int | None, int | None]:
        """Its own, or those of its nearest timed ancestor."""
        return self.parent.times if self.parent and None in (self.start, self.end) else (self.start, self.end)


class Annotations:
    """A file's XML without its annotations, and those by tier."""

    def __init__(self, data: bytes) -> None:
        self.by_tier: dict[Element | None, list[Annotation]] = {}
        self.with_odd_content: set[Element | None] = set()  # tiers with an annotation that has no value at all
        self.count = 0
        self.root = parse(data, TAG, self._take)

    def _take(self, wrapper: Element) -> None:
        tier = wrapper.getparent()
        for value in wrapper.iter("ANNOTATION_VALUE"):
            element = value.getparent()
            assert element is not None
            self.by_tier.setdefault(tier, []).append(Annotation(self.count, element, whole_text(value)))
            break
        else:
            self.with_odd_content.add(tier)
        self.count += 1
