"""Ways to strip and inspect files that do not go through igtassist's own writers."""

import csv
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from lxml import etree

import igtassist
from igtassist.converters.document import ReadOptions
from igtassist.converters.opening import read_document
from igtassist.igt import leipzig
from igtassist.igt.model import words_of

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SHARED = ROOT.parent / "shared"
CORPORA = SHARED / "corpora"
needs_shared = pytest.mark.skipif(not CORPORA.is_dir(), reason="the outside corpora and schemas are not in ../shared")


def sources(folder):
    """The rows of a folder's SOURCES.tsv."""
    table = CORPORA / folder / "SOURCES.tsv"
    if not table.exists():
        return []
    return list(csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def document(path, **options):
    return read_document(path, ReadOptions(**options))


def words(path):
    return list(words_of(igtassist.read(path)))


def analyses(path):
    """Each word's form, segmentation and gloss."""
    return [(word.form, leipzig.segmentation(word.morphemes), leipzig.gloss_of(word)) for word in words(path)]


def every_fifth(number, total):
    return number % 5 == 4 or number == total - 1 < 4


def last_part(number, total):
    return number >= round(0.85 * total)


def write_xml(root, path):
    path.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))
    return path


def strip_flextext(source, target, chosen=every_fifth):
    root = etree.parse(source).getroot()
    phrases = root.findall(".//phrases/*")
    for number, phrase in enumerate(phrases):
        for element in phrase.xpath("words/word/morphemes|words/word/item[@type='gls' or @type='pos']"):
            if chosen(number, len(phrases)):
                element.getparent().remove(element)
    return write_xml(root, target)


def strip_eaf(source, target, chosen=every_fifth, *, roles=("morph", "gloss"), blank=False):
    """Remove, or blank, some sentences' annotations on the tiers with these roles and on all below them."""
    read = document(source)
    spoken = [source for source in read._sources if any(word.is_word for word in source.sentence.words)]
    doomed = set()

    def collect(annotation, tier, inside):
        inside = inside or any(tier.name in read.roles.get(role, ()) for role in roles)
        if inside:
            doomed.add(annotation.id)
        for below in tier.children:
            for child in below.under(annotation):
                collect(child, below, inside)

    for number, sentence in enumerate(spoken):
        if chosen(number, len(spoken)):
            collect(sentence.annotation, sentence.layout.sentence, False)
    root = etree.parse(source).getroot()
    for wrapper in list(root.iter("ANNOTATION")):
        if wrapper[0].get("ANNOTATION_ID") in doomed:
            if blank:
                wrapper[0][0].text = None
            else:
                wrapper.getparent().remove(wrapper)
    return write_xml(root, target)


def strip_toolbox(source, target, markers="mb|ge|gr|gf|ps"):
    records = re.split(rb"(?m)^(?=\\ref)", source.read_bytes())
    stripped = (
        re.sub(rf"(?m)^\\({markers})\b.*\n".encode(), b"", r) if every_fifth(n, len(records)) else r
        for n, r in enumerate(records)
    )
    target.write_bytes(b"".join(stripped))
    return target


@cache
def _schema(name):
    return etree.XMLSchema(etree.parse(SHARED / "schemas" / name))


def schema_errors(path, flex_version="9.0"):
    root = etree.parse(path).getroot()
    eaf = {"2.8": "2.8", "3.0": "3.0"}.get(root.get("FORMAT"), "2.7")
    schema = _schema(f"FlexInterlinear-{flex_version}.xsd" if root.tag == "document" else f"EAFv{eaf}.xsd")
    schema.validate(root)
    return Counter(error.message for error in schema.error_log)


