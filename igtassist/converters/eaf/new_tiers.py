"""Names, types and languages for the tiers that a file lacks: those of its other speakers, or of its corpus."""

import re
from collections.abc import Mapping

from lxml import etree

from igtassist.converters.document import Template
from igtassist.converters.eaf.elements import NewAnnotation
from igtassist.converters.eaf.layout import Layout
from igtassist.converters.eaf.tiers import ASSOCIATION, AUTHOR, MORPH_TYPE, REVIEW_TYPE, SUBDIVISION, Tier, TierFile
from igtassist.converters.patching.flag_text import REVIEW_ITEM
from igtassist.converters.roles.names import FLEX_NAME, Role, without_speaker
from igtassist.igt import language_tags
from igtassist.igt.model import Line, is_word_line

# ELAN's FLEx export goes by how the names of types begin, and by names of tiers like these.
_FLEX_ITEMS = {
    Role.WORD.value: "word-txt",
    Line.MORPH.value: "morph-txt",
    Line.GLOSS.value: "morph-gls",
    Line.CATEGORY.value: "morph-msa",
    Line.CITATION.value: "morph-cf",
    Line.HOMOGRAPH.value: "morph-hn",
    Line.WORD_GLOSS.value: "word-gls",
    Line.WORD_CATEGORY.value: "word-pos",
    Role.REVIEW.value: f"word-{REVIEW_ITEM}",
}
_NAMES = {Line.TYPE.value: MORPH_TYPE, Line.CORRECTED.value: "corrected-word"}


class NewTier(Tier):
    """One that is being added. It is no child of its parent's until the file has been read again."""

    def __init__(self, attributes: Mapping[str, str | None], parent: Tier, file: TierFile, line: str) -> None:
        super().__init__(etree.Element("TIER", {name: value for name, value in attributes.items() if value}), file)
        self.attributes, self.parent, self.line = attributes, parent, line
        self.nodes: list[NewAnnotation] = []


def templates_of(layouts: list[Layout], file: TierFile) -> dict[str, Template]:
    """The first filled tier of each line."""
    found: dict[str, Template] = {}
    for layout in layouts:
        for line, tier in layout.analysis_tiers():
            if tier.filled and not tier.ours:
                language = file.languages.get(tier.element.get("LANG_REF", ""))
                attributes = (
                    tuple((str(key), str(value)) for key, value in language.items()) if language is not None else ()
                )
                name = without_speaker(tier.name, tier.speaker)
                found.setdefault(line, Template(name, tier.type_name, tier.constraint, attributes, bool(layout.lines)))
    return found


class NewTiers:
    def __init__(self, file: TierFile, templates: Mapping[str, Template], gloss_language: str) -> None:
        self._file, self._templates, self._gloss_language = file, templates, gloss_language
        self.tiers: dict[tuple[str, Tier], NewTier] = {}
        self.types: dict[str, str] = {}  # the constraint of each that is to be added
        self.languages: dict[str, dict[str, str]] = {}

    def tier(self, line: str, parent: Tier, layout: Layout, *, spare: bool = False) -> NewTier:
        """The new tier for a line under a parent. A `spare` one stands beside a tier that cannot be written to."""
        if (line, parent) not in self.tiers:
            divides = line in (Role.WORD, Line.MORPH) and not layout.lines
            constraint = SUBDIVISION if divides else ASSOCIATION
            template = None if spare or parent.ours else self._templates.get(line)
            template = template if template and template.whole_line == bool(layout.lines) else None
            # A type with another constraint would not do, but a subdivision can also hold one value.
            if template and template.constraint in (constraint, SUBDIVISION):
                type_name = self._type(template.type_name, template.constraint, borrowed=True)
            else:
                type_name = self._type(_default_type(line, parent, layout), constraint)
            attributes = {
                "ANNOTATOR": AUTHOR if spare or line == Role.REVIEW else None,
                "LANG_REF": self._language(line, template),
                "LINGUISTIC_TYPE_REF": type_name,
                "PARENT_REF": parent.name,
                "PARTICIPANT": layout.sentence.speaker or None,
                "TIER_ID": self._free(self._name(line, parent, layout, template)),
            }
            self.tiers[line, parent] = NewTier(attributes, parent, self._file, line)
        return self.tiers[line, parent]

    def _name(self, line: str, parent: Tier, layout: Layout, template: Template | None) -> str:
        kind, _, tag = line.partition(":")
        flex = FLEX_NAME.fullmatch(parent.name)
        if flex and kind == Line.TYPE and not template:
            return f"{flex[1] or ''}{MORPH_TYPE}"
        if flex and kind in _FLEX_ITEMS and not (template and FLEX_NAME.fullmatch(template.name)):
            is_spelled = kind in (Role.WORD, Line.MORPH, Line.CITATION, Role.REVIEW)
            return (
                f"{flex[1] or ''}{_FLEX_ITEMS[kind]}-{flex[4] if is_spelled else tag or self._gloss_language or 'und'}"
            )
        name = template.name if template else _NAMES.get(kind) or "-".join(filter(None, (kind, tag)))
        model = layout.text or layout.sentence
        before, _, after = model.name.partition(without_speaker(model.name, model.speaker))
        if template and (before or after):
            return before + name + after
        speaker = layout.sentence.name.rpartition("@")[2] if "@" in layout.sentence.name else layout.speaker
        if speaker and FLEX_NAME.fullmatch(name):
            return f"{speaker}_{name}"
        return f"{name}@{speaker}" if speaker else name

    def _free(self, name: str) -> str:
        taken = {*self._file.by_name, *(tier.name for tier in self.tiers.values())}
        base, at, rest = name.partition("@")
        numbered = (f"{base}{count if count > 1 else ''}{at}{rest}" for count in range(1, len(taken) + 2))
        return next(name for name in numbered if name not in taken)

    def _type(self, name: str, constraint: str, *, borrowed: bool = False) -> str:
        while (own := self._file.types.get(name)) is not None or self.types.get(name, constraint) != constraint:
            is_free = borrowed or own is None or not own.get("CONTROLLED_VOCABULARY_REF")
            if own is not None and own.get("CONSTRAINTS") == constraint and is_free:
                return name
            name += "-igtassist"
        self.types[name] = constraint
        return name

    def _language(self, line: str, template: Template | None) -> str | None:
        tag = line.partition(":")[2]
        attributes = dict(template.language) if template else {}
        if not attributes and language_tags.primary(tag) and re.fullmatch(r"[A-Za-z][\w-]*", tag):
            attributes = {"LANG_ID": tag, "LANG_LABEL": tag}
        name = attributes.get("LANG_ID")
        if not name or self._file.root.get("FORMAT", "") < "2.8":  # older versions have no content languages
            return None
        if name not in self._file.languages:
            if name in self._file.locales:
                return None  # the two share one pool of ids
            # ELAN drops a language that has no definition. Any text will do, and its own FLEx import repeats the id.
            self.languages[name] = attributes | {"LANG_DEF": attributes.get("LANG_DEF") or name}
        return name


def _default_type(line: str, parent: Tier, layout: Layout) -> str:
    if line == Role.REVIEW:
        return REVIEW_TYPE
    if layout.lines:
        return "phrase-item"
    if line == Line.TYPE:
        return MORPH_TYPE
    if line in (Role.WORD, Line.MORPH):
        return str(line)
    under_words = is_word_line(line) or any(parent is words.tier for words in layout.words)
    return "word-item" if under_words else "morph-item"
