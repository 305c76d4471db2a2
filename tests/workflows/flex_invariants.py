"""What FLEx's data library needs of a backup that we have written, checked without igtassist, and backups to try."""

import re
import zipfile
from collections import Counter

import pytest
from lxml import etree

from tests import flex_projects, toy
from tests.flex_projects import COMPUTER, USER, data_of, headword, nfd, records_of, targets
from tests.helpers import CORPORA, needs_shared

_CLASSES = {
    "Analyses": "Wfi(Analysis|Gloss|Wordform)",
    "LexemeForm": "Mo.*Allomorph",
    "MorphType": "MoMorphType",
    "MorphoSyntaxAnalyses": "Mo.*Msa",
    "MorphoSyntaxAnalysis": "Mo.*Msa",
    "PartOfSpeech": "PartOfSpeech",
    "Senses": "LexSense",
    "AlternateForms": "Mo.*Allomorph",
    "Category": "PartOfSpeech",
    "Evaluations": "CmAgentEvaluation",
    "Meanings": "WfiGloss",
    "MorphBundles": "WfiMorphBundle",
    "Morph": "Mo.*Allomorph",
    "Msa": "Mo.*Msa",
    "Sense": "LexSense",
    "InflType": "LexEntry.*Type",
}


_PARAGRAPH = b"00000000-0000-4000-8000-000000000001"
_UNSPLIT = (
    b'<rt class="StTxtPara" guid="%s" ownerguid="ab2c701d-e5ee-46cf-b460-f4aac658f43e">\r\n<Contents>\r\n<Str>\r\n'
    b'<Run ws="de">Liebe ich dich? Ich liebe Meere, Meere!</Run>\r\n</Str>\r\n</Contents>\r\n'
    b'<ParseIsCurrent val="False" />\r\n</rt>\r\n' % _PARAGRAPH
)


def toy_backup(folder):
    return flex_projects.with_hard_cases(flex_projects.from_toy(toy.sentences(30), 8)).save(folder / "p.fwbackup")


def apalai(folder):
    project = flex_projects.from_export(CORPORA / "flex/apalai.flextext", CORPORA / "flex/apalai.lift", 20)
    for first in (40, 42):  # paragraphs of two sentences each, which FLEx has not split
        project.paragraph(" ".join(f"{text.capitalize()}." for text in project.baselines[first : first + 2]))
    return flex_projects.with_hard_cases(project).save(folder / "p.fwbackup", "NFC")


def german(folder):
    """All its words are analysed, so those of its second sentence are first made wordforms with no analysis of note.

    Its first text also gets a paragraph that is not yet split.
    """
    source, path = CORPORA / "flex/german-flextrans.fwbackup", folder / "p.fwbackup"
    records = records_of(data := data_of(source))
    [approval] = targets(records[COMPUTER], "Approves")
    data = data.replace(f'<Evaluations>\r\n<objsur guid="{approval}" t="r" />\r\n</Evaluations>\r\n'.encode(), b"")
    for guid, record in records.items():
        if (
            record.get("class") == "WfiGloss"
            and len(targets(analysis := records[record.get("ownerguid")], "Evaluations")) == 1
        ):
            data = data.replace(f'{guid}" t="r"'.encode(), f'{analysis.get("ownerguid")}" t="r"'.encode())
    data = data.replace(b"</languageproject>", _UNSPLIT + b"</languageproject>")
    data = re.sub(rb'<objsur guid="4f2ba351[^>]*>\r\n', rb'\g<0><objsur guid="%s" t="o" />\r\n' % _PARAGRAPH, data)
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, data if name.endswith(".fwdata") else old.read(name))
    return path


BACKUPS = [toy_backup, pytest.param(apalai, marks=needs_shared), pytest.param(german, marks=needs_shared)]


def check_zip(path, output):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(output) as new:
        assert old.namelist() == new.namelist() and not any(info.flag_bits & 8 for info in new.infolist())
        assert all(old.read(name) == new.read(name) for name in old.namelist() if not name.endswith(".fwdata"))


def check_only_added(before, after, added):
    for guid in added:
        after = re.sub(rb'(?s)<rt class="\w+" guid="%s"[^>]*?(/>|>.*?</rt>)\r\n' % guid.encode(), b"", after)
        after = after.replace(b'<objsur guid="%s" t="o" />\r\n' % guid.encode(), b"")
    assert re.sub(rb"<(Analyses|Approves)>\r\n</\1>\r\n", b"", after) == before