def eaf_faults(path):
    """What breaks ELAN though the schema allows it."""
    root, faults = etree.parse(path).getroot(), Counter()
    constraints = {t.get("LINGUISTIC_TYPE_ID"): t.get("CONSTRAINTS") for t in root.iter("LINGUISTIC_TYPE")}
    declared = {c.get("STEREOTYPE") for c in root.iter("CONSTRAINT")}
    tiers = {tier.get("TIER_ID"): tier for tier in root.iter("TIER")}
    ids = root.xpath("//@ANNOTATION_ID")
    faults["repeated id"] = len(ids) - len(set(ids))
    for name, tier in tiers.items():
        constraint = constraints[tier.get("LINGUISTIC_TYPE_REF")]
        faults["undeclared constraint"] += constraint is not None and constraint not in declared
        parents = set(tiers[tier.get("PARENT_REF")].xpath(".//@ANNOTATION_ID")) if tier.get("PARENT_REF") else set()
        groups = {}
        for annotation in tier.iter("REF_ANNOTATION"):
            faults[f"{name}: reference outside the parent tier"] += annotation.get("ANNOTATION_REF") not in parents
            faults[f"{name}: untimed annotation"] += constraint == "Included_In"
            groups.setdefault(annotation.get("ANNOTATION_REF"), []).append(annotation)
        for group in groups.values():
            faults[f"{name}: two associations"] += constraint == "Symbolic_Association" and len(group) > 1
            following = {a.get("PREVIOUS_ANNOTATION"): a.get("ANNOTATION_ID") for a in group}
            length, current = 0, None
            while current in following:
                length, current = length + 1, following.pop(current)
            faults[f"{name}: broken chain"] += constraint == "Symbolic_Subdivision" and length != len(group)
    return +faults


def eaf(tiers, header=""):
    """A small EAF file. A tier is (name, parent, kind, values); a child's values are a list for each parent."""
    kinds = {"top": "", "as": "Symbolic_Association", "sub": "Symbolic_Subdivision", "in": "Included_In"}
    body, slots, made, count = [], [], {}, 0
    for name, parent, kind, values in tiers:
        rows, made[name] = [], []
        groups = (
            [(None, (0, 10_000 * len(values)), values)]
            if kind == "top"
            else [(*p, g) for p, g in zip(made[parent], values, strict=False)]
        )
        for above, (start, end), group in groups:
            group, previous = [group] if isinstance(group, str) else group or [], ""
            for index, value in enumerate(group):
                count += 1
                span = tuple(start + (end - start) * edge // len(group) for edge in (index, index + 1))
                text = f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>" if value else "<ANNOTATION_VALUE />"
                if kind in ("top", "in"):
                    slots += span
                    where = f'TIME_SLOT_REF1="ts{len(slots) - 1}" TIME_SLOT_REF2="ts{len(slots)}"'
                    rows.append(f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="a{count}" {where}>{text}</ALIGNABLE_ANNOTATION>')
                else:
                    rows.append(
                        f'<REF_ANNOTATION ANNOTATION_ID="a{count}" '
                        f'ANNOTATION_REF="{above}"{previous}>{text}</REF_ANNOTATION>'
                    )
                previous = f' PREVIOUS_ANNOTATION="a{count}"'
                made[name].append((f"a{count}", span))
        start_tag = (
            f'  <TIER LINGUISTIC_TYPE_REF="{kind}-type" '
            + f'PARENT_REF="{parent}" ' * bool(parent)
            + f'TIER_ID="{name}"'
        )
        inner = "".join(f"\n    <ANNOTATION>\n      {row}\n    </ANNOTATION>" for row in rows)
        body.append(f"{start_tag}>{inner}\n  </TIER>" if rows else f"{start_tag} />")
    used = dict.fromkeys(tier[2] for tier in tiers)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00Z" FORMAT="3.0" VERSION="3.0"',
        '    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="EAFv3.0.xsd">',
        f'  <HEADER TIME_UNITS="milliseconds">{header}</HEADER>',
        "  <TIME_ORDER>",
        *(f'    <TIME_SLOT TIME_SLOT_ID="ts{n}" TIME_VALUE="{time}"/>' for n, time in enumerate(slots, 1)),
        "  </TIME_ORDER>",
        *body,
        *(
            f'  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{k}-type"' + f' CONSTRAINTS="{kinds[k]}"' * bool(kinds[k]) + "/>"
            for k in used
        ),
        *(f'  <CONSTRAINT DESCRIPTION="" STEREOTYPE="{kinds[k]}"/>' for k in used if kinds[k]),
        "</ANNOTATION_DOCUMENT>\n",
    ]
    return "\n".join(lines).encode()


def tier_values(path, name):
    return [value.text or "" for value in etree.parse(path).xpath("TIER[@TIER_ID=$name]//ANNOTATION_VALUE", name=name)]


def backups(path):
    """A file's backups, the oldest first."""
    return sorted(
        (path.parent / "igtassist-backups").glob(f"{path.name}*.bak"),
        key=lambda backup: (len(backup.name), backup.name),
    )
