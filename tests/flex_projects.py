"""FLEx projects for tests: building one from an export and a lexicon, and reading one back without igtassist."""

import unicodedata
import uuid
import zipfile
from itertools import count

from lxml import etree

COMPUTER = "67e9b8bf-c312-458e-89c3-6e9326e48aa0"
USER = "9303883a-ad5c-4ccf-97a5-4add391f8dcb"
# A part of each morph type's guid, and its order, which homographs share.
_TYPES = {
    "stem": ("e8", 0),
    "root": ("e5", 0),
    "prefix": ("db", 20),
    "suffix": ("dd", 70),
    "infix": ("da", 40),
    "enclitic": ("e1", 80),
    "proclitic": ("e2", 30),
    "bound stem": ("e7", 10),
}
_PROJECTS = count(1)  # reviews are found again by their project's guid, so no two may share one
_MARKS = {"prefix": "{}-", "suffix": "-{}", "enclitic": "={}", "proclitic": "{}="}


def morph_type(kind):
    return f"d7f713{_TYPES.get(kind, _TYPES['stem'])[0]}-e8cf-11d3-9764-00c04f186933"


def nfd(text):
    return unicodedata.normalize("NFD", text)


class Project:
    """Fields are given as links (a list, or one record), texts by writing system (a dict), or plain values."""

    def __init__(self, ws="qaa"):
        self.ws, self.root, self._numbers = ws, etree.Element("languageproject", version="7000072"), count(1)
        self.wordforms, self.links, self._analyses = {}, {}, {}
        self.baselines = []
        systems = {"VernWss": f"{ws} {ws}-fonipa", "AnalysisWss": "en es"}
        systems |= {f"Cur{name}": value for name, value in systems.items()}
        self.project = self.add("LangProject", guid=str(uuid.UUID(int=next(_PROJECTS) << 96, version=4)), **systems)
        self.user = self.add("CmAgent", self.project, "AnalyzingAgents", guid=USER, Human=True)
        self.computer = self.add("CmAgent", self.project, "AnalyzingAgents", guid=COMPUTER, Human=False)
        for kind, (_, order) in _TYPES.items():
            self.add("MoMorphType", self.project, "MorphTypes", guid=morph_type(kind), SecondaryOrder=order)
        self.yes, self.no = (self.add("CmAgentEvaluation", self.user, name) for name in ("Approves", "Disapproves"))
        self.text = self.add("StText", self.add("Text", Name={"en": "Story"}), "Contents")
        self._categories = {}

    def add(self, kind, owner=None, field="", guid=None, **fields):
        record = etree.SubElement(self.root, "rt", {"class": kind})
        record.set("guid", guid or str(uuid.UUID(int=next(self._numbers), version=4)))
        if owner is not None:
            record.set("ownerguid", owner.get("guid"))
            self.link(owner, field, record, "o")
        for name, value in fields.items():
            self.set(record, name, value)
        return record

    def link(self, record, field, target, kind="r"):
        holder = record.find(field) if record.find(field) is not None else etree.SubElement(record, field)
        etree.SubElement(holder, "objsur", guid=target if isinstance(target, str) else target.get("guid"), t=kind)

    def set(self, record, name, value):
        if isinstance(value, list):
            for target in value:
                self.link(record, name, target)
        elif isinstance(value, dict):
            holder = etree.SubElement(record, name)
            for ws, text in value.items():
                etree.SubElement(holder, "AUni", ws=ws).text = nfd(text)
        elif isinstance(value, tuple):  # a formatted string
            run = etree.SubElement(etree.SubElement(etree.SubElement(record, name), "Str"), "Run", ws=value[0])
            run.text = nfd(value[1])
        elif isinstance(value, str):
            etree.SubElement(etree.SubElement(record, name), "Uni").text = value
        else:
            etree.SubElement(record, name, val=str(value))

    def allomorph(self, entry, form, kind, field="AlternateForms"):
        forms = {self.ws: form, f"{self.ws}-fonipa": f"[{form}]"}
        name = "MoAffixAllomorph" if kind in ("prefix", "suffix") else "MoStemAllomorph"
        return self.add(name, entry, field, Form=forms, MorphType=[morph_type(kind)])

    def entry(self, form, glosses, kind="stem", category="n", others=(), homograph=0, subsenses=()):
        entry = self.add("LexEntry", HomographNumber=homograph)
        forms = {form: self.allomorph(entry, form, kind, "LexemeForm")}
        forms |= {other: self.allomorph(entry, other, kind) for other in others if other != form}
        if category not in self._categories:
            self._categories[category] = self.add("PartOfSpeech", self.project, "Parts", Abbreviation={"en": category})
        name = "MoInflAffMsa" if kind in ("prefix", "suffix") else "MoStemMsa"
        msa = self.add(name, entry, "MorphoSyntaxAnalyses", PartOfSpeech=[self._categories[category]])
        owner = entry
        for gloss in (*glosses, *subsenses):
            sense = self.add("LexSense", owner, "Senses", Gloss={"en": gloss}, MorphoSyntaxAnalysis=[msa])
            owner = sense if gloss == glosses[-1] else owner
            for text, morph in forms.items():
                self.links[nfd(_MARKS.get(kind, "{}").format(text)), nfd(gloss)] = morph, sense, msa
        return entry

    def variant(self, form, main, gloss, append=""):
        """`main` is the main entry's form. With `append` it is an irregular form."""
        _, sense, msa = self.links[nfd(main), gloss]
        entry = self.add("LexEntry", HomographNumber=0)
        self.links[nfd(form), gloss + append] = self.allomorph(entry, form, "stem", "LexemeForm"), sense, msa
        kinds = [self.add("LexEntryInflType", self.project, "Types", GlossAppend={"en": append})] if append else []
        self.add("LexEntryRef", entry, "EntryRefs", ComponentLexemes=[sense.get("ownerguid")], VariantEntryTypes=kinds)

    def wordform(self, form):
        if (form := nfd(form)) not in self.wordforms:
            self.wordforms[form] = self.add("WfiWordform", Checksum=0, Form={self.ws: form}, SpellingStatus=0)
        return self.wordforms[form]

    def analysis(self, form, morphs, evaluation=None):
        """`morphs` are pairs of a marked form and a gloss."""
        key = nfd(form), tuple(morphs)
        if key not in self._analyses:
            evaluations = [self.yes if evaluation is None else evaluation]
            self._analyses[key] = self.add("WfiAnalysis", self.wordform(form), "Analyses", Evaluations=evaluations)
            for marked, gloss in morphs:
                found = zip(("Morph", "Sense", "Msa"), self.links.get((nfd(marked), nfd(gloss)), ()), strict=False)
                links = {name: [target] for name, target in found}
                self.add("WfiMorphBundle", self._analyses[key], "MorphBundles", Form=(self.ws, marked), **links)
        return self._analyses[key]

    def sentence(self, words, translation="", baseline="", split=True):
        """A word is its form, or its form and its morphs."""
        forms = [word if isinstance(word, str) else word[0] for word in words]
        self.baselines.append(baseline or " ".join(forms))
        paragraph = self.add("StTxtPara", self.text, "Paragraphs", Contents=(self.ws, self.baselines[-1]))
        self.set(paragraph, "ParseIsCurrent", split)
        if split:
            tokens = [self.wordform(word) if isinstance(word, str) else self.analysis(*word) for word in words]
            return self.add("Segment", paragraph, "Segments", Analyses=tokens, FreeTranslation={"en": translation})

    def paragraph(self, *runs):
        """One that FLEx has not split. A run is its text, or its text and its attributes."""
        paragraph = self.add("StTxtPara", self.text, "Paragraphs")
        contents = etree.SubElement(etree.SubElement(paragraph, "Contents"), "Str")
        for run in runs:
            text, attributes = (run, {}) if isinstance(run, str) else run
            etree.SubElement(contents, "Run", {"ws": self.ws} | attributes).text = nfd(text)
        return paragraph

    def data(self):
        """As FLEx saves it: an element to a line, with the fields in alphabetical order."""
        for record in self.root:
            record[:] = sorted(record, key=lambda field: field.tag)
        etree.indent(self.root, "")
        return etree.tostring(self.root, encoding="utf-8", xml_declaration=True).replace(b"\n", b"\r\n")

    def save(self, path, form="NFD"):
        """FLEx works with decomposed text, and saves it composed. Other programs may not."""
        return saved(unicodedata.normalize(form, self.data().decode()).encode(), path)


