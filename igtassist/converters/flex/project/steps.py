"""What is to be put into a project, as data. A new backup and the FlexTools module both take these steps."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from igtassist.converters.flex.project.guids import guid_of
from igtassist.converters.flex.project.objects import Objects

# What a field holds: the guids that it refers to, a text in each writing system, or a number, a date or a truth value.
Value = tuple[str, ...] | Mapping[str, str] | str


class NewObject(NamedTuple):
    kind: str  # its class
    guid: str
    fields: Mapping[str, Value]  # without those that own other objects
    owner: str = ""
    held_in: str = ""  # the owner's field


class Setting(NamedTuple):
    """A new value for a field of an object that is there already. Texts join those in other writing systems."""

    guid: str
    field: str
    value: Value


class Approval(NamedTuple):
    analysis: str
    agent: str


class TokenLink(NamedTuple):
    """A word of a text, which is to point at something else."""

    segment: str
    position: int  # in the segment's list
    old: str
    new: str


@dataclass
class Step:
    """Changes that are made together or not at all. They may build on earlier steps."""

    shown: str = ""  # for people
    new: list[NewObject] = field(default_factory=list)  # each after its owner
    settings: list[Setting] = field(default_factory=list)
    approvals: list[Approval] = field(default_factory=list)
    tokens: list[TokenLink] = field(default_factory=list)
    paragraphs: set[str] = field(default_factory=set)  # whose words it relies on
    senses: set[str] = field(default_factory=set)  # whose glosses it relies on
    is_preparation: bool = False  # it is taken only for the sake of later steps


def refers(*guids: str) -> tuple[str, ...]:
    """A field's value, without the links that lead nowhere."""
    return tuple(filter(None, guids))


@dataclass
class ObjectChange:
    """All that some steps do to one object."""

    kind: str = ""  # only a new object has these two
    owner: str = ""
    fields: dict[str, Value] = field(default_factory=dict)  # an empty value leaves its field out
    owned: dict[str, list[str]] = field(default_factory=dict)  # the objects to add to each field


def changes_of(steps: Sequence[Step], objects: Objects, gone: set[str]) -> dict[str, ObjectChange]:
    """By guid. The objects that are `gone` are taken out first."""
    changes: dict[str, ObjectChange] = defaultdict(ObjectChange)

    def add(new: NewObject) -> None:
        changes[new.guid] = ObjectChange(new.kind, new.owner, dict(new.fields))
        if new.owner:
            changes[new.owner].owned.setdefault(new.held_in, []).append(new.guid)

    def links(guid: str, name: str) -> list[str]:
        if guid in changes and name in changes[guid].fields:
            return list(changes[guid].fields[name])
        return [] if guid in gone else list(objects.records.get(guid, {}).get(name) or ())

    def approval_by(agent: str) -> str:
        """All of an agent's approvals share one object, which it lacks until its first."""
        if own := [guid for guid in links(agent, "Approves") if guid not in gone]:
            return own[0]
        if guid_of(agent) not in changes:
            add(NewObject("CmAgentEvaluation", guid_of(agent), {}, agent, "Approves"))
        return guid_of(agent)

    for step in steps:
        for new in step.new:
            add(new)
        for guid, name, value in step.settings:
            changes[guid].fields[name] = value
        for analysis, agent in step.approvals:
            approval = approval_by(agent)
            opinions = {approval, *links(agent, "Disapproves")}
            others = [guid for guid in links(analysis, "Evaluations") if guid not in opinions]
            changes[analysis].fields["Evaluations"] = (*others, approval)
        for token in step.tokens:
            listed = links(token.segment, "Analyses")
            listed[token.position] = token.new
            changes[token.segment].fields["Analyses"] = tuple(listed)
    return dict(changes)
