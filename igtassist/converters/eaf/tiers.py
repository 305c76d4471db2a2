"""An EAF file as tiers of annotations, each of which knows its parent."""

from bisect import bisect_right
from functools import cached_property

from igtassist import limits
from igtassist.converters.eaf.annotations import ALIGNED, TAG, Annotation, Annotations
from igtassist.converters.patching import flag_text
from igtassist.converters.patching.record import CONFIRMED
from igtassist.converters.patching.splice import Splice
from igtassist.converters.roles.names import declared_by_flex, declared_by_us
from igtassist.converters.roles.tracks import Track
from igtassist.converters.xml_text import Element, whole_text
from igtassist.errors import FormatError
from igtassist.igt import language_tags
from igtassist.igt.model import Kind
from igtassist.igt.sampling import sample
from igtassist.igt.spelling import kind_of

ASSOCIATION, SUBDIVISION = "Symbolic_Association", "Symbolic_Subdivision"
TIME_SUBDIVISION, INCLUDED_IN = "Time_Subdivision", "Included_In"
AUTHOR = "igtassist"
REVIEW_TYPE = "igtassist-review"
MORPH_TYPE = "morph-type"  # ELAN's FLEx export finds the morph types by this name of a tier and of its type


def _constraint_of(kind: Element) -> str:
    """DoReCo's files misspell this attribute's name. Some also have the right one, which is what ELAN goes by."""
    misspelled = (str(value) for name, value in kind.items() if str(name).endswith("CONSTRAINTS"))
    return kind.get("CONSTRAINTS") or next(misspelled, "")


class Tier(Track[Annotation]):
    parent: "Tier | None"
    children: "list[Tier]"

    def __init__(self, element: Element, file: "TierFile") -> None:
        super().__init__()
        self.element, self._file = element, file
        self.name = element.get("TIER_ID", "")
        self.type_name = element.get("LINGUISTIC_TYPE_REF", "")
        self.speaker = element.get("PARTICIPANT", "")
        self.declared_role = declared_by_flex(self.name) or declared_by_us(self.name, self.type_name)
        language = element.get("LANG_REF", "")
        self.declared_language = language if language_tags.primary(language) else ""
        self.ours = element.get("ANNOTATOR") == AUTHOR
        kind = file.types.get(self.type_name)
        self.constraint = "" if kind is None else _constraint_of(kind)
        self.misplaced = False  # its annotations point at another tier than the one that it names as its parent

    def hang_from(self, parent: "Tier") -> None:
        if self.parent:
            self.parent.children.remove(self)
        self.parent = parent
        self.divides = self.constraint != ASSOCIATION or not self.is_attached
        parent.children.append(self)
        vars(self).pop("by_parent", None)

    @cached_property
    def is_aligned(self) -> bool:
        return bool(self.cells) and self.cells[0].tag == ALIGNED

    @property
    def top(self) -> "Tier":
        """The tier at the top of its tree."""
        return self.parent.top if self.parent else self

    @property
    def is_title(self) -> bool:
        return self.name.startswith("interlinear-text-title-") and "abbreviation" not in self.name

    @property
    def timed(self) -> bool:
        """Whether a new annotation here would need times."""
        return self.parent is None or self.is_aligned or self.constraint in (TIME_SUBDIVISION, INCLUDED_IN)

    def link_to_parents(self) -> None:
        """An annotation with no times of its own has its parent's, once it knows its parent."""
        for tier in self.ancestors():
            tier.by_parent  # noqa: B018

    @cached_property
    def timed_values(self) -> list[tuple[int, int, str]]:
        timed = ((start, end, annotation.value) for start, end, annotation in self._in_time_order)
        return sorted((start, end, value) for start, end, value in timed if kind_of(value[:20]) is not Kind.FILLER)

    @cached_property
    def cells(self) -> list[Annotation]:
        found, times = self._file.annotations.by_tier.get(self.element, []), self._file.times
        for annotation in found if found and found[0].tag == ALIGNED else ():
            annotation.start, annotation.end = (times.get(slot) for slot in annotation.slots)
        return found

    @property
    def holds_only_cells(self) -> bool:
        return not len(self.element) and self.element not in self._file.annotations.with_odd_content

    @cached_property
    def by_parent(self) -> dict[Annotation, list[Annotation]]:
        if self.parent is None or not self.cells:
            return {}
        groups = self._by_time(self.parent) if self.is_aligned else self._by_reference(self.parent)
        for parent, group in groups.items():
            for annotation in group:
                annotation.parent = parent
        if self.is_attached and (lost := len(self.cells) - sum(map(len, groups.values()))):
            self._file.problems.append(
                f"tier {self.name}: broken references: {lost} annotation(s) have no parent on tier {self.parent.name}"
            )
        return groups

    @cached_property
    def _in_time_order(self) -> list[tuple[int, int, Annotation]]:
        self.link_to_parents()
        rows = ((*annotation.times, annotation) for annotation in self.filled)
        timed = [(start, end, annotation) for start, end, annotation in rows if start is not None and end is not None]
        return sorted(timed, key=lambda row: row[0])

    def during(self, start: int, end: int) -> list[Annotation]:
        """The annotations that share at least half of their own time span, or half of this one."""
        rows = self._in_time_order
        near = rows[
            max(bisect_right(rows, start, key=lambda row: row[0]) - 1, 0) : bisect_right(
                rows, end, key=lambda row: row[0]
            )
        ]
        return [
            a for first, last, a in near if 2 * (min(end, last) - max(start, first)) >= min(end - start, last - first)
        ]

    def _by_reference(self, above: "Tier") -> dict[Annotation, list[Annotation]]:
        parents = {annotation.id: annotation for annotation in above.cells}
        groups: dict[Annotation, list[Annotation]] = {}
        for annotation in self.cells:
            if parent := parents.get(annotation.refers_to):
                groups.setdefault(parent, []).append(annotation)
        for parent, group in groups.items():
            if len(group) > 1:
                following = {annotation.previous: annotation for annotation in group}
                chain: list[Annotation] = []
                while next_one := following.pop(chain[-1].id if chain else None, None):
                    chain.append(next_one)
                if len(chain) == len(group):
                    groups[parent] = chain
                elif self.constraint != TIME_SUBDIVISION:  # EOPAS writes those unchained, in the file's order
                    self._file.broken.add(parent)
                    self._file.problems.append(
                        f"tier {self.name}: the annotations under {parent.id} are not one unbroken chain"
                    )
        return groups

    def _by_time(self, above: "Tier") -> dict[Annotation, list[Annotation]]:
        groups: dict[Annotation, list[Annotation]] = {}
        starting = {annotation.slots[0]: annotation for annotation in self.cells}
        placed = set()
        # Slots may have no time, so follow shared slots first.
        if self.constraint == TIME_SUBDIVISION:
            for parent in above.cells:
                slot, last = parent.slots
                while slot != last and (annotation := starting.get(slot)) and annotation not in placed:
                    if None not in (parent.end, annotation.start) and (annotation.start or 0) >= (parent.end or 0) > (
                        parent.start or 0
                    ):
                        break
                    groups.setdefault(parent, []).append(annotation)
                    placed.add(annotation)
                    slot = annotation.slots[1]
        above.link_to_parents()
        spans = ((*parent.times, parent) for parent in above.cells)
        timed = sorted(
            ((s, e, parent) for s, e, parent in spans if s is not None and e is not None), key=lambda row: row[0]
        )
        starts = [start for start, _, _ in timed]
        rest = [a for a in self.cells if a not in placed and a.start is not None]
        for annotation in sorted(rest, key=lambda a: a.start or 0):
            middle = ((annotation.start or 0) + (annotation.end or annotation.start or 0)) / 2
            index = bisect_right(starts, middle) - 1
            if index >= 0 and middle <= timed[index][1]:
                groups.setdefault(timed[index][2], []).append(annotation)
        return groups


