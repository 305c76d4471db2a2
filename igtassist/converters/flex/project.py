"""FLEx projects (.fwdata) and their backups (.fwbackup). They are streamed, and never written to."""

import sys
import zipfile
import zlib
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

from lxml import etree

from igtassist import limits
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.flex.items import MORPH_TYPES
from igtassist.converters.lexicons.lift import entry_morpheme, headword
from igtassist.converters.patching.flag_text import NOTE_PREFIX
from igtassist.converters.xml_text import Element, broken
from igtassist.errors import FormatError
from igtassist.igt import language_tags
from igtassist.igt.model import Kind, Lexicon, Morpheme, Sentence, Status, Text, Word
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import join_words, kind_of, nfc

Record = dict[str, Any]  # an object's class, its owner and the fields named below
_ALLOMORPH = "Form MorphType IsAbstract"
_FIELDS = {
    name: frozenset(fields.split())
    for name, fields in {
        "LangProject": "CurAnalysisWss CurVernWss",
        "Text": "Name Contents",
        "StText": "Paragraphs",
        "StTxtPara": "Contents Segments",
        "Segment": (
            "Analyses BeginOffset FreeTranslation LiteralTranslation Notes BeginTimeOffset EndTimeOffset Speaker "
            "MediaURI"
        ),
        "Note": "Content",
        "CmPerson": "Name",
        "CmMediaURI": "MediaURI",
        "CmAgent": "Human Disapproves",
        "PunctuationForm": "Form",
        "WfiWordform": "Form",
        "WfiAnalysis": "MorphBundles Category Evaluations",
        "WfiGloss": "Form",
        "WfiMorphBundle": "Form Morph Msa Sense InflType",
        "LexEntry": "LexemeForm AlternateForms Senses HomographNumber EntryRefs",
        "LexEntryRef": "ComponentLexemes RefType",
        "LexSense": "Gloss Senses MorphoSyntaxAnalysis",
        "MoStemAllomorph": _ALLOMORPH,
        "MoAffixAllomorph": _ALLOMORPH,
        "MoAffixProcess": _ALLOMORPH,
        "MoStemMsa": "PartOfSpeech",
        "MoInflAffMsa": "PartOfSpeech",
        "MoUnclassifiedAffixMsa": "PartOfSpeech",
        "MoDerivAffMsa": "FromPartOfSpeech ToPartOfSpeech",
        "PartOfSpeech": "Abbreviation",
    }.items()
}
_UNREAD = [
    ("Segment", "LiteralTranslation", "literal translations"),
    ("WfiMorphBundle", "InflType", "tags of irregular forms"),
]
_TOO_LARGE = (
    f"the project is larger than the limit of {limits.PROJECT_BYTES // 2**30} GB. Export its texts as FLExText."
)
_TYPE_NAMES = {guid: name for name, (guid, _, _) in MORPH_TYPES.items()}


def _value(field: Element) -> Any:
    """Links as a tuple of guids, strings by writing system, and anything else as text."""
    if not len(field):
        return field.get("val", "")
    if field[0].tag == "objsur":
        return tuple(sys.intern(link.get("guid", "")) for link in field)
    texts = {
        s.get("ws", ""): "".join(run.text or "" for run in s.iter("Run")) if len(s) else s.text or "" for s in field
    }
    return texts.get("", texts)


def _stream(source: IO[bytes]) -> dict[str, Record]:
    records: dict[str, Record] = {}
    try:
        for _, element in etree.iterparse(source, tag="rt", resolve_entities=False, no_network=True):
            kind = element.get("class", "")
            if kind in _FIELDS:
                found = {sys.intern(field.tag): _value(field) for field in element if field.tag in _FIELDS[kind]}
                found["class"], found["owner"] = sys.intern(kind), sys.intern(element.get("ownerguid", ""))
                records[sys.intern(element.get("guid", ""))] = found
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise FormatError(broken(error)) from error
    return records


def _open(path: Path) -> dict[str, Record]:
    if path.stat().st_size > limits.PROJECT_BYTES:
        raise FormatError(_TOO_LARGE)
    if not zipfile.is_zipfile(path):
        with path.open("rb") as source:
            if source.read(2) == b"PK":
                raise FormatError("the backup is damaged or cut short. Make a new one in FLEx.")
            source.seek(0)
            return _stream(source)
    try:
        with zipfile.ZipFile(path) as backup:
            member = next((info for info in backup.infolist() if info.filename.lower().endswith(".fwdata")), None)
            if member is None:
                raise FormatError("it holds no .fwdata project, so it is not a FLEx backup.")
            if member.file_size > limits.PROJECT_BYTES:
                raise FormatError(_TOO_LARGE)
            with backup.open(member) as source:
                return _stream(source)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise FormatError(f"the backup cannot be unpacked ({error}). Make a new one in FLEx.") from error


