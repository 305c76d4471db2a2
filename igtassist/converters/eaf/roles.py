"""Finding which tier holds what, from structure and content. Names are only hints."""

from collections.abc import Iterable
from functools import cache

from igtassist.converters import clues
from igtassist.converters.document import ReadOptions
from igtassist.converters.eaf.evidence import Evidence, overlap, partners
from igtassist.converters.eaf.layout import Layout, without_speaker
from igtassist.converters.eaf.survey import Survey
from igtassist.converters.eaf.tiers import Tier, TierFile
from igtassist.converters.eaf.word_roles import word_roles


def known_roles(layouts: Iterable[Layout]) -> dict[str, str]:
    """What glossed tiers have shown of their names and types, for tiers like them that are still empty."""
    found: dict[str, set[str]] = {}
    for layout in layouts:
        roles = layout.roles()
        if any(role == "gloss" and tier.filled for role, tier in roles):
            named = {tier: role for role, tier in roles}
            for tier in (layout.sentence, *layout.sentence.descendants()):
                if tier.has_values:
                    for key in (without_speaker(tier), "type " + tier.type_id):
                        found.setdefault(key, set()).add(named.get(tier, "other"))
    return {key: min(roles) for key, roles in found.items() if len(roles) == 1}


def infer(file: TierFile, options: ReadOptions, pinned: dict[str, str]) -> tuple[list[Layout], list[str]]:
    """Each speaker's layout, and the --tier options that would settle whatever is in doubt."""
    evidence = cache(Evidence)
    first = _Inference(file, options, pinned, dict(options.known_roles), evidence)
    layouts = first.run()
    if all(tier.has_values for tier in file.tiers):
        return layouts, first.doubts
    second = _Inference(file, options, pinned, {**options.known_roles, **known_roles(layouts)}, evidence)
    return second.run(), second.doubts


def contradicts(file: TierFile, options: ReadOptions, pinned: dict[str, str]) -> bool:
    """Whether --tier would read the file otherwise than it was read when our suggestions were written."""
    for tier in file.tiers:
        siblings = tier.parent.children if tier.parent else []
        if clues.overturns(tier.id, (sibling.id for sibling in siblings), options.tiers, pinned):
            return True
    return False


