"""Which annotations a suggestion becomes, in each layout."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from igtassist import limits
from igtassist.converters.eaf.additions import Additions, NewTier, Rank, Ref
from igtassist.converters.eaf.layout import Layout, Morphs, Words
from igtassist.converters.eaf.reader import SentenceSource, WordSource
from igtassist.converters.eaf.tiers import Tier
from igtassist.converters.lines.rewriting import rewritten
from igtassist.converters.patching import record
from igtassist.converters.patching.record import SEGMENTATION, SUGGESTED, UNSURE, WORD_GLOSS, Entry
from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Morpheme, Word

AnyTier = Tier | NewTier


def word_tier_for(layout: Layout) -> Words | None:
    """Where new words go. A time-aligned tier is no place for them: their times are not known."""
    return next((words for words in layout.words if not words.tier.timed), None)


class Filler:
    def __init__(self, additions: Additions, layouts: list[Layout], gloss_language: str) -> None:
        self.additions, self.layouts, self.language = additions, layouts, gloss_language
        self._like = {role: tier for layout in reversed(layouts) for role, tier in reversed(layout.roles())}

    def fill(self, source: SentenceSource, number: int, fills: Mapping[int, Analysis]) -> None:
        merged = {index: record.merge(source.sentence.words[index], analysis) for index, analysis in fills.items()}
        if source.bundle:
            self._lines(source, number, merged)
            return
        layout, state = source.layout, self.additions.state
        if source.words:
            words: Words | None = source.words[0].words
            tier: AnyTier = source.words[0].words.tier
            refs = [Ref(word.annotation.id, word.annotation) for word in source.words]
        else:
            words = word_tier_for(layout)
            above = layout.words[0].tier.parent if layout.words else layout.text
            parent = source.on(above)
            assert above and parent
            tier = words.tier if words else self._tier("word", above, layout, spare=bool(layout.words))
            forms, replaced = [word.form for word in source.sentence.words], dict[str, str]()
            refs = self.additions.put(tier, Ref(parent.id, parent), forms, (number,), replaced)
            state.setdefault("made", {})[source.annotation.id] = [record.digest(forms), replaced]
        for index, (word, entry) in merged.items():
            own = source.words[index] if source.words else None
            self._word(layout, words, tier, refs[index], own, word, entry, (number, index))
            review = (words and words.review) or self._tier("review", tier, layout)
            self.additions.put(review, refs[index], [entry.flag], (number, index), entry.replaced)
            state["words"][refs[index].id] = entry

    def _tier(self, role: str, parent: AnyTier, layout: Layout, *, spare: bool = False) -> NewTier:
        return self.additions.tier(role, parent, layout, self._like.get(role), self.language, spare=spare)

    def _put_below(
        self,
        tier: AnyTier,
        top: AnyTier,
        ref: Ref,
        value: str,
        rank: Rank,
        replaced: dict[str, str],
        known: dict[AnyTier, Ref],
    ) -> Ref:
        """Write one value on a tier that hangs from `top`, perhaps by way of another tier."""
        if isinstance(tier, Tier) and tier.parent and tier.parent is not top:
            between = self._find(tier.parent, top, ref)
            ref = known.get(tier.parent) or between or self._put_below(tier.parent, top, ref, "", rank, replaced, known)
        known[tier] = self.additions.put(tier, ref, [value], rank, replaced)[0]
        return known[tier]

    def _find(self, tier: Tier, top: AnyTier, ref: Ref) -> Ref | None:
        parent = ref if tier.parent is top or tier.parent is None else self._find(tier.parent, top, ref)
        return next((Ref(a.id, a) for a in tier.under(parent.existing if parent else None)), None)

    def _word(
        self,
        layout: Layout,
        words: Words | None,
        tier: AnyTier,
        ref: Ref,
        own: WordSource | None,
        word: Word,
        entry: Entry,
        rank: Rank,
    ) -> None:
        known: dict[AnyTier, Ref] = {}
        if words and words.forms:
            if SEGMENTATION in entry.slots:
                self._put_below(
                    words.forms, tier, ref, leipzig.segmentation(word.morphemes), rank, entry.replaced, known
                )
            gloss_tier = words.gloss or self._tier("word-gloss", tier, layout)
            self._put_below(gloss_tier, tier, ref, leipzig.gloss_of(word), rank, entry.replaced, known)
            return
        if WORD_GLOSS in entry.slots:
            gloss_tier = (words and words.gloss) or self._tier("word-gloss", tier, layout)
            self._put_below(gloss_tier, tier, ref, word.gloss, rank, entry.replaced, known)
        if entry.slots == [WORD_GLOSS]:
            return
        morphs: Morphs | None = own.morphs if own else None
        if SEGMENTATION in entry.slots:
            # One morph can take over one time-aligned blank. Several would need times that nobody has measured.
            if not (morphs and own and len(word.morphemes) == len(morphs.tier.under(own.annotation)) == 1):
                morphs = next((m for m in (words.morphs if words else ()) if not m.tier.timed), None)
            morph_tier: AnyTier = (
                morphs.tier if morphs else self._tier("morph", tier, layout, spare=bool(words and words.morphs))
            )
            parts = self.additions.put(
                morph_tier,
                ref,
                [m.marked or leipzig.ZERO for m in word.morphemes],
                (*rank, limits.WORD_MORPHEMES),
                entry.replaced,
            )
        else:
            assert own and morphs
            morph_tier, parts = morphs.tier, [Ref(part.id, part) for part in own.parts]
        gloss_tier = (morphs and morphs.gloss) or self._tier("gloss", morph_tier, layout)
        for index, (part, morpheme) in enumerate(zip(parts, word.morphemes, strict=True)):
            if SEGMENTATION in entry.slots or str(index) in entry.slots:
                self._put_below(gloss_tier, morph_tier, part, self._gloss(morpheme), (*rank, index), entry.replaced, {})

    @cached_property
    def _marked_glosses(self) -> Counter[tuple[str, str]]:
        """For each pair of boundary marks: glosses here that repeat them, less those that do not."""
        votes: Counter[tuple[str, str]] = Counter()
        for morphs in (morphs for layout in self.layouts for words in layout.words for morphs in words.morphs):
            if morphs.gloss:
                for parent, glosses in morphs.gloss.by_parent.items():
                    if leipzig.value(glosses[0].value):
                        marked = any(leipzig.unmark(glosses[0].value)[::2])
                        votes[leipzig.unmark(parent.value)[::2]] += 1 if marked else -1
        return votes

    def _gloss(self, morpheme: Morpheme) -> str:
        votes = self._marked_glosses[morpheme.lead, morpheme.trail]
        if votes > 0:
            return morpheme.lead + morpheme.gloss + morpheme.trail
        return morpheme.gloss if votes else morpheme.typed_gloss or morpheme.gloss

    def _lines(self, source: SentenceSource, number: int, merged: Mapping[int, tuple[Word, Entry]]) -> None:
        layout, bundle, state = source.layout, source.bundle, self.additions.state
        assert bundle
        top, ref = layout.sentence, Ref(source.annotation.id, source.annotation)
        tiers = (layout.morph_line, layout.gloss_line)
        old = [
            line if source.on(tier) else None for tier, line in zip(tiers, (bundle.morphs, bundle.glosses), strict=True)
        ]
        _, replaced = state.setdefault("lines", {}).setdefault(source.annotation.id, [old, {}])
        first_time = not source.entries
        undo, known = replaced if first_time else {}, dict[AnyTier, Ref]()
        new = rewritten(bundle, {index: word for index, (word, _) in merged.items()})
        for role, tier, before, line in zip(("morph-line", "gloss-line"), tiers, old, new, strict=True):
            if line != (before or ""):
                self._put_below(tier or self._tier(role, top, layout), top, ref, line, (number,), undo, known)
        entries = source.entries | {index: entry for index, (_, entry) in merged.items()}
        flag = UNSURE if any(entry.flag == UNSURE for entry in entries.values()) else SUGGESTED
        self._put_below(layout.review or self._tier("review", top, layout), top, ref, flag, (number,), undo, known)
        state["words"] |= {source.key(index): entry for index, entry in entries.items()}
