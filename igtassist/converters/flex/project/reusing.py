"""Finding what a project has already of a token's analysis, so that confirming it duplicates nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.lexicon import Link
from igtassist.converters.flex.project.linking import Bundle, Entry, Linker, bundle_of, gloss_line
from igtassist.converters.flex.project.objects import Record, string
from igtassist.converters.flex.project.steps import Setting, refers
from igtassist.converters.flex.project.wordforms import Wordforms
from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme, Place, Word
from igtassist.igt.spelling import fold, lower


@dataclass
class KnownAnalysis:
    """An analysis that a wordform has, or has just been given."""

    guid: str
    wordform: str
    bundles: dict[str, Bundle]  # by guid
    category: str = ""
    glosses: dict[str, str] = field(default_factory=dict)  # the guid of each word gloss
    is_approved: bool = False  # these two are the linguist's verdict
    is_rejected: bool = False
    is_used: bool = False  # by a token that is to stay as it is, so that it must not change
    completion: list[Setting] = field(default_factory=list)  # the links that it is being given

    def agrees_with(self, bundles: Sequence[Bundle]) -> bool:
        """Whether it has these morphs, and says nothing against their senses."""
        own = list(self.bundles.values())
        if not bundles and len(own) == 1 and not any(own[0].link):
            return True  # the word, copied as its only morph when it was glossed as a whole
        return len(own) == len(bundles) and all(map(_is_same_morph, own, bundles))

    def can_be_completed(self, bundles: Sequence[Bundle], word: Word) -> bool:
        """For bundles that it agrees with. Only its word glosses say what a morph that has no entry was to mean."""
        has_bare_morph = any(not self.bundles[guid].link.morph for guid in self._lacking(bundles))
        means_the_same = self.glosses.keys() <= {word.gloss, gloss_line(word.morphemes)}
        return not self.is_used and (means_the_same or not has_bare_morph)

    def _lacking(self, bundles: Sequence[Bundle]) -> dict[str, Bundle]:
        """A parser gives a morph no sense, and neither has a morph whose entry was made later."""
        pairs = zip(self.bundles.items(), bundles, strict=False)
        return {guid: new for (guid, old), new in pairs if new.link.sense and not old.link.sense}

    def has_senses_of(self, bundles: Sequence[Bundle]) -> bool:
        """For bundles that it agrees with."""
        return not self._lacking(bundles)

    def complete(self, bundles: Sequence[Bundle], category: str) -> None:
        for guid, bundle in self._lacking(bundles).items():
            self.bundles[guid] = bundle
            self.completion += [Setting(guid, name, value) for name, value in bundle.links().items() if value]
        if category != self.category:
            self.category = category
            self.completion.append(Setting(self.guid, "Category", refers(category)))


def reusable(
    alike: Sequence[KnownAnalysis], bundles: Sequence[Bundle], word: Word, category: str
) -> KnownAnalysis | None:
    """Of the analyses that agree with a word: one that says the same, or else one that only has to be filled in."""
    alike = sorted(alike, key=lambda known: known.is_rejected)
    same = (known for known in alike if known.has_senses_of(bundles) and known.category == category)
    incomplete = (
        known for known in alike if known.can_be_completed(bundles, word) and known.category in ("", category)
    )
    return next(same, None) or next(incomplete, None)


def _is_same_morph(old: Bundle, new: Bundle) -> bool:
    """Whether an old bundle says nothing against a new one."""
    if not old.link.morph and not old.link.sense:
        return fold(leipzig.unmark(old.form)[1]) == fold(leipzig.unmark(new.form)[1])
    if old.link.morph != new.link.morph or old.link.inflection not in ("", new.link.inflection):
        return False
    return old.link.sense == new.link.sense if old.link.sense else old.link.msa in ("", new.link.msa)


class TokenLinker:
    """Links a token's morphemes, preferably as the analyses of its own wordforms do."""

    def __init__(self, project: ProjectDocument) -> None:
        self._project, self._objects = project, project.objects
        self.linker, self.wordforms = Linker(project), Wordforms(project)

    def wordforms_for(self, place: Place) -> list[str]:
        """Those whose analyses FLEx lets a token point at: its own, and that in small letters."""
        form, ws = self._project.word(place).form, self._project.tokens[place.sentence].writing_system
        spelled = (self.wordforms.spelled(spelling, ws) for spelling in (form, lower(form)))
        return list(dict.fromkeys(filter(None, [self.wordforms.pointed_at(place), *spelled])))

    def known(self, wordform: str, ws: str) -> list[KnownAnalysis]:
        """A wordform's analyses, the best established first."""
        records = sorted(self.wordforms.analyses(wordform), key=self.wordforms.standing, reverse=True)
        return [self._known(record, ws) for record in records]

    def _known(self, record: Record, ws: str) -> KnownAnalysis:
        objects, project = self._objects, self._project
        bundles = {
            bundle["guid"]: Bundle(string(bundle, "Form", ws), project.senses.link_of(bundle))
            for bundle in objects.links(record, "MorphBundles")
        }
        known = KnownAnalysis(record["guid"], record["owner"], bundles)
        known.category = objects.linked(record, "Category").get("guid", "")
        for gloss in sorted(objects.links(record, "Meanings"), key=lambda gloss: -project.uses[gloss["guid"]]):
            if text := string(gloss, "Form", project.gloss_language, strictly=True):
                known.glosses.setdefault(text, gloss["guid"])
        known.is_rejected = project.analyses.is_rejected(record)
        known.is_approved = project.analyses.is_approved(record) and not known.is_rejected
        known.is_used = record["guid"] in project.uses
        return known

    def entries(self, place: Place, morphemes: Sequence[Morpheme]) -> list[Entry | None]:
        """Each morpheme as the lexicon has it, or None."""
        ws, own = self._project.tokens[place.sentence].writing_system, []
        for wordform in self.wordforms_for(place):
            for analysis in self.wordforms.analyses(wordform):
                for bundle in self._objects.links(analysis, "MorphBundles"):
                    link = self._with_current_grammar(self._project.senses.link_of(bundle))
                    if link.morph or link.sense:
                        own.append((self._project.analyses.morpheme(link, ws, string(bundle, "Form", ws)), link))
        return [self.linker.entry(morpheme, own) for morpheme in morphemes]

    def bundles(self, place: Place, morphemes: Sequence[Morpheme]) -> list[Bundle]:
        """As far as the lexicon has these morphemes."""
        return list(map(bundle_of, morphemes, self.entries(place, morphemes)))

    def alike(self, place: Place, bundles: Sequence[Bundle]) -> list[KnownAnalysis]:
        """The analyses of a token's wordforms that agree with these bundles."""
        ws = self._project.tokens[place.sentence].writing_system
        analyses = (known for guid in self.wordforms_for(place) for known in self.known(guid, ws))
        return [known for known in analyses if known.agrees_with(bundles)]

    def rejected_for(self, place: Place, word: Word) -> str:
        """The rejected analysis that a decision would approve, or ""."""
        bundles = self.bundles(place, word.morphemes)
        alike = self.alike(place, bundles) if bundles else []
        reused = reusable(alike, bundles, word, self.linker.category(word.category))
        return reused.guid if reused and reused.is_rejected else ""

    def _with_current_grammar(self, link: Link) -> Link:
        if not link.sense:
            return link
        msa = self._objects.linked(self._objects.records[link.sense], "MorphoSyntaxAnalysis")
        return link._replace(msa=msa.get("guid", ""))
