"""A stand-in for FlexTools and for FLEx's data library, over a project's XML. It has only what our module calls."""

import runpy
import sys
from functools import partial
from types import ModuleType, SimpleNamespace

from lxml import etree

from tests.flex_projects import COMPUTER, headword, nfd, targets

_RICH = ("WfiMorphBundle",)
_OWNERLESS = ("WfiWordform", "LexEntry")
# What the library saves for an object whose fields nobody has set. It also keeps an entry's dates.
_DEFAULTS = {
    "WfiWordform": {"Checksum": "0", "SpellingStatus": "0"},
    "LexEntry": {"DoNotUseForParsing": "False", "HomographNumber": "0"},
    "MoStemAllomorph": {"IsAbstract": "False"},
    "MoAffixAllomorph": {"IsAbstract": "False"},
    "Segment": {"BeginOffset": "0"},
}


class Collection(list):
    def __init__(self, owner, field, kind):
        super().__init__(map(owner.cache.object, targets(owner.record, field)))
        self.owner, self.field, self.kind, self.Count = owner, field, kind, len(self)

    def Add(self, part):
        if self.kind == "o":
            self.owner.cache.attach(part.record).set("ownerguid", self.owner.guid)
        self.owner.link(self.field, part.guid, self.kind)

    def Clear(self):
        etree.strip_elements(self.owner.record, self.field)

    def __setitem__(self, position, part):
        assert self.kind == "r" and part.guid in self.owner.cache.records
        self.owner.record.find(self.field)[position].set("guid", part.guid)


class Object:
    def __init__(self, cache, record):
        guid = record.get("guid")
        vars(self).update(cache=cache, record=record, guid=guid, Guid=guid, ClassName=record.get("class"))

    def __getattr__(self, name):
        if name[-2:] in ("OC", "OS", "RC", "RS"):
            return Collection(self, name[:-2], name[-2].lower())
        if name.endswith("RA"):
            return next(iter(Collection(self, name[:-2], "r")), None)
        if name in ("Form", "Gloss"):
            return SimpleNamespace(set_String=partial(self.set_string, name), get_String=partial(self.string, name))
        if name == "ParseIsCurrent":
            return self.record.xpath(f"string({name}/@val)")
        raise AttributeError(name)

    def __setattr__(self, name, value):
        if name[-2:] not in ("OA", "RA"):
            self.field(name).set("val", str(value))
            return
        holder = Collection(self, name[:-2], name[-2].lower())
        holder.Clear()
        if value is not None:
            holder.Add(value)

    def field(self, name):
        assert self.guid in self.cache.records, "an object needs its owner before its fields are set"
        return (
            next(self.record.iterchildren(name), None)
            if self.record.xpath(name)
            else etree.SubElement(self.record, name)
        )

    def link(self, field, guid, kind):
        etree.SubElement(self.field(field), "objsur", guid=guid, t=kind)

    def string(self, field, ws):
        return SimpleNamespace(Text=self.record.findtext(f"{field}/AUni[@ws='{ws}']"))

    def set_string(self, field, ws, text):
        if self.ClassName in _RICH:
            etree.SubElement(etree.SubElement(self.field(field), "AStr", ws=ws), "Run", ws=ws).text = text
        else:
            etree.SubElement(self.field(field), "AUni", ws=ws).text = text
        owner = self.cache.records.get(self.record.get("ownerguid"))
        if owner is not None and targets(owner, "LexemeForm") == [self.guid]:
            self.cache.number_homographs(owner)

    @property
    def Contents(self):
        return SimpleNamespace(Text=nfd("".join(self.record.xpath("Contents//Run/text()"))))

    @property
    def Approves(self):
        return self.guid in targets(self.cache.records[self.record.get("ownerguid")], "Approves")

    @property
    def ReferringObjects(self):
        return SimpleNamespace(Count=len(self.cache.root.xpath("//objsur[@t='r'][@guid=$guid]", guid=self.guid)))

    def GetAgentOpinion(self, agent):
        own = set(targets(self.record, "Evaluations"))
        return next((name for name in ("Approves", "Disapproves") if own & set(targets(agent.record, name))), None)

    def SetEvaluation(self, analysis, opinion):
        own = {*targets(self.record, "Approves"), *targets(self.record, "Disapproves")}
        kept = [guid for guid in targets(analysis.record, "Evaluations") if guid not in own]
        analysis.EvaluationsRC.Clear()
        for guid in kept + (targets(self.record, opinion) if opinion else []):
            analysis.link("Evaluations", guid, "r")

    def Delete(self):
        for guid in self.record.xpath("*/objsur[@t='o']/@guid"):
            self.cache.object(guid).Delete()
        for link in self.cache.root.xpath("//objsur[@guid=$guid]", guid=self.guid):
            holder = link.getparent()
            holder.remove(link)
            if not len(holder):
                holder.getparent().remove(holder)
        self.cache.root.remove(self.cache.records.pop(self.guid))