def saved(data, path):
    if path.suffix == ".fwdata":
        path.write_bytes(data)
        return path
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as backup:
        backup.writestr("Story.fwdata", data)
        backup.writestr("BackupSettings/BackupSettings.xml", "<ProjectName>Story</ProjectName>")
    return path


class Restored(Project):
    """A backup's project, which changes as FLEx would change it."""

    def __init__(self, path):
        self.ws, self.root, self._numbers = "qaa", etree.fromstring(data_of(path)), count(10**6)

    def get(self, guid):
        return self.root.find(f"rt[@guid='{guid}']")

    def linked(self, record, field):
        return list(map(self.get, targets(record, field)))

    def owner(self, record):
        return self.get(record.get("ownerguid"))

    def sense(self, gloss):
        return self.root.xpath("rt[Gloss/AUni=$gloss]", gloss=gloss)[0]

    def guess(self, form):
        [wordform] = self.root.xpath("rt[@class='WfiWordform'][Form/AUni=$form]", form=nfd(form))
        return self.linked(wordform, "Analyses")[-1]

    def bundle(self, form, number=0):
        return self.linked(self.guess(form), "MorphBundles")[number]

    def replace(self, record, field, value):
        etree.strip_elements(record, field)
        self.set(record, field, value)

    def delete(self, record, heir=None):
        """With an heir it is a merge. A bundle that loses its allomorph gets that one's forms."""
        for guid in record.xpath("*/objsur[@t='o']/@guid"):
            self.delete(self.get(guid))
        for link in self.root.xpath("rt/*/objsur[@guid=$guid]", guid=record.get("guid")):
            field = link.getparent()
            if heir is not None and link.get("t") == "r":
                link.set("guid", heir.get("guid"))
                continue
            field.remove(link)
            if field.tag == "Morph":
                self.replace(field.getparent(), "Form", {form.get("ws"): form.text for form in record.find("Form")})
        self.root.remove(record)

    def recategorise(self, sense):
        """The sense and its bundles move to new grammatical info. Returns the old."""
        [old] = self.linked(sense, "MorphoSyntaxAnalysis")
        new = self.add(old.get("class"), self.owner(old), "MorphoSyntaxAnalyses")
        self.replace(sense, "MorphoSyntaxAnalysis", [new])
        for bundle in self.root.xpath("rt[Sense/objsur/@guid=$guid]", guid=sense.get("guid")):
            self.replace(bundle, "Msa", [new])
        return old


