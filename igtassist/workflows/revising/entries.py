"""The morphemes that people have confirmed, as the entries of a dictionary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from igtassist.converters.flex.items import MORPH_TYPES, type_by_marks
from igtassist.converters.lexicons.entries import ExampleSentence, Headword, Sense, entry_morpheme
from igtassist.converters.lexicons.wording import is_filled_in
from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme, Status
from igtassist.igt.spelling import fold, nfc, plain
from igtassist.project import marks
from igtassist.project.index import IndexedSentence
from igtassist.workflows.revising.allomorphs import allomorph_groups
from igtassist.workflows.revising.texts import Indexed, Texts

_SILENT = ("ø", leipzig.ZERO)
_EXAMPLE_WORDS = 6  # the length of a good example


@dataclass
class Attested:
    """One form with one gloss, and each use of it."""

    uses: list[tuple[Morpheme, IndexedSentence]] = field(default_factory=list)

    @cached_property
    def morpheme(self) -> Morpheme:
        """As it is most often written, and without a capital if it ever is."""
        spellings = Counter(morpheme.marked for morpheme, _ in self.uses)
        usual = max(spellings, key=lambda form: (not leipzig.unmark(form)[1][:1].isupper(), spellings[form]))
        return next(morpheme for morpheme, _ in self.uses if morpheme.marked == usual)


def attested_in(texts: Texts, language: Indexed) -> list[Attested]:
    chosen = {source.path: texts.project.selection.numbers(source.document) for source in texts.sources}
    found: dict[tuple[str, ...], Attested] = defaultdict(Attested)
    for entry, _, word in language.index.words():
        is_theirs = word.segmentation_status is Status.HUMAN and not entry.sentence.problem
        if not is_theirs or entry.address.number not in chosen[entry.address.path]:
            continue
        for m in word.morphemes:
            if m.status is Status.HUMAN and _is_entry(m) and not marks.is_marked(m, texts.project.marks):
                found[fold(m.form), nfc(m.gloss)].uses.append((m, entry))
    return list(found.values())


def _is_entry(morpheme: Morpheme) -> bool:
    """A placeholder, a zero morph and a number in figures are not."""
    form = fold(morpheme.form)
    is_number = any(map(str.isdecimal, form)) and not any(map(str.isalpha, form))
    return is_filled_in(morpheme.gloss) and is_filled_in(form) and form not in _SILENT and not is_number


def headwords_of(attested: Iterable[Attested], gloss_language: str) -> list[Headword]:
    """In alphabetical order. A morpheme that names its entry goes under that."""
    entries: dict[tuple[str, str], Headword] = {}
    senses: dict[tuple[str, str], dict[str, list[Attested]]] = defaultdict(dict)  # of each entry, by gloss
    for citation, homograph, shapes in _senses(attested):
        usual = shapes[0].morpheme
        form = citation or usual.marked
        morph_type = usual.type if usual.type in MORPH_TYPES else type_by_marks(leipzig.morpheme(form))
        # An enclitic is one entry, whether or not the texts give it its mark.
        key = fold(entry_morpheme(form, morph_type, "").marked), homograph
        entries.setdefault(key, Headword(form, morph_type, homograph))
        senses[key].setdefault(nfc(usual.gloss), []).extend(shapes)
    for key, entry in entries.items():
        own = [_sense(shapes, gloss_language) for shapes in senses[key].values()]
        entry.senses = sorted(own, key=lambda sense: -sense.uses)
        forms = {fold(s.morpheme.form): s.morpheme.marked for shapes in senses[key].values() for s in shapes}
        forms.pop(fold(leipzig.unmark(entry.form)[1]), None)
        entry.allomorphs = [(form, "") for form in forms.values()]
    return sorted(entries.values(), key=lambda entry: (plain(entry.form), entry.form, entry.homograph))


def _senses(attested: Iterable[Attested]) -> Iterator[tuple[str, str, list[Attested]]]:
    """Each sense's citation form and homograph number, if the texts give those, and its allomorphs."""
    groups: dict[tuple[str, str, str, bool, bool], dict[str, Attested]] = defaultdict(dict)
    for own in attested:
        m = own.morpheme
        citation = m.citation.lstrip("*")
        homograph = m.homograph if citation else ""
        groups[nfc(m.gloss), citation, homograph, bool(m.lead), bool(m.trail)][m.marked] = own
    for (_, citation, homograph, *sides), shapes in groups.items():
        counts = {form: len(own.uses) for form, own in shapes.items()}
        for forms in [list(counts)] if citation else allomorph_groups(counts, are_stems=not any(sides)):
            yield citation, homograph, [shapes[form] for form in forms]


def _sense(shapes: Sequence[Attested], gloss_language: str) -> Sense:
    uses = [use for shape in shapes for use in shape.uses]
    lines: Mapping[str, Counter[str]] = defaultdict(Counter)
    for morpheme, _ in uses:
        for line, value in morpheme.details.items():
            if line not in morpheme.detail_status:
                lines[line][leipzig.bare(value)] += 1
    usual = {line: values.most_common(1)[0][0] for line, values in lines.items()}
    further = {line.partition(":")[2]: [value] for line, value in usual.items() if ":" in line and is_filled_in(value)}
    glosses = {gloss_language: [uses[0][0].gloss]}
    glosses |= {tag: own for tag, own in further.items() if tag != gloss_language}
    entry = max((entry for _, entry in uses), key=_worth_as_example)
    translations = entry.sentence.translations
    tag = gloss_language if gloss_language in translations else next(iter(translations), "")
    example = ExampleSentence(" ".join(entry.sentence.text.split()), translations.get(tag, ""), tag, entry.where)
    return Sense(glosses, category=usual.get("category", ""), uses=len(uses), example=example)


def _worth_as_example(entry: IndexedSentence) -> tuple[bool, int]:
    return bool(entry.sentence.translations), -abs(len(entry.sentence.words) - _EXAMPLE_WORDS)