def check_links(records, added):
    for record in added.values():
        for link in record.iter("objsur"):
            assert re.fullmatch(_CLASSES[link.getparent().tag], records[link.get("guid")].get("class"))
        if record.get("class") not in ("WfiWordform", "LexEntry"):
            assert records[record.get("ownerguid")].xpath("*/objsur[@t='o']/@guid").count(record.get("guid")) == 1


def check_no_rivals(records, analyses):
    approvals = {guid for r in records.values() if r.get("class") == "CmAgent" for guid in targets(r, "Approves")}
    refusals = {g for r in records.values() if r.xpath("Human[@val='True']") for g in targets(r, "Disapproves")}
    used = {guid for r in records.values() if r.get("class") == "Segment" for guid in targets(r, "Analyses")}
    ours = {analysis.get("guid") for analysis in analyses}
    for analysis in analyses:
        assert targets(analysis, "Evaluations") == targets(records[COMPUTER], "Approves")
        assert used.isdisjoint([analysis.get("guid"), *targets(analysis, "Meanings")])
        for other in set(targets(records[analysis.get("ownerguid")], "Analyses")) - ours:
            opinions = set(targets(records[other], "Evaluations"))
            assert opinions & refusals or not (
                opinions & approvals or {other, *targets(records[other], "Meanings")} & used
            )


def check_bundle(records, bundle):
    if not targets(bundle, "Sense"):
        assert not bundle.xpath(".//objsur")
        return
    sense = entry = records[targets(bundle, "Sense")[0]]
    while entry.get("class") != "LexEntry":
        entry = records[entry.get("ownerguid")]
    owner = records[records[targets(bundle, "Morph")[0]].get("ownerguid")]
    mains = {guid for ref in targets(owner, "EntryRefs") for guid in targets(records[ref], "ComponentLexemes")}
    assert targets(bundle, "Msa") == targets(sense, "MorphoSyntaxAnalysis")
    assert owner is entry or mains & {entry.get("guid"), sense.get("guid")}


def check_strings(root, added):
    systems = " ".join(root.xpath("rt/VernWss/Uni/text()|rt/AnalysisWss/Uni/text()")).split()
    for string in (string for record in added.values() for string in record.iter("Run", "AUni")):
        assert string.text and string.text == nfd(string.text) and string.get("ws") in systems
    forms = [(form.get("ws"), nfd(form.text)) for form in root.xpath("rt[@class='WfiWordform']/Form/AUni")]
    assert len(forms) == len(set(forms))


def _fields(record):
    return {field.tag: etree.tostring(field, with_tail=False) for field in record}


def check_only_allowed_changes(old, new):
    """An object that was there may own more, and a few kinds may be filled in. It loses nothing."""
    allowed = {
        "Segment": {"Analyses"},
        "StTxtPara": {"ParseIsCurrent"},
        "WfiAnalysis": {"Evaluations", "Category"},
        "WfiMorphBundle": {"Morph", "Msa", "Sense", "InflType"},
        "LexSense": {"Gloss"},
        "LexEntry": {"HomographNumber", "DateModified"},
    }
    for guid, record in old.items():
        if etree.tostring(record, with_tail=False) == etree.tostring(new[guid], with_tail=False):
            continue
        before, after = _fields(record), _fields(new[guid])
        assert list(after) == sorted(after) and record.attrib == new[guid].attrib
        for name in {name for name in after | before if before.get(name) != after.get(name)}:
            if name not in allowed.get(record.get("class"), ()):
                added = new[guid].xpath(f"{name}/objsur[@t='o']/@guid")[len(targets(record, name)) :]
                assert targets(new[guid], name) == targets(record, name) + added and not old.keys() & set(added)
            elif name == "Gloss":
                assert set(record.xpath("Gloss/AUni/text()")) < set(new[guid].xpath("Gloss/AUni/text()"))
            elif name in ("Category", "Morph", "Sense"):
                assert name not in before


def wordform_of(records, guid):
    record = records[guid]
    return record if record.get("class") == "WfiWordform" else wordform_of(records, record.get("ownerguid"))


