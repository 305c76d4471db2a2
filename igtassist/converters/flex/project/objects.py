"""A project's objects, with those of their fields that bear on interlinear text."""

import sys
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from lxml import etree

from igtassist.converters.flex.items import is_audio
from igtassist.converters.flex.project import archive
from igtassist.converters.flex.project.guids import guid_of
from igtassist.converters.xml_text import Element, broken
from igtassist.errors import FormatError
from igtassist.igt.spelling import nfc

Record = Mapping[str, Any]  # an object's `class`, `guid` and `owner`, and the fields named below
# Two of FLEx's agents, which approve analyses.
COMPUTER, _USER = "67e9b8bf-c312-458e-89c3-6e9326e48aa0", "9303883a-ad5c-4ccf-97a5-4add391f8dcb"
_ALLOMORPH, _PARAGRAPH = "Form MorphType IsAbstract", "Contents Segments ParseIsCurrent"
_LABELS = ("Chapter Number", "Verse Number")  # the styles of runs that FLEx never reads as words
_FIELDS = {
    name: frozenset(fields.split())
    for name, fields in {
        "LangProject": "CurAnalysisWss CurVernWss AnalysisWss VernWss",
        "Text": "Name Contents",
        "ScrBook": "Name",
        "ScrSection": "Content Heading",
        "StText": "Paragraphs",
        "StTxtPara": _PARAGRAPH,
        "ScrTxtPara": _PARAGRAPH,
        "Segment": (
            "Analyses BeginOffset FreeTranslation LiteralTranslation Notes BeginTimeOffset EndTimeOffset Speaker "
            "MediaURI"
        ),
        "Note": "Content",
        "CmPerson": "Name",
        "CmMediaURI": "MediaURI",
        "CmAgent": "Human Approves Disapproves",
        "PunctuationForm": "Form",
        "WfiWordform": "Form Analyses SpellingStatus",
        "WfiAnalysis": "MorphBundles Category Evaluations Meanings",
        "WfiGloss": "Form",
        "WfiMorphBundle": "Form Morph Msa Sense InflType",
        "LexEntry": "LexemeForm CitationForm AlternateForms Senses HomographNumber EntryRefs MorphoSyntaxAnalyses",
        "LexEntryRef": "ComponentLexemes RefType VariantEntryTypes",
        "LexEntryInflType": "GlossAppend GlossPrepend",
        "LexSense": "Gloss Senses MorphoSyntaxAnalysis",
        "MoStemAllomorph": _ALLOMORPH,
        "MoAffixAllomorph": _ALLOMORPH,
        "MoAffixProcess": _ALLOMORPH,
        "MoMorphType": "SecondaryOrder",
        "MoStemMsa": "PartOfSpeech InflectionClass MsFeatures",
        "MoInflAffMsa": "PartOfSpeech Slots",
        "MoUnclassifiedAffixMsa": "PartOfSpeech",
        "MoDerivAffMsa": "FromPartOfSpeech ToPartOfSpeech",
        "MoInflAffixSlot": "Name Optional",
        "MoInflClass": "Abbreviation",
        "PartOfSpeech": "Abbreviation",
        "FsFeatStruc": "FeatureSpecs",
        "FsClosedValue": "Value",
        "FsComplexValue": "Value",
        "FsSymFeatVal": "Abbreviation",
    }.items()
}


class _CompactRecord(Record):
    """A large project has a million objects. With slots, each takes a third of the memory of a dictionary."""

    __slots__: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Any:
        try:
            return getattr(self, name)
        except AttributeError:
            raise KeyError(name) from None

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self, name, default)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.__slots__ if hasattr(self, name))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __bool__(self) -> bool:
        return True


_RECORD_TYPES = {
    kind: type(kind, (_CompactRecord,), {"class": kind, "__slots__": ("guid", "owner", *sorted(fields))})
    for kind, fields in _FIELDS.items()
}


@lru_cache(maxsize=2**16)
def _shared_texts(texts: tuple[tuple[str, str], ...]) -> Mapping[str, str]:
    return {sys.intern(ws): text for ws, text in texts if not is_audio(ws)}


