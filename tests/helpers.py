"""Ways to strip and inspect files that do not go through igtassist's own writers."""

import csv
import itertools
import json
import os
import re
import zlib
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
IS_LONG_RUN = bool(os.environ.get("IGTASSIST_LONG_TESTS"))
needs_shared = pytest.mark.skipif(not CORPORA.is_dir(), reason="the outside corpora and schemas are not in ../shared")


def every_other(cases):
    """For the slowest tests on real files, which try all their cases only in a long run."""
    return cases if IS_LONG_RUN else cases[::2]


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


def strip_eaf(source, target, chosen=every_fifth, *, roles=("morph", "gloss", "word-gloss", "category"), blank=False):
    """Remove, or blank, some sentences' annotations on the tiers with these roles and on all below them."""
    read = document(source)
    spoken = [source for source in read._sources if any(word.is_word for word in source.sentence.words)]
    doomed = set()

    def collect(annotation, tier, inside):
        inside = inside or any(tier.name in read.roles.get(role, ()) for role in roles)
        if "morph" in roles and tier.name in read.roles.get("spelling", ()):  # it may be what divides the words
            inside = inside or (
                tier.divides and any(below.name in read.roles.get("morph", ()) for below in tier.children)
            )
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


def without_some_translations(path):
    """Every third goes, and in XML every seventh is left blank."""
    if path.suffix not in (".eaf", ".flextext", ".xml"):
        counter = itertools.count()
        path.write_bytes(re.sub(rb"(?m)^\\ft\b.*\n", lambda ft: ft[0] if next(counter) % 3 else b"", path.read_bytes()))
        return path
    root, names = etree.parse(path).getroot(), document(path).roles.get("translation", [])
    parents = set(root.xpath("//@ANNOTATION_REF"))
    found = [a for name in names for a in root.xpath("TIER[@TIER_ID=$name]/ANNOTATION", name=name)]
    found = [a for a in found if a[0].get("ANNOTATION_ID") not in parents and not a[0].get("PREVIOUS_ANNOTATION")]
    for number, element in enumerate(found or root.xpath("//phrases/*/item[@type='gls']")):
        if number % 3 == 0:
            element.getparent().remove(element)
        elif number % 7 == 0:
            [*element.iter()][-1].text = None
    return write_xml(root, path)


def real_files():
    """The real files that can be filled in place."""
    found = [
        CORPORA / folder / row["file"] for folder in ("flex", "elan", "doreco", "toolbox") for row in sources(folder)
    ]
    found += [CORPORA / "daakaka/texts.sfm"] * CORPORA.is_dir()
    return [path for path in found if not re.search(r"\.lift|\.fwbackup", path.name)]


def stripped(source, folder):
    """A copy of a real file with every fifth sentence unglossed, and without some translations."""
    path = folder / source.name
    if source.suffix == ".eaf":
        strip_eaf(source, path)
    elif source.suffix in (".flextext", ".xml"):
        strip_flextext(source, path)
    else:
        records = re.split(r"(?m)^(?=\\ref)", source.read_bytes().decode("utf-8", "ignore"))
        # Daakaka changes its style on the way, so its excerpt has records of both.
        path.write_bytes("".join(records[:250] + records[500:750] if source.suffix == ".sfm" else records).encode())
        strip_toolbox(path, path, "mb|ge|gl|gr|gf|gn|ps")
    return without_some_translations(path)


def teacher_for(path):
    """For a file with no glosses of a person's: a file to learn from, in which its words have generated ones."""
    found = words(path)
    if any(word.glossed for word in found):
        return []
    forms = [word.form for word in found if word.form.isalnum()][:300]
    cut = [(f"{form[:-2]}-{form[-2:]}", f"stem{len(form)}-SFX") if len(form) > 4 else (form, "short") for form in forms]
    teacher = path.with_name("teacher.txt")
    blocks = (f"\\t {form}\n\\m {morphs}\n\\g {gloss}\n" for form, (morphs, gloss) in zip(forms, cut, strict=True))
    teacher.write_text("\n".join(blocks), "utf-8")
    return [teacher]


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


_CONSTRAINTS = {
    "as": "Symbolic_Association",
    "sub": "Symbolic_Subdivision",
    "in": "Included_In",
    "ts": "Time_Subdivision",
}