def parsed(records, paragraph):
    """A paragraph's words as FLEx's parser will find them, each with what it then points at."""
    words = re.findall(r"(?:[^\W_]|[\u0300-\u036f])+", nfd("".join(paragraph.xpath("Contents//Run/text()"))))
    listed = [guid for segment in targets(paragraph, "Segments") for guid in targets(records[segment], "Analyses")]
    listed = [guid for guid in listed if records[guid].get("class") != "PunctuationForm"]
    return list(zip(words, listed, strict=True))


def check_tokens(old, records):
    """Each changed token is approved, and has a wordform that the next parse accepts. Returns those tokens."""
    changed = []
    for guid, segment in records.items():
        before = targets(old[guid], "Analyses") if guid in old else []
        if segment.get("class") != "Segment" or before == (after := targets(segment, "Analyses")):
            continue
        paragraph = records[segment.get("ownerguid")]
        if before:
            pairs = [(was, now) for was, now in zip(before, after, strict=True) if was != now]
            spellings = [[wordform_of(records, its).findtext("Form/AUni") for its in pair] for pair in pairs]
            changed += [now for _, now in pairs]
        else:
            assert paragraph.xpath("string(ParseIsCurrent/@val)") != "True"
            spellings = [
                (word, wordform_of(records, now).findtext("Form/AUni")) for word, now in parsed(records, paragraph)
            ]
            changed += [now for now in after if records[now].get("class") != "WfiWordform"]
        assert all(nfd(form) in (nfd(word), nfd(word).lower()) for word, form in spellings), spellings
    for token in map(records.get, changed):
        analysis = records[token.get("ownerguid")] if token.get("class") == "WfiGloss" else token
        opinions = set(targets(analysis, "Evaluations"))
        assert opinions >= set(targets(records[USER], "Approves")) and opinions
        assert opinions.isdisjoint(targets(records[USER], "Disapproves"))
    return changed


def check_no_twins(records, added):
    def content(analysis):
        bundles = [records[guid] for guid in targets(analysis, "MorphBundles")]
        morphs = [tuple(bundle.xpath("Morph/objsur/@guid|Sense/objsur/@guid")) for bundle in bundles]
        morphs = [links or bundle.findtext(".//Run") for links, bundle in zip(morphs, bundles, strict=True)]
        return analysis.get("ownerguid"), *targets(analysis, "Category"), *morphs

    twins = Counter(content(record) for record in records.values() if record.get("class") == "WfiAnalysis")
    assert all(twins[content(record)] == 1 for record in added.values() if record.get("class") == "WfiAnalysis")


def check_entries(records, added):
    entries = [record for record in records.values() if record.get("class") == "LexEntry"]
    linked = {guid for record in records.values() for guid in record.xpath("Morph/objsur/@guid|Sense/objsur/@guid")}
    for guid, record in added.items():
        kind = record.get("class")
        if kind == "LexEntry":
            dates = record.xpath("DateCreated/@val|DateModified/@val")
            assert len(dates) == 2 and all(re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.000", d) for d in dates)
            numbers = [
                e.xpath("string(HomographNumber/@val)")
                for e in entries
                if headword(records, e) == headword(records, record)
            ]
            assert sorted(map(int, numbers)) in ([0], list(range(1, max(len(numbers), 2) + 1)))
        elif kind == "LexSense":
            [msa] = targets(record, "MorphoSyntaxAnalysis")
            assert records[msa].get("ownerguid") == record.get("ownerguid") and guid in linked
        elif kind.endswith("Allomorph"):
            is_affix = targets(record, "MorphType")[0][6:8] in ("da", "db", "dd")
            assert (kind == "MoAffixAllomorph") == is_affix and guid in linked
            assert not re.search("^[-=]|[-=]$", record.findtext("Form/AUni"))


def check_confirmed(path, output):
    """All that holds for the backup that a review makes. Returns its objects, the new ones, and the changed tokens."""
    check_zip(path, output)
    old, root = records_of(data_of(path)), etree.fromstring(data_of(output))
    records = {record.get("guid"): record for record in root.iter("rt")}
    added = {guid: record for guid, record in records.items() if guid not in old}
    assert root.get("version") == "7000072" and len(records) == len(root.findall("rt"))
    check_only_allowed_changes(old, records)
    check_links(records, added)
    for bundle in (record for record in added.values() if record.get("class") == "WfiMorphBundle"):
        check_bundle(records, bundle)
    check_strings(root, added)
    check_no_twins(records, added)
    check_entries(records, added)
    return records, added, check_tokens(old, records)
