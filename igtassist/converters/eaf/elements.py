"""The elements that EAF is made of."""

from collections.abc import Mapping

from igtassist.converters.eaf.tiers import ASSOCIATION, SUBDIVISION
from igtassist.converters.xml_text import Node

_DESCRIPTIONS = {SUBDIVISION: "Ordered parts without times of their own", ASSOCIATION: "One annotation for each parent"}


def annotation_node(name: str, parent: str, previous: str | None, value: str, more: Mapping[str, str | None]) -> Node:
    attributes = {"ANNOTATION_ID": name, "ANNOTATION_REF": parent, **more, "PREVIOUS_ANNOTATION": previous}
    return Node("ANNOTATION", {}, [Node("REF_ANNOTATION", attributes, [Node("ANNOTATION_VALUE", {}, value)])])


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