@lru_cache(maxsize=2**16)
def _shared(values: tuple[str, ...]) -> tuple[str, ...]:
    """Most of a project is morphs that link to the same few objects."""
    return values


def _run(run: Element) -> tuple[str, ...]:
    """A run's writing system and its text. A label counts as being in no writing system."""
    ws = "" if run.get("namedStyle") in _LABELS else run.get("ws", "")
    return _shared((sys.intern(ws), run.text or ""))


def _value(field: Element) -> Any:
    """Links as a tuple of guids, a formatted string as a list of its runs, other strings by writing system, or text."""
    if not len(field):
        return sys.intern(field.get("val", ""))
    if field[0].tag == "objsur":
        return _shared(tuple([sys.intern(link.get("guid", "").lower()) for link in field]))
    if field[0].tag == "Str":
        return list(map(_run, field[0]))
    texts = {s.get("ws", ""): "".join([run.text or "" for run in s]) if len(s) else s.text or "" for s in field}
    return texts[""] if "" in texts else _shared_texts(tuple(texts.items()))


def number(value: object) -> int:
    return int(value[:12]) if isinstance(value, str) and value.isdecimal() else 0


def record_of(element: Element) -> Record:
    """It is empty for an object that has no bearing on interlinear text."""
    kind = element.get("class", "")
    if not (wanted := _FIELDS.get(kind)):
        return {}
    record: Any = _RECORD_TYPES[kind]()
    record.guid = sys.intern(element.get("guid", "").lower())
    record.owner = sys.intern(element.get("ownerguid", "").lower())
    for field in element:
        if field.tag in wanted:
            setattr(record, field.tag, _value(field))
    return cast(Record, record)


class Objects:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.records: MutableMapping[str, Record] = {}
        self._by_class: dict[str, list[Record]] = defaultdict(list)
        with archive.opened(path) as source:
            events = etree.iterparse(
                source, tag="rt", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
            )
            try:
                for _, element in events:
                    if record := record_of(element):
                        self.records[record["guid"]] = record
                        self._by_class[record["class"]].append(record)
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
            except etree.XMLSyntaxError as error:
                raise FormatError(broken(error)) from error
        _shared.cache_clear()
        _shared_texts.cache_clear()
        self.version: str = events.root.get("version", "")

    @property
    def project(self) -> str:
        """The guid that all backups of one project share."""
        return next((record["guid"] for record in self.all("LangProject")), "")

    @property
    def user(self) -> str:
        """The agent that stands for the linguist, or ""."""
        people = [agent["guid"] for agent in self.all("CmAgent") if agent.get("Human") == "True"]
        return _USER if _USER in people else next(iter(people), "")

    def free_guid(self, guid: str) -> str:
        """A guid of ours, or another if an object that we made earlier has it, and has been edited since."""
        while guid in self.records:
            guid = guid_of(guid, "again")
        return guid

    def with_records(self, records: Iterable[Record]) -> "Objects":
        """A view in which links lead to these new or changed objects. `all` does not list them."""
        view = copy(self)
        view.records = ChainMap({record["guid"]: record for record in records}, self.records)
        return view

    def all(self, kind: str) -> list[Record]:
        return self._by_class.get(kind, [])

    def links(self, record: Record, field: str) -> list[Record]:
        return [self.records[guid] for guid in record.get(field) or () if guid in self.records]

    def linked(self, record: Record, field: str) -> Record:
        for guid in record.get(field) or ():
            if target := self.records.get(guid):
                return target
        return {}

    def owner(self, record: Record) -> Record:
        return self.records.get(record.get("owner", ""), {})


def string(record: Record, field: str, language: str, *, strictly: bool = False) -> str:
    """Composed, as FLEx saves its texts. It works with them decomposed, and a project may hold either form."""
    value = record.get(field) or ""
    if isinstance(value, list):
        value = "".join(text for _, text in value)
    elif isinstance(value, dict):
        value = value.get(language) or ("" if strictly else next(filter(None, value.values()), ""))
    return nfc(str(value)).strip()