class _Inference(Survey):
    """Settles the tiers of each sentence: its text, its words, its lines, translations and notes."""

    def run(self) -> list[Layout]:
        roots = [
            tier for tier in self.file.tiers if tier.parent is None and tier.annotations and self.told[tier] != "ignore"
        ]
        roots = [tier for tier in roots if self.told[tier] or not tier.id.startswith("interlinear-text-")]
        layouts = {root: layout for root in roots if (layout := self._tree(root))}
        analysed = [layout for layout in layouts.values() if layout.words or layout.in_lines]
        for root, layout in list(layouts.items()):
            if not (layout.words or layout.in_lines or self._is_speech(layout, analysed, list(layouts.values()))):
                del layouts[root]
        loose = [root for root in roots if root not in layouts and not root.children and self._translates(root)]
        for layout in layouts.values():
            if not any(tier.filled for tier in layout.translations):
                own = [t for t in loose if t.participant in ("", layout.speaker) and overlap(layout.sentence, t) > 0.5]
                layout.translations += own
        return list(layouts.values())

    def _translates(self, tier: Tier) -> bool:
        found = self.of(tier)
        return self.hint(tier) == "translation" or (
            self.hint(tier) in ("", "text") and found.is_prose and found.tokens > 1.5
        )

    def _is_speech(self, layout: Layout, analysed: list[Layout], everything: list[Layout]) -> bool:
        """Whether a tree without words is a transcription, and not notes, titles or a translation."""
        text = layout.text
        if text is None or self.told[text] == "text":
            return text is not None
        if self.hint(text) not in ("", "text", "word", "id") or any(
            self.told[t] == "text"
            for t in self.file.tiers
            if t.participant == text.participant and t.filled and overlap(layout.sentence, t) > 0.8
        ):
            return False
        if analysed:
            twin = any(
                other.text
                and other.text.type_id == text.type_id
                and bool(other.text.children) >= bool(text.children)
                and (text.parent or text.children)
                for other in analysed
            )
            vocabulary = set().union(
                *(
                    self.of(other.words[0].tier if other.words else other.text or other.sentence).vocabulary
                    for other in analysed
                )
            )
            return twin or (
                len(text.filled) > 2 and clues.share(word in vocabulary for word in self.of(text).vocabulary) > 0.25
            )
        for other in everything:
            rival = other.text
            if other is not layout and rival and overlap(layout.sentence, other.sentence) > 0.8:
                mine, theirs = (
                    self._textiness(text) + bool(layout.sentence.children),
                    self._textiness(rival) + bool(other.sentence.children),
                )
                if mine == theirs and self.file.tiers.index(text) > self.file.tiers.index(rival):
                    self.doubt("text", [rival, text])
                    return False
                if mine < theirs:
                    return False
        return True

    def _textiness(self, tier: Tier) -> int:
        hint = self.hint(tier)
        return (
            2 * (hint in ("text", "word")) - 2 * (hint not in ("", "text", "word", "id")) - bool(self.of(tier).language)
        )

    def _tree(self, root: Tier) -> Layout | None:
        words = self._word_tier(root)
        sentence = root
        if words:
            sentence = words.parent or words
            while sentence.parent and not sentence.divides:
                sentence = sentence.parent
        else:
            # Paragraphs that are divided into sentences.
            while not self.of(sentence).is_prose and (
                parts := [t for t in sentence.children if t.divides and t.filled]
            ):
                sentence = parts[0]
        level = [
            tier
            for tier in partners(sentence, self.of)
            if tier is not words and not (words and tier in words.descendants())
        ]
        layout = Layout(sentence)
        layout.text = self._text_tier(level, words) if sentence is not words else None
        if layout.text is None and words is None:
            return None
        rest = [tier for tier in level if tier is not layout.text and self.told[tier] != "ignore"]
        if words:
            spares = [
                t for t in (words.parent.children if words.parent else []) if t.ours and t.divides and t is not words
            ]
            layout.words = [word_roles(self, tier) for tier in (words, *spares)]
            rest = [tier for tier in rest if not any(tier is spare or tier in spare.descendants() for spare in spares)]
        else:
            self._lines(layout, rest)
        self._others(
            layout, [tier for tier in rest if tier not in (layout.morph_line, layout.gloss_line, layout.review)]
        )
        return layout

    def _word_tier(self, root: Tier) -> Tier | None:
        tree = [root, *root.descendants()]
        if named := [tier for tier in tree if self.told[tier] == "word"]:
            return named[0]
        if self.of(root).is_wordlike and any(
            t.divides and self.of(t).marked > 0.15 and self.of(t).echo > 0.55 for t in root.children
        ):
            return root
        level, empty = [root], []
        while level:
            dividing = self.open_to("word", (tier for above in level for tier in above.children if tier.divides))
            scores = {tier: self._wordiness(tier) for tier in dividing if self.of(tier).is_wordlike}
            if scores and max(scores.values()) >= 1:
                return max(scores, key=scores.__getitem__)
            empty += [tier for tier in dividing if not tier.filled and self._is_empty_words(tier)]
            level = [tier for above in level for tier in above.children if tier not in empty]
        if len(empty) > 1 and len(hinted := [tier for tier in empty if self.hint(tier) == "word"]) != 1:
            self.doubt("word", empty)
        elif len(empty) > 1:
            return hinted[0]
        return next(iter(empty), None)

    def _is_empty_words(self, tier: Tier) -> bool:
        return self.hint(tier) == "word" or (
            self.hint(tier) in ("", "text") and bool(tier.children) and not any(t.filled for t in tier.descendants())
        )

    def _wordiness(self, tier: Tier) -> float:
        found = self.of(tier)
        assert tier.parent
        top = tier.parent
        while top.parent and not top.divides:
            top = top.parent
        spelled = max((found.spells(other) for other in partners(top, self.of) if other is not tier), default=0.0)
        return (
            1.5 * (spelled > 0.55)
            + spelled
            + bool(tier.children) * (found.fanout > 1.05)
            + (self.hint(tier) == "word")
            - 2 * (self.hint(tier) in ("note", "translation"))
        )

    def _text_tier(self, level: list[Tier], words: Tier | None) -> Tier | None:
        level = self.open_to("text", level)
        if level and self.told[level[0]]:
            return level[0]
        if words and words.filled:
            scores = {
                tier: self.of(words).spells(tier) + 0.15 * (tier is words.parent) + 0.1 * (self.hint(tier) == "text")
                for tier in level
            }
            best = max(scores, key=scores.__getitem__, default=None)
            if best and scores[best] > 0.6:
                return best
            # All of its sentences may have been retyped since.
            return words.parent if words.parent in level and self.of(words.parent).is_prose else None
        prose = [tier for tier in level if self.of(tier).is_prose or (self.hint(tier) == "text" and tier.filled)]
        if words and words.parent in prose:
            return words.parent
        top = [tier for tier in prose if tier.parent not in prose]
        best = max(prose, key=lambda tier: (self._textiness(tier) + 2 * (tier in top), len(tier.filled)), default=None)
        rivals = [
            tier
            for tier in top
            if best
            and tier is not best
            and self._textiness(tier) == self._textiness(best)
            and 2 * len(tier.filled) > len(best.filled)
            and self.of(tier).spells(best) < 0.5
            and clues.labelled(self.of(tier).values) < 0.15
        ]
        if best and rivals:
            self.doubt("text", [best, *rivals])
        return best

    def _lines(self, layout: Layout, tiers: list[Tier]) -> None:
        assert layout.text
        text = layout.text
        layout.review = next((tier for tier in tiers if self.of(tier).is_review), None)

        if len(text.filled) < 3 and clues.share(len(v.split()) for v in self.of(text).values) < 3:
            tiers = [tier for tier in tiers if self.hint(tier) in ("morph", "gloss")]  # too little to tell by content

        def named(role: str, tier: Tier) -> bool:
            return self.told[tier] == role or (
                self.hint(tier) == role and (not tier.filled or self.of(tier).aligned_with(text) > 0.5)
            )

        for tier in self.open_to("morph", tiers):
            found = self.of(tier)
            if named("morph", tier) or (
                found.hyphenated > self.of(text).hyphenated + 0.1
                and found.spells(text) > 0.6
                and found.aligned_with(text) > 0.6
            ):
                layout.morph_line = layout.morph_line or tier
        for tier in self.open_to("gloss", (t for t in tiers if t is not layout.morph_line)):
            found = self.of(tier)
            glossy = clues.labelled(found.values) > 0.15 and clues.categorial(" ".join(found.values).split()) < 0.4
            if named("gloss", tier) or (self.hint(tier) != "category" and glossy and found.aligned_with(text) > 0.6):
                layout.gloss_line = layout.gloss_line or tier

    def _others(self, layout: Layout, tiers: list[Tier]) -> None:
        base = layout.words[0].tier if layout.words and layout.words[0].tier.filled else layout.text
        sentences = len(layout.text.filled if layout.text else layout.sentence.annotations)
        guessed: list[Tier] = []
        for tier in tiers:
            found, hint = self.of(tier), self.hint(tier)
            if hint == "translation" or (hint == "gloss" and found.is_prose):
                layout.translations.append(tier)
            elif hint == "note":
                layout.notes.append(tier)
            elif found.values and not found.is_prose and (hint == "id" or clues.is_numbering(found.values)):
                layout.reference = layout.reference or tier
            elif not hint and found.is_prose and base and self.of(base).spells(tier) < 0.7:
                (guessed if 4 * len(tier.filled) > sentences else layout.notes).append(tier)
        # An unnamed tier beside a named translation is taken for one only if it is in a big language.
        layout.translations += sorted(
            (tier for tier in guessed if self.of(tier).language or not layout.translations),
            key=lambda tier: not self.of(tier).language,
        )