class ProjectDocument(Document):
    format = "fwdata"

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(b"", options)
        project = _Project(_open(path), options.gloss_language)
        self.gloss_counts = project.gloss_counts
        self.texts = [project.text(guid) for guid, record in project.records.items() if record["class"] == "Text"]
        self.lexicon = project.lexicon()
        for kind, name, description in _UNREAD:
            self.unread += [description] if any(record.get(name) for record in project.all(kind)) else []


class _Project:
    def __init__(self, records: dict[str, Record], gloss_language: str) -> None:
        self.records = records
        settings = next(iter(self.all("LangProject")), {})
        spelled = Counter(ws for record in self.all("WfiWordform") for ws in record.get("Form") or ())
        self.language = next(iter([*settings.get("CurVernWss", "").split(), *spelled]), "")
        if not spelled[self.language] and spelled:
            self.language = spelled.most_common(1)[0][0]
        self.gloss_counts = Counter(
            ws for bundle in self.all("WfiMorphBundle") for ws in self.linked(bundle, "Sense").get("Gloss") or ()
        ) or Counter(ws for gloss in self.all("WfiGloss") for ws in gloss.get("Form") or ())
        tags = [*(tag for tag, _ in self.gloss_counts.most_common()), *settings.get("CurAnalysisWss", "").split()]
        wanted = language_tags.primary(gloss_language)
        self.gloss_language = next((tag for tag in tags if wanted in ("", language_tags.primary(tag))), gloss_language)
        self.rejections = {
            e for agent in self.all("CmAgent") if agent.get("Human") == "True" for e in agent.get("Disapproves") or ()
        }
        self.word = cache(self._word)

    def all(self, kind: str) -> list[Record]:
        return [record for record in self.records.values() if record["class"] == kind]

    def links(self, record: Record, field: str) -> list[Record]:
        return [self.records[guid] for guid in record.get(field) or () if guid in self.records]

    def linked(self, record: Record, field: str) -> Record:
        return next(iter(self.links(record, field)), {})

    def owner(self, record: Record) -> Record:
        return self.records.get(record.get("owner", ""), {})

    def string(self, record: Record, field: str, language: str, *, strictly: bool = False) -> str:
        """Projects hold NFD. FLEx's own exports are NFC, and so is what we read."""
        value = record.get(field) or ""
        if isinstance(value, dict):
            value = value.get(language) or ("" if strictly else next(filter(None, value.values()), ""))
        return nfc(str(value)).strip()

    def text(self, guid: str) -> Text:
        record = self.records[guid]
        text = Text(self.string(record, "Name", self.gloss_language), [], self.language, self.gloss_language, guid)
        for paragraph in self.links(self.linked(record, "Contents"), "Paragraphs"):
            # Offsets count UTF-16 units.
            units = str(paragraph.get("Contents", "")).encode("utf-16-le")
            guids = [g for g in paragraph.get("Segments") or () if g in self.records]
            starts = [2 * _number(self.records[g].get("BeginOffset")) for g in guids] or [0]
            for segment, start, end in zip(guids or [""], starts, [*starts[1:], len(units)], strict=True):
                baseline = nfc(units[start:end].decode("utf-16-le", "replace")).strip()
                if baseline or segment:
                    text.sentences.append(self.sentence(segment, baseline))
        text.media = list(dict.fromkeys(sentence.media for sentence in text.sentences if sentence.media))
        return text

    def sentence(self, guid: str, baseline: str) -> Sentence:
        segment = self.records.get(guid, {})
        # The tokens of one analysis share their morphemes, which keeps a large project small.
        words = [replace(self.word(token)) for token in segment.get("Analyses") or () if token in self.records]
        sentence = Sentence(baseline or join_words(words), words or Orthography().tokenise(baseline), guid=guid)
        languages = sorted(segment.get("FreeTranslation") or (), key=lambda ws: ws != self.gloss_language)
        sentence.translations = {
            ws: t for ws in languages if (t := self.string(segment, "FreeTranslation", ws, strictly=True))
        }
        notes = (self.string(note, "Content", self.gloss_language) for note in self.links(segment, "Notes"))
        sentence.notes = [note for note in notes if note and not note.startswith(NOTE_PREFIX)]
        sentence.speaker = self.string(self.linked(segment, "Speaker"), "Name", self.gloss_language)
        sentence.media = self.string(self.linked(segment, "MediaURI"), "MediaURI", "")
        if _number(segment.get("EndTimeOffset")):
            sentence.start, sentence.end = (_number(segment.get("BeginTimeOffset")), _number(segment["EndTimeOffset"]))
        return sentence

    def _word(self, guid: str) -> Word:
        """A token points at a wordform if nobody has analysed it, and else at what a person chose."""
        record, gloss, analysis = self.records[guid], "", Record()
        if record["class"] == "PunctuationForm":
            form = self.string(record, "Form", "")
            return Word(form, kind=Kind.PUNCTUATION if kind_of(form) is Kind.PUNCTUATION else Kind.FILLER)
        if record["class"] == "WfiGloss":
            gloss, record = (self.string(record, "Form", self.gloss_language, strictly=True), self.owner(record))
        if record.get("class") == "WfiAnalysis":
            analysis, record = record, self.owner(record)
        status = Status.GUESS if self.rejections.intersection(analysis.get("Evaluations") or ()) else Status.HUMAN
        morphemes = [replace(self.bundle(bundle), status=status) for bundle in self.links(analysis, "MorphBundles")]
        if gloss and len(morphemes) == 1 and not morphemes[0].gloss and not morphemes[0].citation:
            morphemes = []  # the word, copied as its only morpheme when it was glossed as a whole
        category = self.string(self.linked(analysis, "Category"), "Abbreviation", self.gloss_language)
        form = self.string(record, "Form", self.language)
        return Word(form, morphemes, gloss, kind_of(form), status, status, category)

    def bundle(self, bundle: Record) -> Morpheme:
        allomorph, sense = self.linked(bundle, "Morph"), self.linked(bundle, "Sense")
        form = self.string(allomorph, "Form", self.language) or self.string(bundle, "Form", self.language)
        return self.morpheme(form, allomorph, sense, self.linked(bundle, "Msa"))

    def morpheme(self, form: str, allomorph: Record, sense: Record, msa: Record) -> Morpheme:
        morpheme = entry_morpheme(
            form, self.type(allomorph), self.string(sense, "Gloss", self.gloss_language, strictly=True)
        )
        morpheme.other_glosses = {
            ws: nfc(gloss) for ws, gloss in (sense.get("Gloss") or {}).items() if ws != self.gloss_language and gloss
        }
        # FLEx's importer looks for the gloss in the entry that `cf` names, so a variant cites its main entry.
        entry = self.owner(sense or allomorph)
        for _ in range(limits.XML_DEPTH):
            if entry.get("class") != "LexSense":
                break
            entry = self.owner(entry)
        if lexeme := self.linked(entry, "LexemeForm"):
            morpheme.citation = headword(
                entry_morpheme(self.string(lexeme, "Form", self.language), self.type(lexeme), "")
            )
            morpheme.homograph = str(_number(entry.get("HomographNumber")) or "")
        categories = (self.linked(msa, field) for field in ("PartOfSpeech", "FromPartOfSpeech", "ToPartOfSpeech"))
        morpheme.category = ">".join(self.string(c, "Abbreviation", self.gloss_language) for c in categories if c)
        return morpheme

    def type(self, allomorph: Record) -> str:
        return _TYPE_NAMES.get(next(iter(allomorph.get("MorphType") or ()), ""), "")

    def lexicon(self) -> Lexicon:
        lexicon = Lexicon([], self.language, self.gloss_language)
        for entry in self.all("LexEntry"):
            senses = self.links(entry, "Senses")
            variants = [ref for ref in self.links(entry, "EntryRefs") if not _number(ref.get("RefType"))]
            for main in (
                (main for ref in variants for main in self.links(ref, "ComponentLexemes")) if not senses else ()
            ):
                senses += [main] if main["class"] == "LexSense" else self.links(main, "Senses")
            for sense in islice(senses, 1000):  # which goes on into the subsenses as they are added
                senses += self.links(sense, "Senses")
            for allomorph in self.links(entry, "LexemeForm") + self.links(entry, "AlternateForms"):
                if allomorph.get("IsAbstract") == "True" or allomorph["class"] == "MoAffixProcess":
                    continue  # a pattern, and not a form
                form = self.string(allomorph, "Form", self.language)
                found = (
                    self.morpheme(form, allomorph, sense, self.linked(sense, "MorphoSyntaxAnalysis"))
                    for sense in senses
                )
                lexicon.entries += [morpheme for morpheme in found if morpheme.form and morpheme.gloss]
        return lexicon


def _number(value: object) -> int:
    return int(value[:12]) if isinstance(value, str) and value.isdecimal() else 0
