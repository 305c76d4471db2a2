"""Glosses for new stems on a project's further gloss lines, each from the translation into that line's language."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from igtassist.igt.model import Analysis, Morpheme, Sentence
from igtassist.igt.spelling import fold, nfc
from igtassist.models.conventions import Conventions
from igtassist.models.engine import engine_class
from igtassist.models.examples import Example, LexiconEntry, Parse, ParsePart, translation_in
from igtassist.models.settings import Settings, silent

_MOST_SENTENCES = 1500  # the latest; they need only show how glosses go with translations
_ALTERNATIVES = 3
_FROM_TRANSLATIONS = ("translation", "elsewhere")  # the sources of predictions


class AnalysedSentence(NamedTuple):
    """A sentence, and what the main engine has made of it."""

    sentence: Sentence
    example: Example
    analyses: list[list[Analysis]]  # for each word, the best first


class FurtherLines:
    """Known morphemes have their glosses in the further languages already. New stems get theirs here."""

    def __init__(self, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], conventions: Conventions) -> None:
        self._conventions = conventions
        self._glosser_for = cache(lambda tag: _FurtherGlosser(tag, examples, lexicon, conventions))

    def complete(self, sentences: Sequence[AnalysedSentence]) -> None:
        for tag in self._conventions.further_languages():
            if wanted := list(filter(self._has_new_stem, sentences)):
                self._glosser_for(tag).complete(wanted)

    def _has_new_stem(self, sentence: AnalysedSentence) -> bool:
        best = (ranked[0] for ranked in sentence.analyses if ranked)
        return any(_is_new(morpheme, self._conventions) for analysis in best for morpheme in analysis.morphemes)


class _FurtherGlosser:
    """The default engine, unadapted, over a corpus's glosses and translations in one further language."""

    def __init__(
        self, tag: str, examples: Sequence[Example], lexicon: Sequence[LexiconEntry], conventions: Conventions
    ) -> None:
        self._tag = tag
        self._conventions = conventions
        self._main_glosses: dict[str, str] = {}  # by the gloss in this language
        self._further_glosses: dict[str, str] = {}  # and the other way round
        translated = [
            Example(
                tuple(token._replace(parse=self._translated(token.parse), given=None) for token in example.tokens),
                dict(example.other_translations).get(tag, ()),
            )
            for example in examples[-_MOST_SENTENCES:]
        ]
        entries = [entry._replace(gloss=self._gloss_for(entry.form, entry.gloss)) for entry in lexicon]
        self._engine = engine_class("default")(Settings(adaptation=False, device="cpu"), segmented=True)
        self._engine.train(translated, entries, silent)

    def _gloss_for(self, form: str, gloss: str) -> str:
        """A morpheme that has no gloss in this language, as a label often has not, keeps its main one."""
        known = self._conventions.known(form, gloss)
        if not known or self._tag not in known.other_glosses:
            return gloss
        further = nfc(known.other_glosses[self._tag])
        self._main_glosses[further] = gloss
        self._further_glosses[gloss] = further
        return further

    def _translated(self, parse: Parse | None) -> Parse | None:
        return parse and tuple(part._replace(gloss=self._gloss_for(part.form, part.gloss)) for part in parse)

    def complete(self, sentences: Sequence[AnalysedSentence]) -> None:
        """Give the new stems in the analyses of some sentences their glosses in this language."""
        questions = [self._question(*sentence) for sentence in sentences]
        rankings = self._engine.predict(questions, silent, _ALTERNATIVES)
        for (_, example, by_word), question, ranking in zip(sentences, questions, rankings, strict=True):
            # The main engine takes whichever translation there is, and may have put this language on the main line.
            has_no_other = bool(question.translation) and example.translation == question.translation
            for token, predictions in zip(question.tokens, ranking, strict=True):
                if token.given and predictions:
                    # A gloss that rests only on the stem's spelling would not agree with the one on the main line.
                    best = next((one.parse for one in predictions if one.source in _FROM_TRANSLATIONS), token.given)
                    pairs = zip(token.given, best, strict=True)
                    glosses = {asked.form: part.gloss for asked, part in pairs if not asked.gloss}
                    glosses = {form: g for form, g in glosses.items() if not self._conventions.labels.is_label(g)}
                    for analysis in by_word[token.position]:
                        self._fill(analysis, glosses, has_no_other=has_no_other)

    def _question(self, sentence: Sentence, example: Example, by_word: list[list[Analysis]]) -> Example:
        """Each word as its best analysis cuts it, with all glosses given but those of its new stems."""
        tokens = []
        for token in example.tokens:
            if token.parse or not by_word[token.position]:
                tokens.append(token._replace(parse=self._translated(token.parse), given=None, categories=()))
                continue
            parts = tuple(map(self._part_of, by_word[token.position][0].morphemes))
            is_complete = all(part.gloss for part in parts)
            tokens.append(token._replace(parse=parts if is_complete else None, given=parts, categories=()))
        return Example(tuple(tokens), translation_in(sentence, self._tag))

    def _part_of(self, morpheme: Morpheme) -> ParsePart:
        gloss = "" if _is_new(morpheme, self._conventions) else self._gloss_for(morpheme.form, morpheme.gloss)
        return ParsePart(fold(morpheme.form), gloss, morpheme.lead)

    def _fill(self, analysis: Analysis, glosses: dict[str, str], *, has_no_other: bool) -> None:
        for morpheme in analysis.morphemes:
            if not _is_new(morpheme, self._conventions):
                continue
            gloss = glosses.get(fold(morpheme.form), "")
            if has_no_other and (not morpheme.gloss or analysis.source in _FROM_TRANSLATIONS):
                morpheme.gloss = self._main_glosses.get(gloss, "")
            elif morpheme.gloss.lower() == morpheme.form.lower() and morpheme.gloss.istitle():
                gloss = morpheme.gloss  # a name
            if gloss := self._further_glosses.get(morpheme.gloss, gloss):
                morpheme.other_glosses = morpheme.other_glosses | {self._tag: gloss}


def _is_new(morpheme: Morpheme, conventions: Conventions) -> bool:
    return conventions.known(morpheme.form, morpheme.gloss) is None
