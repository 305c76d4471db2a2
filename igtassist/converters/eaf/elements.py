"""The elements that EAF is made of."""

from typing import NamedTuple

from igtassist.converters.eaf.tiers import ASSOCIATION, SUBDIVISION
from igtassist.converters.xml_text import Node, escape, quote

_DESCRIPTIONS = {SUBDIVISION: "Ordered parts without times of their own", ASSOCIATION: "One annotation for each parent"}


class NewAnnotation(NamedTuple):
    """One without times. A file can get hundreds of thousands, so this is quicker and smaller than three nodes."""

    id: str
    parent: str
    previous: str | None
    value: str
    entry: str | None = None  # in a controlled vocabulary
    external: str | None = None

    def render(self, margin: str, indent: str) -> str:
        attributes = f"ANNOTATION_ID={quote(self.id)} ANNOTATION_REF={quote(self.parent)}"
        for name, value in (
            ("CVE_REF", self.entry),
            ("EXT_REF", self.external),
            ("PREVIOUS_ANNOTATION", self.previous),
        ):
            if value is not None:
                attributes += f" {name}={quote(value)}"
        inner = margin + indent
        return (
            f"<ANNOTATION>{inner}<REF_ANNOTATION {attributes}>{inner}{indent}"
            f"<ANNOTATION_VALUE>{escape(self.value)}</ANNOTATION_VALUE>{inner}</REF_ANNOTATION>{margin}</ANNOTATION>"
        )


def type_node(name: str, constraint: str | None) -> Node:
    alignable = "false" if constraint else "true"
    return Node(
        "LINGUISTIC_TYPE",
        {
            "CONSTRAINTS": constraint,
            "GRAPHIC_REFERENCES": "false",
            "LINGUISTIC_TYPE_ID": name,
            "TIME_ALIGNABLE": alignable,
        },
    )


def constraint_node(stereotype: str) -> Node:
    # pympi cannot open a file whose constraints lack a description.
    return Node("CONSTRAINT", {"DESCRIPTION": _DESCRIPTIONS[stereotype], "STEREOTYPE": stereotype})
