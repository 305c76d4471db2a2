"""Sorting one language's files by the language of their glosses, whether they declare it or not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from igtassist.converters.document import Document, Fillable
from igtassist.errors import IgtError
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import words_of
from igtassist.igt.spelling import fold
from igtassist.messages import remedies
from igtassist.project.corpus import Source

# Two files that share this many stems, and gloss fewer than a fifth of them alike, gloss in different languages.
_SHARED_STEMS, _ALIKE = 4, 0.2
_NEARLY_ALL = 0.95


def _stems(document: Document) -> dict[str, set[str]]:
    """Each stem's glosses. Grammatical labels and names are the same in any language."""
    found: dict[str, set[str]] = {}
    for word in words_of(document.texts):
        if word.glossed:
            for form, gloss in [(m.form, m.gloss) for m in word.morphemes] or [(word.form, word.gloss)]:
                meanings = {
                    run
                    for run, is_label in leipzig.label_runs(gloss)
                    if not is_label and run.isalpha() and not run.istitle()
                }
                if meanings:
                    found.setdefault(fold(form), set()).update(meanings)
    return found


@dataclass(eq=False)
class GlossGroup:
    tag: str = ""
    sources: list[Source] = field(default_factory=list)

    @cached_property
    def _stems(self) -> dict[str, set[str]]:
        return _stems(self.sources[0].document) if self.sources else {}

    def admits(self, document: Document) -> bool:
        mine, theirs = language_tags.primary(self.tag), language_tags.primary(document.gloss_language)
        if mine and theirs:
            return mine == theirs
        own = _stems(document) if self.sources else {}
        shared = own.keys() & self._stems.keys() if own else set()
        return len(shared) < _SHARED_STEMS or sum(bool(own[s] & self._stems[s]) for s in shared) >= _ALIKE * len(shared)


def _most_used(sources: Sequence[Source]) -> str:
    """Of languages that are used about equally, the one that the files themselves have as their main one."""
    counts = sum((source.document.gloss_counts for source in sources), Counter[str]())
    tags = [*(source.document.gloss_language for source in sources), *(tag for tag, _ in counts.most_common())]
    return next((tag for tag in tags if counts and counts[tag] >= _NEARLY_ALL * max(counts.values())), "")


def _has_glosses_in(document: Document, tag: str) -> bool:
    return any(
        count and language_tags.primary(its) == language_tags.primary(tag)
        for its, count in document.gloss_counts.items()
    )


def check_wanted(documents: Sequence[Document], wanted: str) -> None:
    """Glosses in another language must never be written under the name of the one that was asked for."""
    tags = {tag for document in documents for tag, count in document.gloss_counts.items() if count}
    if wanted and tags and not any(language_tags.agree(tag, wanted) for tag in tags):
        raise IgtError(
            f"Nothing to learn from: no word is glossed in {wanted!r}. The glosses are in: {', '.join(sorted(tags))}.",
            remedies.CHOOSE_GLOSS_LANGUAGE,
        )


def sort_by_glosses(sources: Sequence[Source], wanted: str, fallback: str = "") -> list[GlossGroup]:
    """The first group glosses in the language that is `wanted`, or else in the most used one. Its files are read so."""
    groups = [GlossGroup(next(filter(language_tags.primary, (wanted, _most_used(sources), fallback)), ""))]
    tag = groups[0].tag
    for source in sorted(sources, key=lambda source: -source.document.gloss_counts.total()):
        document = source.document
        is_glossed = bool(document.gloss_counts.total() or (isinstance(document, Fillable) and document.entries))
        # In a file of lines, a second gloss language would need a line that its other records lack.
        takes_more = bool(wanted) and document.takes_more_languages
        if not language_tags.agree(document.gloss_language, tag) and (
            takes_more or not is_glossed or _has_glosses_in(document, tag)
        ):
            source.reread(replace(document.options, gloss_language=tag))
        elif not document.options.gloss_language and language_tags.agree(document.gloss_language, tag):
            document.options = replace(document.options, gloss_language=tag)  # for any tier that it creates
        own = max(document.gloss_counts, key=document.gloss_counts.__getitem__, default="")
        is_foreign = (
            is_glossed and not takes_more and not _has_glosses_in(document, tag) and not language_tags.agree(own, tag)
        )
        if is_foreign and not language_tags.agree(source.document.gloss_language, own):
            source.reread(replace(document.options, gloss_language=own))
        group = next((group for group in groups if group.admits(source.document)), None)
        if group is None:
            groups.append(group := GlossGroup(source.document.gloss_language))
            source.document.options = replace(source.document.options, gloss_language=group.tag)
        group.sources.append(source)
    return groups