def data_of(path):
    with zipfile.ZipFile(path) as backup:
        return backup.read(next(name for name in backup.namelist() if name.endswith(".fwdata")))


def records_of(data):
    return {record.get("guid"): record for record in etree.fromstring(data).iter("rt")}


def targets(record, field):
    return record.xpath(f"{field}/objsur/@guid")


def headword(records, entry):
    """What homographs share."""
    [form] = (records[guid] for guid in targets(entry, "LexemeForm"))
    order = records[targets(form, "MorphType")[0]].find("SecondaryOrder").get("val")
    return nfd(entry.findtext("CitationForm/AUni") or form.findtext("Form/AUni")), order


def with_hard_cases(project):
    """Homographs, a variant, an irregular form, a subsense, an accent, capitals, verdicts, and text not yet split."""
    project.entry("qq", ["QQ"], "suffix", "v")
    project.entry("zuvak", ["camel"], homograph=1)
    project.entry("zuvak", ["spit"], category="v", homograph=2)
    project.entry("dóxum", ["go"], category="v", subsenses=["wander"])
    project.variant("zuvaak", "zuvak", "camel")
    project.variant("wenth", "dóxum", "go", ".PST")
    project.sentence([("zuvakqq", [("zuvak", "spit"), ("-qq", "QQ")]), ("qq", [("-qq", "QQ")])], "It spits.")
    project.sentence(["zuvaak", "wenth", "Zuvak"], "The camel went to a camel.")
    project.sentence(["dóxumqq", "zuvakqq"], "They wander and spit.", baseline="Dóxumqq zuvakqq")
    project.sentence(["Zuvakqq", "xilofqq"], "Spitting lizards.")
    project.sentence(["Wenthqq", "zuvaak"], split=False)
    project.analysis("dóxum", [("dóxum", "go")], project.no)
    project.analysis("zuvaakqq", [("zuvaak", "camel"), ("-qq", "QQ")])
    return project


def from_toy(lines, analysed):
    project = Project()
    for morph in dict.fromkeys(morph for line in lines for word in line.words for morph in word):
        project.entry(
            morph.form.lstrip("-"), [morph.gloss], "suffix" if morph.form[0] == "-" else "stem", morph.category
        )
    for number, line in enumerate(lines):
        words = [(form, [morph[:2] for morph in word]) for form, word in zip(line.forms, line.words, strict=True)]
        project.sentence(words if number < analysed else line.forms, line.english)
    return project


def from_export(flextext, lift, analysed):
    lexicon = etree.parse(lift)
    project = Project(lexicon.xpath("string(//lexical-unit/form/@lang)"))
    for entry in lexicon.xpath("entry[sense/gloss[@lang='en']/text/text()]"):
        form, *others = (
            text.strip("-=") for text in entry.xpath("lexical-unit/form[1]/text/text()|variant/form/text/text()")
        )
        kind = entry.xpath("string(trait[@name='morph-type']/@value)")
        category = entry.xpath("string(sense/grammatical-info/@value)") or "x"
        glosses = entry.xpath("sense/gloss[@lang='en']/text/text()")
        project.entry(form, glosses, kind, category, others, int(entry.get("order", 0)))
    for number, phrase in enumerate(etree.parse(flextext).iter("phrase")):
        words = []
        for word in phrase.xpath("words/word[item[@type='txt']]"):
            form = word.findtext("item[@type='txt']").lower()
            morphs = [
                (morph.findtext("item[@type='txt']") or "", (morph.findtext("item[@type='gls']") or "").strip("="))
                for morph in word.iter("morph")
            ]
            words.append((form, morphs) if morphs and number < analysed else form)
        project.sentence(words, phrase.findtext("item[@type='gls']") or "")
    return project