def eaf(tiers, header=""):
    """A small EAF file. A tier is (name, parent, kind, values); a child's values are a list for each parent.

    A fifth item may give its `type`, `speaker`, `language`, the `offset` of its times, the tier whose times it has
    (`times`), or the tier that its annotations point at (`points`).
    """
    body, slots, made, types, count = [], [], {}, {}, 0
    for name, parent, kind, values, *more in tiers:
        rows, made[name], extra = [], [], dict(*more)
        start = extra.get("offset", 0)
        if kind == "top" and "times" not in extra:
            groups = [(None, (start, start + 10_000 * len(values)), values)]
        else:
            above = made[extra.get("times") or extra.get("points") or parent]
            groups = [(*annotation, group) for annotation, group in zip(above, values, strict=False)]
        for above, (start, end), group in groups:
            group, previous = [group] if isinstance(group, str) else group or [], ""
            for index, value in enumerate(group):
                count += 1
                span = tuple(start + (end - start) * edge // len(group) for edge in (index, index + 1))
                text = f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>" if value else "<ANNOTATION_VALUE />"
                if kind in ("top", "in", "ts"):
                    slots += span
                    where = f'TIME_SLOT_REF1="ts{len(slots) - 1}" TIME_SLOT_REF2="ts{len(slots)}"'
                    rows.append(f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="a{count}" {where}>{text}</ALIGNABLE_ANNOTATION>')
                else:
                    where = f'ANNOTATION_REF="{above}"{previous}'
                    rows.append(f'<REF_ANNOTATION ANNOTATION_ID="a{count}" {where}>{text}</REF_ANNOTATION>')
                previous = f' PREVIOUS_ANNOTATION="a{count}"'
                made[name].append((f"a{count}", span))
        types[type_name := extra.get("type", f"{kind}-type")] = _CONSTRAINTS.get(kind)
        optional = {"LANG_REF": extra.get("language"), "PARENT_REF": parent, "PARTICIPANT": extra.get("speaker")}
        attributes = "".join(f'{key}="{value}" ' for key, value in optional.items() if value)
        start_tag = f'  <TIER LINGUISTIC_TYPE_REF="{type_name}" {attributes}TIER_ID="{name}"'
        inner = "".join(f"\n    <ANNOTATION>\n      {row}\n    </ANNOTATION>" for row in rows)
        body.append(f"{start_tag}>{inner}\n  </TIER>" if rows else f"{start_tag} />")
    languages = dict.fromkeys(tier[4]["language"] for tier in tiers if tier[4:] and "language" in tier[4])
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
            f'  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{name}"' + f' CONSTRAINTS="{its}"' * bool(its) + "/>"
            for name, its in types.items()
        ),
        *(f'  <LANGUAGE LANG_ID="{tag}"/>' for tag in languages),
        *(f'  <CONSTRAINT DESCRIPTION="" STEREOTYPE="{its}"/>' for its in dict.fromkeys(types.values()) if its),
        "</ANNOTATION_DOCUMENT>\n",
    ]
    return "\n".join(lines).encode()


def renamed(source, target):
    """A copy of an EAF file with meaningless names for its tiers and types, and the old name for each new one."""
    root, new = etree.parse(source).getroot(), {}
    for element in (*root.iter("TIER"), *root.iter("LINGUISTIC_TYPE")):
        for attribute in ("TIER_ID", "PARENT_REF", "LINGUISTIC_TYPE_REF", "LINGUISTIC_TYPE_ID"):
            if name := element.get(attribute):
                element.set(attribute, new.setdefault(("TYPE" in attribute, name), f"x{zlib.crc32(name.encode())}"))
    return write_xml(root, target), {alias: name for (_, name), alias in new.items()}


def checked(run, *arguments):
    """What `check --json` says of each file."""
    return json.loads(run("check", "--json", "--quick", *arguments).stdout)["files"]


def tier_values(path, name):
    return [value.text or "" for value in etree.parse(path).xpath("TIER[@TIER_ID=$name]//ANNOTATION_VALUE", name=name)]


def backups(path):
    """A file's backups, the oldest first."""
    return sorted(
        (path.parent / "igtassist-backups").glob(f"{path.name}*.bak"),
        key=lambda backup: (len(backup.name), backup.name),
    )
