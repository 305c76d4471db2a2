"""Adding annotations and tiers to an EAF file, with a note of how to take each out again."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from igtassist.converters.eaf.elements import annotation_node, constraint_node, type_node
from igtassist.converters.eaf.evidence import REVIEW_TYPE
from igtassist.converters.eaf.layout import FLEX_NAME, Layout
from igtassist.converters.eaf.tiers import ASSOCIATION, AUTHOR, SUBDIVISION, Annotation, Tier, TierFile
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Element, Node, quote, text_of

Rank = tuple[int, ...]  # where an annotation belongs in reading order
COUNTER = "lastUsedAnnotationId"
_NUMBERED = re.compile(r"a(\d{1,9})")
# Each role's type, and its name in a FLEx-style file. ELAN's FLEx export goes by how types' names begin.
_KINDS = {
    "word": ("word", SUBDIVISION, "word-txt"),
    "morph": ("morph", SUBDIVISION, "morph-txt"),
    "gloss": ("morph-item", ASSOCIATION, "morph-gls"),
    "word-gloss": ("word-item", ASSOCIATION, "word-gls"),
    "morph-line": ("phrase-item", ASSOCIATION, ""),
    "gloss-line": ("phrase-item", ASSOCIATION, ""),
    "review": (REVIEW_TYPE, ASSOCIATION, ""),
}


@dataclass(eq=False)
class NewTier:
    id: str
    attributes: dict[str, str | None]
    nodes: list[Node] = field(default_factory=list)


class Ref(NamedTuple):
    """An annotation that is in the file already, or is being added."""

    id: str
    existing: Annotation | None = None


def number_of(annotation_id: str) -> int:
    return int(match[1]) if (match := _NUMBERED.fullmatch(annotation_id)) else 0


class Additions:
    def __init__(self, file: TierFile, splice: Splice, state: dict[str, Any], ranks: dict[Annotation, Rank]) -> None:
        self.file, self.splice, self.state, self.ranks = file, splice, state, ranks
        ids = cast(list[str], file.root.xpath("//@ANNOTATION_ID|//@TIME_SLOT_ID|//@LANG_ID|//@EXT_REF_ID"))
        self._first = self._next = 1 + max(number_of("a" + file.property(COUNTER).strip()), *map(number_of, ids), 0)
        self._tiers: dict[tuple[str, str], NewTier] = {}
        self._types: dict[str, str] = {}
        self._first_nodes: dict[Tier, list[Node]] = {}
        self._order: dict[Tier, list[tuple[Rank, Annotation]]] = {}
        self._vocabularies: dict[str, dict[str, str]] = {}

    def tier(
        self,
        role: str,
        parent: Tier | NewTier,
        layout: Layout,
        like: Tier | None,
        language: str,
        *,
        spare: bool = False,
    ) -> NewTier:
        """The new tier for a role under a parent. `like` has that role for another speaker."""
        if (role, parent.id) not in self._tiers:
            type_id, constraint, flex = _KINDS[role]
            speaker = layout.sentence.id.rpartition("@")[2] if "@" in layout.sentence.id else layout.speaker
            name = f"{role}@{speaker}" if speaker else role
            if (named := FLEX_NAME.fullmatch(parent.id)) and flex:
                name = f"{named[1] or ''}{flex}-{named[4] if flex.endswith('txt') else language or 'und'}"
            if like and like.constraint == constraint and not spare:
                name = f"{like.id.rpartition('@')[0]}@{speaker}" if "@" in like.id and speaker else name
                type_id = like.type_id
            else:
                type_id = self._type(type_id, constraint)
            taken = {*self.file.by_id, *(tier.id for tier in self._tiers.values())}
            base, at, rest = name.partition("@")
            name = next(
                n
                for count in range(1, len(taken) + 2)
                if (n := f"{base}{count if count > 1 else ''}{at}{rest}") not in taken
            )
            attributes = {
                "ANNOTATOR": AUTHOR if spare or role == "review" else None,
                "LINGUISTIC_TYPE_REF": type_id,
                "PARENT_REF": parent.id,
                "PARTICIPANT": layout.sentence.participant or None,
                "TIER_ID": name,
            }
            self._tiers[role, parent.id] = NewTier(name, attributes)
            self.state.setdefault("roles", {})[name] = role.removesuffix("-line")
        return self._tiers[role, parent.id]

    def _type(self, name: str, constraint: str) -> str:
        while (own := self.file.types.get(name)) is not None:
            if own.get("CONSTRAINTS") == constraint and not own.get("CONTROLLED_VOCABULARY_REF"):
                return name
            name += "-igtassist"
        self._types[name] = constraint
        return name

    def put(
        self, tier: Tier | NewTier, parent: Ref, values: list[str], rank: Rank, replaced: dict[str, str]
    ) -> list[Ref]:
        """Write values under a parent: into the blank annotations that are there, and then into new ones."""
        blanks = tier.under(parent.existing) if isinstance(tier, Tier) else []
        refs = []
        for blank, value in zip(blanks, values, strict=False):
            replaced[blank.id] = self.splice.set_text(blank.value_element, value)
            if (entry := self._entry_id(tier, value)) and not blank.element.get("CVE_REF"):
                self.splice.set_attribute(blank.element, "CVE_REF", quote(entry))
                replaced["@" + blank.id] = ""
            refs.append(Ref(blank.id, blank))
        replaced |= {blank.id: "" for blank in blanks[len(values) :]}
        nodes = []
        for value in values[len(blanks) :]:
            previous = refs[-1].id if refs else None
            refs.append(Ref(f"a{self._next}"))
            self._next += 1
            nodes.append(
                annotation_node(refs[-1].id, parent.id, previous, value, {"CVE_REF": self._entry_id(tier, value)})
            )
        if isinstance(tier, NewTier):
            tier.nodes += nodes
        elif nodes and (before := self._before(tier, rank)):
            self.splice.insert_after(before.wrapper, nodes)
        elif nodes:
            self._first_nodes.setdefault(tier, []).extend(nodes)
        return refs

    def _before(self, tier: Tier, rank: Rank) -> Annotation | None:
        if tier not in self._order:
            placed = (annotation for group in tier.by_parent.values() for annotation in group)
            self._order[tier] = sorted(((self._rank(a), a) for a in placed), key=lambda pair: pair[0])
        index = bisect_right(self._order[tier], rank, key=lambda pair: pair[0])
        return self._order[tier][index - 1][1] if index else None

    def _rank(self, annotation: Annotation | None) -> Rank:
        return () if annotation is None else self.ranks.get(annotation) or self._rank(annotation.parent)

    def _entry_id(self, tier: Tier | NewTier, value: str) -> str | None:
        """The entry of the tier's controlled vocabulary that has this text."""
        type_id = tier.type_id if isinstance(tier, Tier) else str(tier.attributes["LINGUISTIC_TYPE_REF"])
        if type_id not in self._vocabularies:
            name = self.file.types[type_id].get("CONTROLLED_VOCABULARY_REF") if type_id in self.file.types else None
            self._vocabularies[type_id] = {
                text_of(text): entry.get("CVE_ID", "")
                for vocabulary in self.file.root.iterchildren("CONTROLLED_VOCABULARY")
                if vocabulary.get("CV_ID") == name
                for entry in vocabulary.iterchildren("CV_ENTRY_ML")
                for text in entry.iterchildren("CVE_VALUE")
            }
        return self._vocabularies[type_id].get(value) or None

    def finish(self) -> None:
        splice, state = self.splice, self.state
        for tier, nodes in self._first_nodes.items():
            if (ending := splice.prepend(tier.element, nodes)) is not None:
                state.setdefault("endings", {}).setdefault(tier.id, ending)
        present = {element.get("STEREOTYPE") for element in self.file.root.iterchildren("CONSTRAINT")}
        constraints = sorted(set(self._types.values()) - present)
        splice.insert_after(
            self._last("TIER"), [Node("TIER", tier.attributes, tier.nodes) for tier in self._tiers.values()]
        )
        splice.insert_after(self._last("TIER", "LINGUISTIC_TYPE"), [type_node(*item) for item in self._types.items()])
        splice.insert_after(
            self._last("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT"),
            list(map(constraint_node, constraints)),
        )
        for key, names in (
            ("tiers", [tier.id for tier in self._tiers.values()]),
            ("types", self._types),
            ("constraints", constraints),
        ):
            state[key] = [*state.get(key, ()), *names]
        if COUNTER in self.file.properties and self._next > self._first:
            ending = splice.set_text(self.file.properties[COUNTER], str(self._next - 1))
            state["counter"] = [*state.get("counter", (ending, self._first))[:2], self._next - 1]

    def _last(self, *tags: str) -> Element:
        return next(element for element in reversed(self.file.root) if element.tag in tags)
