"""Places, findings and inventories, for the terminal and as JSON."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from igtassist.cli.output import say, say_table
from igtassist.messages.numbers import count
from igtassist.messages.summary import Table

if TYPE_CHECKING:
    from igtassist.workflows.revising.findings import Finding
    from igtassist.workflows.revising.inventory import Item
    from igtassist.workflows.revising.occurrences import Occurrence

_FINDINGS, _PLACES, _GLOSSES = 20, 2, 4  # that are listed
_NEIGHBOURS = 4  # words on each side
_LONGEST_CELL = 60


def say_place(place: "Occurrence") -> None:
    forms = [word.form for word in place.entry.sentence.words]
    forms[place.position] = f"[{place.old.form}]"
    say(f"  {place.id} ({place.where})")
    say(f"    {' '.join(forms[max(place.position - _NEIGHBOURS, 0) : place.position + _NEIGHBOURS + 1])}")
    for line, old, new in place.differences:
        say(f"    {line}: {old} → {new}")


def place_json(place: "Occurrence") -> dict[str, Any]:
    sentence = place.entry.sentence
    return {
        "id": place.id,
        "path": place.path,
        "sentence": place.place.sentence + 1,
        "word": place.position + 1,
        "reference": place.entry.name,
        "text": place.entry.title,
        "speaker": sentence.speaker,
        "form": place.old.form,
        "context": sentence.text,
        "translation": sentence.translation(),
        "changes": [{"line": line, "old": old, "new": new} for line, old, new in place.differences],
    }


def finding_json(finding: "Finding") -> dict[str, Any]:
    return vars(finding) | {"places": list(map(place_json, finding.places))}


def say_findings(findings: Sequence["Finding"], *, everything: bool) -> None:
    if not findings:
        return
    say(f"{count(len(findings), 'thing')} in the glosses may be inconsistent, the likeliest first:\n")
    for finding in findings if everything else findings[:_FINDINGS]:
        say(f"{finding.id}  {finding.detail}")
        shown = finding.places if everything else finding.places[:_PLACES]
        for place in shown:
            say_place(place)
        if more := len(finding.places) - len(shown):
            say(f"  … and {count(more, 'more place')}")
        say()
    if not everything and len(findings) > _FINDINGS:
        say(f"… and {len(findings) - _FINDINGS:,} more; --all lists them all.")
    say("Run this again with --fix ID to accept a fix, or with --dismiss ID if your gloss is right.")


def item_json(item: "Item") -> dict[str, Any]:
    names = ("form", "count", "unconfirmed", "glosses", "categories", "variants", "explanation")
    return {name: getattr(item, name) for name in names}


def say_items(items: Sequence["Item"], heading: str) -> None:
    def listed(counts: Mapping[str, int]) -> str:
        shown = (f"{name} ({uses:,})" if len(counts) > 1 else name for name, uses in islice(counts.items(), _GLOSSES))
        return ", ".join(shown) + ", …" * (len(counts) > _GLOSSES)

    table = Table((heading, "Count", "Unconfirmed", "Glosses", "Categories", "Variants"), [])
    is_explained = any(item.explanation for item in items)
    if is_explained:
        table = Table((*table.headings, "Explanation"), [])
    for item in items:
        counts = f"{item.count:,}", f"{item.unconfirmed:,}" * bool(item.unconfirmed)
        cells = [item.form, *counts, listed(item.glosses), listed(item.categories), ", ".join(item.variants)]
        if is_explained:
            cells.append(item.explanation)
        table.rows.append(tuple(cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…" for cell in cells))
    say_table(table)
