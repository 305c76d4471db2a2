"""A stand-in for FlexTools and for FLEx's data library, over a project's XML. It has only what our module calls."""

import runpy
import sys
from types import ModuleType, SimpleNamespace

from lxml import etree

from tests.flex_projects import COMPUTER, targets


class Collection(list):
    def __init__(self, owner, field):
        super().__init__(map(owner.cache.object, targets(owner.record, field)))
        self.owner, self.field, self.Count = owner, field, len(self)

    def Add(self, part):
        self.owner.cache.attach(part.record).set("ownerguid", self.owner.guid)
        self.owner.link(self.field, part.guid, "o")


class Object:
    def __init__(self, cache, record):
        vars(self).update(cache=cache, record=record, guid=record.get("guid"))

    def __getattr__(self, name):
        if name[-2:] not in ("OC", "OS", "RC"):
            raise AttributeError(name)
        return Collection(self, name[:-2])

    def __setattr__(self, name, target):
        assert name.endswith("RA")
        self.link(name[:-2], target.guid, "r")

    def field(self, name):
        assert self.guid in self.cache.records, "an object needs its owner before its fields are set"
        return (
            next(self.record.iterchildren(name), None)
            if self.record.xpath(name)
            else etree.SubElement(self.record, name)
        )

    def link(self, field, guid, kind):
        etree.SubElement(self.field(field), "objsur", guid=guid, t=kind)

    @property
    def Form(self):
        def set_string(ws, text):
            holder, is_rich = self.field("Form"), self.record.get("class") == "WfiMorphBundle"
            holder = etree.SubElement(holder, "AStr", ws=ws) if is_rich else holder
            etree.SubElement(holder, "Run" if is_rich else "AUni", ws=ws).text = text

        return SimpleNamespace(set_String=set_string)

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
        analysis.link("Evaluations", targets(self.record, opinion)[0], "r")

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
        self.records = {record.get("guid"): record for record in self.root}
        self.ProjectId = SimpleNamespace(Path=str(path))
        self.ServiceLocator = SimpleNamespace(GetService=self.service)
        self.WritingSystemFactory = SimpleNamespace(GetWsFromStr=str)

    def object(self, guid):
        return Object(self, self.records[guid])

    def attach(self, record):
        assert self.records.setdefault(record.get("guid"), record) is record
        self.root.append(record)
        return record

    def service(self, interface):
        def create(guid):
            record = etree.Element("rt", {"class": interface.name[1:].removesuffix("Factory"), "guid": guid})
            return Object(self, self.attach(record) if record.get("class") == "WfiWordform" else record)

        def matching(ws, form):
            return self.root.xpath("rt[@class='WfiWordform'][Form/AUni[@ws=$ws]=$form]", ws=ws, form=form)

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
        return thing


def run_module(monkeypatch, module, cache, *, modify):
    """Returns the messages, each after its kind."""
    libraries = {
        name: ModuleType(name) for name in ("flextoolslib", "SIL", "SIL.LCModel", "SIL.LCModel.Core.Text", "System")
    }
    for name, library in libraries.items():
        library.__getattr__, library.__path__ = Interface, []
        monkeypatch.setitem(sys.modules, name, library)
    libraries["flextoolslib"].FlexToolsModuleClass = SimpleNamespace
    libraries["SIL.LCModel"].Opinions = SimpleNamespace(approves="Approves", disapproves="Disapproves")
    libraries["SIL.LCModel.Core.Text"].TsStringUtils = SimpleNamespace(MakeString=lambda text, ws: text)
    loaded, said = runpy.run_path(str(module))["FlexToolsModule"], []
    assert {f"FTM_{key}" for key in ("Name", "Version", "ModifiesDB", "Synopsis", "Description")} == set(loaded.docs)
    user = cache.object(cache.root.xpath("string(rt[Human/@val='True']/@guid)"))
    agents = SimpleNamespace(DefaultComputerAgent=cache.object(COMPUTER), DefaultUserAgent=user)
    report = SimpleNamespace(
        Info=lambda text: said.append(f"Info {text}"), Error=lambda text: said.append(f"Error {text}")
    )
    loaded.runFunction(SimpleNamespace(project=cache, lp=agents), report, modify)
    return said
