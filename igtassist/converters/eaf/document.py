"""An EAF file, and filling it in place in its own shape."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from igtassist.converters.document import (
    LOST_RECORD,
    OTHER_ROLES,
    Fillable,
    Place,
    ReadOptions,
    Verdict,
    by_sentence,
    with_roles,
)
from igtassist.converters.eaf import roles
from igtassist.converters.eaf.additions import Additions, Rank
from igtassist.converters.eaf.filling import Filler, word_tier_for
from igtassist.converters.eaf.layout import FLEX_NAME, language_of
from igtassist.converters.eaf.reader import Reader, SentenceSource, WordSource, below, holds_content
from igtassist.converters.eaf.removals import Removals
from igtassist.converters.eaf.tiers import Annotation, TierFile
from igtassist.converters.lines import edits as line_edits
from igtassist.converters.lines import rewriting as line_rewriting
from igtassist.converters.lines.columns import Style
from igtassist.converters.patching import record
from igtassist.converters.patching.record import Entry
from igtassist.converters.patching.splice import Splice
from igtassist.converters.xml_text import Node, escape, parse
from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Status, Text, Word

PROPERTY = "igtassist"
_PINNED = ("text", "word", "morph", "gloss", "word-gloss")


class EafDocument(Fillable):
    format = "eaf"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._file = file = TierFile(parse(data))
        self._state = record.find(file.property(PROPERTY)) or {}
        pinned = self._state.get("roles", {})
        if roles.contradicts(file, options, pinned):
            options, self.doubt = replace(options, tiers=()), OTHER_ROLES
        self.as_read, self.names = with_roles(options, pinned), [tier.id for tier in file.tiers]
        self._layouts, doubts = roles.infer(file, options, pinned)
        reader = Reader(file, self._layouts, self._state)
        self._sources, self.gloss_counts = reader.sources, reader.gloss_counts
        self.entries = {
            Place(n, i): entry for n, source in enumerate(self._sources) for i, entry in source.entries.items()
        }
        used = [pair for layout in self._layouts for pair in layout.roles()]
        for role, tier in used:
            if tier.id not in self.roles.setdefault(role, []):
                self.roles[role].append(tier.id)
        self.known_roles = roles.known_roles(self._layouts)
        if doubts:
            self.doubt = f"its tiers can be read in more than one way. Settle it with {', and '.join(doubts)}."
        declared = (language_of(tier) for role, tier in used if role == "gloss")
        self._gloss_language = next(filter(None, declared), "") or str(self._state.get("lang", ""))
        self.texts = [self._text()]
        read = {tier for _, tier in used} | {layout.sentence for layout in self._layouts}
        self.unread = [
            f"tier {tier.id}" for tier in file.tiers if tier not in read and tier.has_values and not _is_title(tier.id)
        ]
        self.problems = file.problems
        if lost := sum(source.lost_flags for source in self._sources):
            self.problems.append(LOST_RECORD.format(lost))
        if flat := next((words.tier for layout in self._layouts for words in layout.words if words.of_morphs), None):
            self.unfillable = (
                f"its tier {flat.id} holds morphemes with no tier of words above them, so it is learned from, but not "
                "filled. `igtassist convert --to eaf` makes a copy that can be."
            )

    def _text(self) -> Text:
        sentences = [source.sentence for source in self._sources]
        language = next((sentence.language for sentence in sentences if sentence.language), "")
        for sentence in sentences:
            sentence.language = "" if sentence.language == language else sentence.language
        titles = (a.value for tier in self._file.tiers if _is_title(tier.id) for a in tier.filled)
        descriptors = list(self._file.header.iterchildren("MEDIA_DESCRIPTOR"))
        media = [
            url for element in descriptors if (url := element.get("MEDIA_URL") or element.get("RELATIVE_MEDIA_URL"))
        ]
        self.nearby_media = [url for element in descriptors if (url := element.get("RELATIVE_MEDIA_URL"))]
        return Text(next(titles, ""), sentences, language, self._gloss_language, media=media)

    def fit(self, fills: Mapping[Place, Analysis]) -> dict[Place, Analysis]:
        fills, found = super().fit(fills), dict[Place, Analysis]()
        for number, places in by_sentence(fills).items():
            source = self._sources[number]
            if source.bundle:
                fits = line_edits.fitted(source.bundle, {place.word: fills[place] for place in places})
                found |= {Place(number, index): fit for index, fit in fits.items()}
            else:
                found |= {place: fit for place in places if (fit := _fit(source, place.word, fills[place]))}
        return found

    def fill(self, fills: Mapping[Place, Analysis], asides: Mapping[Place, str]) -> bytes:
        splice, state = Splice(self.data, self._file.root), self._live_state()
        additions = Additions(self._file, splice, state, self._ranks())
        language = self._gloss_language or self.options.gloss_language
        filler = Filler(additions, self._layouts, language)
        for number, places in by_sentence(fills).items():
            source = self._sources[number]
            filler.fill(source, number, {place.word: fills[place] for place in places})
            state.setdefault("roles", {}).update(
                {tier.id: role for role, tier in source.layout.roles() if role in _PINNED}
            )
        additions.finish()
        state["lang"] = language or None
        self._write_state(splice, state)
        return splice.result()

    def _ranks(self) -> dict[Annotation, Rank]:
        ranks: dict[Annotation, Rank] = {}
        for number, source in enumerate(self._sources):
            ranks[source.annotation] = (number,)
            for index, word in enumerate(source.words):
                ranks[word.annotation] = (number, index)
                ranks |= {part: (number, index, place) for place, part in enumerate(word.parts)}
        return ranks

    def _live_state(self) -> dict[str, Any]:
        state = copy.deepcopy({key: value for key, value in self._state.items() if key != "words"})
        # Entries that cannot be matched just now, as in a sentence that has gone out of line, are kept.
        flagged = {source.annotation.id for source in self._sources if source.sentence.problem}
        state["words"] = {key: e for key, e in self._state.get("words", {}).items() if key.partition("/")[0] in flagged}
        for source in self._sources:
            state["words"] |= {source.key(index): entry for index, entry in source.entries.items()}
        return state

    def _write_state(self, splice: Splice, state: dict[str, Any]) -> None:
        header, old = self._file.header, self._file.properties.get(PROPERTY)
        entries: dict[str, Entry] = state["words"]
        if old is None and not len(header) and not header.text:
            state["header"] = splice.ending(header)
        text = record.dumps(state | {"words": {key: entry.to_json() for key, entry in entries.items()}})
        if old is None:
            splice.append(header, [Node("PROPERTY", {"NAME": PROPERTY}, text)])
        elif entries:
            splice.set_text(old, text)
        elif "header" in state and len(header) == 1:
            splice.set_ending(header, state["header"])
        else:
            splice.remove(old)

    def settle(self, verdicts: Mapping[Place, Verdict]) -> bytes:
        if not self._state:
            return self.data
        splice, state = Splice(self.data, self._file.root), self._live_state()
        removals = Removals(self._file, splice, state)
        for number, places in by_sentence(verdicts).items():
            source, own = self._sources[number], {place.word: verdicts[place] for place in places}
            for index, verdict in own.items():
                if verdict is not Verdict.DECLINE:
                    del state["words"][source.key(index)]
                if not source.bundle:
                    _settle_word(
                        removals, source.words[index], source.sentence.words[index], source.entries[index], verdict
                    )
            done = all(own.get(index, Verdict.DECLINE) is not Verdict.DECLINE for index in source.entries)
            if source.bundle:
                _settle_lines(removals, source, own, done)
            elif done and (made := state.get("made", {}).pop(source.annotation.id, None)):
                tier, annotations = source.words[0].words.tier, [word.annotation for word in source.words]
                if made[0] == record.digest(a.value for a in annotations if a.value) and not any(
                    removals.holds_work(a, tier) for a in annotations
                ):
                    removals.clear(tier, annotations, made[1])
        removals.finish()
        self._write_state(splice, state)
        return splice.result()


def _is_title(name: str) -> bool:
    return name.startswith("interlinear-text-title-") and "abbreviation" not in name


def _fit(source: SentenceSource, index: int, analysis: Analysis) -> Analysis | None:
    word = source.sentence.words[index]
    words = source.words[index].words if source.words else word_tier_for(source.layout)
    if not source.words and not source.on(words.tier.parent if words else source.layout.text):
        return None
    if words and words.forms:
        return line_rewriting.fit(word, analysis, Style()) if source.words or words.forms is not words.tier else None
    if words and words.gloss and not words.morphs and (words.gloss.filled or not FLEX_NAME.fullmatch(words.gloss.id)):
        gloss = analysis.gloss or leipzig.glosses(analysis.morphemes)
        return (
            None
            if word.gloss and word.gloss_status is not Status.SUGGESTED
            else replace(analysis, morphemes=[], gloss=gloss)
        )
    own = source.words[index] if source.words else None
    if (
        own
        and own.morphs
        and not word.morphemes
        and any(holds_content(blank, own.morphs.tier) for blank in own.morphs.tier.under(own.annotation))
    ):
        return None  # these blank morphs carry notes or categories, which our morphs might not fit
    return replace(analysis, gloss="") if analysis.morphemes and not (words and words.gloss) else analysis


def _settle_word(removals: Removals, source: WordSource, word: Word, entry: Entry, verdict: Verdict) -> None:
    words, morphs, annotation = source.words, source.morphs, source.annotation
    if verdict is not Verdict.DECLINE and source.review and words.review:
        removals.clear(words.review, [source.review], entry.replaced)
    if verdict is Verdict.ACCEPT or not word.suggested:
        return
    ours = word.segmentation_status is Status.SUGGESTED
    theirs = leipzig.glosses(word.keeping(Status.HUMAN).morphemes) if words.forms else ""
    if theirs:
        for shared in below(annotation, words.tier, words.gloss):
            # One annotation holds their glosses and ours, and they may have changed theirs since.
            if theirs not in entry.replaced.get(shared.id, ""):
                entry = replace(entry, replaced={**entry.replaced, shared.id: f">{escape(theirs)}</ANNOTATION_VALUE>"})
    if words.gloss and (words.forms or (word.gloss and word.gloss_status is Status.SUGGESTED)):
        removals.clear(words.gloss, below(annotation, words.tier, words.gloss), entry.replaced)
    if words.forms and ours:
        removals.clear(words.forms, below(annotation, words.tier, words.forms), entry.replaced)
    if morphs and not words.forms:
        for part, morpheme in zip(source.parts, word.morphemes, strict=True):
            if morphs.gloss and morpheme.status is Status.SUGGESTED:
                removals.clear(morphs.gloss, below(part, morphs.tier, morphs.gloss), entry.replaced)
        if ours:
            removals.clear(morphs.tier, morphs.tier.under(annotation), entry.replaced)


def _settle_lines(removals: Removals, source: SentenceSource, verdicts: dict[int, Verdict], done: bool) -> None:
    assert source.bundle
    layout, undo = source.layout, removals.state.get("lines", {})
    was, replaced = undo.get(source.annotation.id, (None, {}))
    new = line_edits.settled(source.bundle, verdicts, was) or (source.bundle.morphs, source.bundle.glosses)
    # The gloss line may hang from the morpheme line, so it goes first.
    for row, tier, old in ((1, layout.gloss_line, source.bundle.glosses), (0, layout.morph_line, source.bundle.morphs)):
        annotation, line = source.on(tier), new[row]
        if tier and annotation and line != old:
            if was and line == was[row]:
                removals.clear(tier, [annotation], replaced)
            else:
                removals.splice.set_text(annotation.value_element, line or "")
    if done:
        undo.pop(source.annotation.id, None)
        if layout.review and (flag := source.on(layout.review)):
            removals.clear(layout.review, [flag], replaced)