class TierFile:
    def __init__(self, data: bytes) -> None:
        self._data, self.annotations = data, Annotations(data)
        root = self.annotations.root
        header = root.find("HEADER")
        if header is None:
            raise FormatError("it has no HEADER, so ELAN did not save it. Open it in ELAN and save it again.")
        self.root, self.header = root, header
        self.problems: list[str] = []
        self.broken: set[Annotation] = set()  # parents whose children's order is not known
        self.types = {e.get("LINGUISTIC_TYPE_ID", ""): e for e in root.iterchildren("LINGUISTIC_TYPE")}
        self.languages = {e.get("LANG_ID", ""): e for e in root.iterchildren("LANGUAGE")}
        self.locales = {e.get("LANGUAGE_CODE", "") for e in root.iterchildren("LOCALE")}
        self.properties = {e.get("NAME", ""): e for e in header.iterchildren("PROPERTY")}
        self.times = {
            slot.get("TIME_SLOT_ID"): int(value[:12])
            for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
            if (value := slot.get("TIME_VALUE", "")).isdecimal()
        }
        self.tiers = [Tier(element, self) for element in root.iterchildren("TIER")]
        self.by_name = {tier.name: tier for tier in self.tiers}
        if len(self.by_name) < len(self.tiers):
            raise FormatError("two of its tiers have the same name, and ELAN would lose one. Rename one of them.")
        for tier in self.tiers:
            name = tier.element.get("PARENT_REF")
            if name and name not in self.by_name:
                raise FormatError(
                    f"broken reference: tier {tier.name} hangs from tier {name}, which is not in the file. "
                    "Restore the file from a backup."
                )
            if name:
                tier.hang_from(self.by_name[name])
        for tier in self.tiers:
            above: Tier | None = tier
            for _ in range(limits.XML_DEPTH):
                above = above and above.parent
            if above:
                raise FormatError(
                    f"tier {tier.name} is its own ancestor, or hangs more than {limits.XML_DEPTH} tiers deep."
                )

        for tier in self.tiers:
            self._follow_references(tier)
            values = [cell.value for cell in sample(tier.filled, 30)]
            all_flags = bool(values) and all(flag_text.looks_like_ours(v) or v.lower() == CONFIRMED for v in values)
            tier.holds_flags = tier.type_name.startswith(REVIEW_TYPE) or (
                all_flags and any(map(flag_text.is_flag, values))
            )

    def _follow_references(self, tier: Tier) -> None:
        """Some programs name one tier as the parent, and point the annotations at a tier below that."""
        wanted = tier.cells[0].refers_to if tier.cells else None
        if not wanted or not tier.parent or any(cell.id == wanted for cell in tier.parent.cells):
            return
        others = (other for other in tier.parent.descendants() if tier not in other.ancestors())
        if real := next((other for other in others if any(cell.id == wanted for cell in other.cells)), None):
            self.problems.append(
                f"tier {tier.name}: broken references: it hangs from tier {tier.parent.name}, but its annotations "
                f"point at tier {real.name}"
            )
            tier.misplaced = True
            tier.hang_from(real)

    def splice(self) -> Splice:
        return Splice(self._data, self.root, TAG, self.annotations.count)

    def property(self, name: str) -> str:
        return whole_text(self.properties[name]) if name in self.properties else ""