class Cache:
    def __init__(self, path):
        self.root = etree.parse(path).getroot()
        self.records = {record.get("guid"): record for record in self.root.iter("rt")}
        self.ProjectId = SimpleNamespace(Path=str(path))
        self.ServiceLocator = SimpleNamespace(GetService=self.service)
        self.WritingSystemFactory = SimpleNamespace(GetWsFromStr=str)

    def object(self, guid):
        return Object(self, self.records[guid])

    def attach(self, record):
        assert self.records.setdefault(record.get("guid"), record) is record
        self.root.append(record)
        return record

    def number_homographs(self, new):
        """As the library does when an entry gets its form."""
        alike = [
            e for e in self.root.xpath("rt[LexemeForm]") if headword(self.records, e) == headword(self.records, new)
        ]
        numbers = [entry.find("HomographNumber") for entry in alike]
        for number in numbers if len(alike) > 1 else ():
            if number.get("val") == "0":
                number.set("val", str(max(int(its.get("val")) for its in numbers) + 1))

    def service(self, interface):
        def create(guid):
            record = etree.Element("rt", {"class": interface.name[1:].removesuffix("Factory"), "guid": guid})
            for name, value in _DEFAULTS.get(record.get("class"), {}).items():
                etree.SubElement(record, name, val=value)
            return Object(self, self.attach(record) if record.get("class") in _OWNERLESS else record)

        def matching(ws, form):
            return form in map(nfd, self.root.xpath("rt[@class='WfiWordform']/Form/AUni[@ws=$ws]/text()", ws=ws))

        return SimpleNamespace(
            Create=create,
            GetObject=self.object,
            IsValidObjectId=self.records.__contains__,
            GetMatchingWordform=matching,
        )


class Interface(str):
    """Called with an object, it is a cast."""

    name = property(str)

    def __call__(self, thing):
        assert self == f"I{thing.ClassName}"
        return thing


def _say(said, kind, text):
    said.append(f"{kind} {text}")


def run_module(monkeypatch, module, cache, *, modify, version="9.3.8"):
    """Returns the messages, each after its kind."""
    libraries = {
        name: ModuleType(name) for name in ("flextoolslib", "SIL", "SIL.LCModel", "SIL.LCModel.Core.Text", "System")
    }
    for name, library in libraries.items():
        library.__getattr__, library.__path__ = Interface, []
        monkeypatch.setitem(sys.modules, name, library)
    monkeypatch.setitem(sys.modules, "flexlibs", SimpleNamespace(FWShortVersion=version))
    libraries["System"].Guid = str
    libraries["SIL"].LCModel = libraries["SIL.LCModel"]
    libraries["flextoolslib"].FlexToolsModuleClass = SimpleNamespace
    libraries["SIL.LCModel"].Opinions = SimpleNamespace(approves="Approves", disapproves="Disapproves")
    libraries["SIL.LCModel.Core.Text"].TsStringUtils = SimpleNamespace(MakeString=lambda text, ws: text)
    loaded, said = runpy.run_path(str(module))["FlexToolsModule"], []
    assert {f"FTM_{key}" for key in ("Name", "Version", "ModifiesDB", "Synopsis", "Description")} == set(loaded.docs)
    user = cache.object(cache.root.xpath("string(rt[Human/@val='True']/@guid)"))
    agents = SimpleNamespace(DefaultComputerAgent=cache.object(COMPUTER), DefaultUserAgent=user)
    report = SimpleNamespace(**{kind: partial(_say, said, kind) for kind in ("Info", "Warning", "Error")})
    loaded.runFunction(SimpleNamespace(project=cache, lp=agents), report, modify)
    return said
