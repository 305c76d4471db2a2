"""Morphemes that share one cell, as `nge=tak` over `3SG=go` or `b<um>ori` over `come<AV>` do in a Toolbox column."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from igtassist.igt import leipzig
from igtassist.igt.model import Line, Morpheme, Status

# A cell has these once, however its gloss is cut.
_NEVER_CUT = (Line.HOMOGRAPH, Line.TYPE)


@lru_cache(maxsize=2**17)
def is_joined(form: str) -> bool:
    """Whether a form has a boundary mark or an infix within it."""
    return not form.isalnum() and (len(leipzig.cut(form)) > 1 or "<" in leipzig.with_angle_brackets(form))


def parts_of(cell: Morpheme, unbroken: Container[str] = ()) -> list[Morpheme]:
    """The morphemes in a cell, which is only one unless its gloss is cut alike or is still to come.

    `unbroken` are the forms that the corpus glosses as a whole, such as `tok-tok` for `talk`.
    """
    if cell.inside is not None or not is_joined(cell.form):
        return [cell]
    if not cell.gloss and cell.form in unbroken:
        return [cell]
    if cell.gloss and len(leipzig.cut(cell.form)) != len(leipzig.cut(cell.gloss)):
        return [cell]
    parts = leipzig.pair(leipzig.with_angle_brackets(cell.form), leipzig.with_angle_brackets(cell.gloss)) or []
    if len(parts) < 2 or not all(part.form for part in parts):
        return [cell]
    hosts = [part for part in parts if part.inside is None]
    hosts[0].lead, hosts[-1].trail = cell.lead, cell.trail
    # In a cell that is itself an affix, every part is one.
    is_affix = bool(cell.lead) != bool(cell.trail)
    for left, right in pairwise(hosts) if is_affix else ():
        mark = leipzig.joint(left, right)
        left.trail, right.lead = ("", mark) if cell.lead else (mark, "")
    for part in parts:
        part.status = cell.status if part.gloss else Status.HUMAN
    for line, value in cell.details.items():
        for part, own in zip(parts, _shares(line, value, parts), strict=True):
            part.set_detail(line, own, cell.detail_status.get(line, Status.HUMAN))
    return parts


def _stem(parts: Sequence[Morpheme]) -> int:
    return min(range(len(parts)), key=lambda index: bool(parts[index].lead or parts[index].trail))


def _shares(line: str, value: str, parts: Sequence[Morpheme]) -> list[str]:
    """Each part's share of a value on a further line. One that is not cut alike is the stem's."""
    if line not in _NEVER_CUT and (shares := leipzig.split(leipzig.with_angle_brackets(value), parts)):
        return shares
    return [value if index == _stem(parts) else "" for index in range(len(parts))]


def cell_of(parts: Sequence[Morpheme], brackets: str, old: Morpheme | None = None) -> Morpheme:
    """The one cell that holds these morphemes. Whatever has not changed is written as the `old` cell has it."""
    if len(parts) == 1:
        return parts[0]
    before = parts_of(old) if old else []

    def line_of(values: list[str], *, spelled: bool = False) -> str:
        token = leipzig.join(parts, [value or leipzig.EMPTY for value in values], spelled=spelled)
        inner = leipzig.unmark(token)[1] if any(values) else ""
        has_infix = any(part.inside is not None for part in parts)
        return inner.translate(str.maketrans("<>", brackets)) if has_infix else inner

    hosts = [part for part in parts if part.inside is None]
    new = Morpheme(line_of([part.form for part in parts], spelled=True), "", hosts[0].lead, hosts[-1].trail)
    cell = replace(old, other_glosses={}) if old else new
    if [part.form for part in parts] != [part.form for part in before]:
        cell.form = new.form
    glosses = [part.gloss for part in parts]
    if glosses != [part.gloss for part in before]:
        cell.gloss = line_of(glosses)
    cell.status = next((part.status for part in parts if part.gloss), Status.HUMAN)
    for line in dict.fromkeys(line for part in (*before, *parts) for line in part.details):
        values = [part.details.get(line, "") for part in parts]
        if old and values == [part.details.get(line, "") for part in before]:
            value = old.details[line]
        elif line in _NEVER_CUT or "".join(values) == values[_stem(parts)]:
            value = values[_stem(parts)]
        else:
            value = line_of(values)
        statuses = (part.detail_status.get(line, Status.HUMAN) for part in parts if line in part.details)
        cell.set_detail(line, value, next(statuses, Status.HUMAN))
    return cell


def with_infixes_in_hosts(morphemes: Sequence[Morpheme], brackets: str) -> list[Morpheme]:
    """A cell for each morpheme, but for infixes in brackets, which share their host's."""
    groups: list[list[Morpheme]] = []
    for morpheme in morphemes:
        if groups and morpheme.inside is not None:
            groups[-1].append(morpheme)
        else:
            groups.append([morpheme])
    return [cell_of(group, brackets) for group in groups]
