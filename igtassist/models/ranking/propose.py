"""The analyses of a word that need no sentence, and what the counts say about each."""

from dataclasses import dataclass
from math import log, log1p
from typing import NamedTuple

from igtassist.igt.model import CLITIC
from igtassist.igt.spelling import plain
from igtassist.models.examples import Parse, Part, Token, fits, forms_of, gloss_line
from igtassist.models.ranking.glossary import SLOT, pattern_of
from igtassist.models.ranking.knowledge import Knowledge, inner_labels
from igtassist.models.ranking.lattice import Lattice, Letters, Path
from igtassist.models.ranking.morphology import EDGE, PREFIX, ROOT, SUFFIX, Morphology, Unit, atom

ATTESTED, LOOSE, BUILT, SIMILAR, NEW = KINDS = range(5)
_FAMILIAR = 6  # a word seen this often has shown its analyses
_FRAMES = 6


@dataclass(slots=True)
class Shape:
    """An analysis. In a NEW one, a frame, the root's gloss is still a SLOT."""

    kind: int
    parse: Parse
    root: int
    bounds: list[int]  # of the morphemes, in the word's letters
    score: float
    listed: bool
    line: str
    inner: tuple[str, str]
    signature: str  # the gloss line without its lexeme
    prior: float
    features: list[float]
    cues: list[int]

    def root_span(self, letters: str) -> str:
        return letters[self.bounds[self.root] : self.bounds[self.root + 1]]


class Proposal(NamedTuple):
    letters: str  # what `bounds` refer to
    shapes: list[Shape]
    frames: list[Shape]
    seen: int

    @property
    def likeliest(self) -> Shape:
        return max(self.shapes + self.frames[:1], key=lambda shape: shape.prior)


def cue(kind: int, one: int, other: int) -> int:
    """Two atoms as one sparse feature."""
    return (one * 1000003 + other) * 64 + kind


class Proposer:
    """Valid until the knowledge changes. It works once for each word type."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._lattices = (Lattice(knowledge.spelled), Lattice(knowledge.given))
        self._proposals: dict[object, Proposal] = {}

    def propose(self, token: Token) -> Proposal:
        key = (token.key, token.given, token.categories)
        found = self._proposals.get(key)
        if found is None:
            found = self._proposals[key] = _Word(self.knowledge, self._lattices[bool(token.given)], token).propose()
        return found


class _Word:
    def __init__(self, knowledge: Knowledge, lattice: Lattice, token: Token) -> None:
        self.knowledge, self.lattice, self.token = knowledge, lattice, token
        self.morphology: Morphology = lattice.morphology
        self.word: Letters = token.given or token.letters
        self.letters = "".join(forms_of(token.given)) if token.given else token.letters
        loose = (
            knowledge.by_forms.row(forms_of(token.given)) if token.given else knowledge.by_plain.row(plain(token.key))
        )
        rows = [knowledge.by_word.row(token.key), loose]
        self.attested = [{t: n for t, n in row.items() if not token.given or fits(t[1], token.given)} for row in rows]
        self.lines: list[dict[str, int]] = [{}, {}]
        for lines, row in zip(self.lines, self.attested, strict=True):
            for (_, parse), count in row.items():
                lines[gloss_line(parse)] = lines.get(gloss_line(parse), 0) + count
        self.totals = [sum(row.values()) for row in self.attested]

    def propose(self) -> Proposal:
        seen = self.totals[0]
        found: dict[str, tuple[int, Parse, Path, float]] = {}
        for kind, row in zip((ATTESTED, LOOSE), self.attested, strict=True):
            for word_type in sorted(row, key=row.__getitem__, reverse=True)[:12]:
                parse = self._like_given(word_type[1])
                if gloss_line(parse) not in found:
                    alignment = self.knowledge.aligner.alignments[word_type]
                    path = self._path(self.morphology.units(word_type[1], alignment), alignment.root)
                    found[gloss_line(parse)] = (kind, parse, path, 1.0)
        known: list[Path] = []
        new: list[Path] = []
        floor = 0.0
        if seen < _FAMILIAR:
            known, new = self.lattice.paths(self.word, (12, 8, 6, 4)[min(seen, 3)], (_FRAMES, 2, 0)[min(seen, 2)])
            floor = max((path.score for path in known + new), default=0.0) - (8 if seen else 12)
            known, new = ([path for path in paths if path.score > floor] for paths in (known, new))
        built = [(BUILT, path, 1.0) for path in known] + (self._similar(new, floor) if not seen else [])
        for kind, path, likeness in built:
            parse = self._parse(path, kind)
            found.setdefault(gloss_line(parse), (kind, parse, path, likeness))
        if not seen and not self.token.given and all(path.prefixes or path.suffixes for path in new):
            new += self.lattice.around(
                self.word, 0, len(self.word), None, self.morphology.new_root_score(self.letters)
            )[:1]
        items = [*found.values(), *((NEW, self._parse(path, NEW), path, 0.0) for path in new)]
        best = [max((item[2].score for item in items if item[0] == kind), default=-99.0) for kind in KINDS]
        shapes = [self._shape(*item, best) for item in items]
        return Proposal(self.letters, shapes[: len(found)], shapes[len(found) :], seen)

    def _span(self, path: Path) -> str:
        span = self.word[path.start : path.end]
        return span if isinstance(span, str) else span[0].form

    def _similar(self, frames: list[Path], floor: float) -> list[tuple[int, Path, float]]:
        """Known roots in a spelling that they have not had."""
        morphology, roots = self.morphology, []
        for frame in {(frame.start, frame.end): frame for frame in reversed(frames)}.values():
            affixes = frame.score - morphology.new_root_score(span := self._span(frame))
            for root, likeness in morphology.similar_roots(span):
                score = morphology.root_score(root) - 3 - 14 * (1 - likeness)
                roots.append((affixes + score, score, likeness, root, frame))
        roots.sort(key=lambda item: item[0], reverse=True)
        paths = [
            (SIMILAR, path, likeness)
            for promise, score, likeness, root, frame in roots[:6]
            if promise > floor
            for path in self.lattice.around(self.word, frame.start, frame.end, root, score)[:2]
        ]
        return sorted(paths, key=lambda item: item[1].score, reverse=True)[:8]

    def _path(self, units: tuple[Unit, ...], root: int) -> Path:
        prefixes, suffixes = units[:root][::-1], units[root + 1 :]
        score = self.morphology.root_score(units[root]) + sum(self._links(prefixes, units[root], suffixes))
        return Path(score, prefixes, units[root], suffixes, -1, -1)

    def _links(self, prefixes: tuple[Unit, ...], root: Unit | None, suffixes: tuple[Unit, ...]) -> list[float]:
        link = self.morphology.link
        return [
            link(side, inner, outer)
            for side, chain in ((PREFIX, prefixes), (SUFFIX, suffixes))
            for inner, outer in zip((root, *chain), (*chain, None), strict=True)
        ]

    def _like_given(self, parse: Parse) -> Parse:
        if not self.token.given:
            return parse
        return tuple(Part(f.form, part.gloss, f.lead, f.trail) for f, part in zip(self.token.given, parse, strict=True))

    def _parse(self, path: Path, kind: int) -> Parse:
        if path.root and kind != SIMILAR:
            form = path.root.form
        elif not self.knowledge.segmented:
            form = ""
        elif path.root and path.root.form != path.root.span:
            form = path.root.form  # this project writes underlying forms for this root
        else:
            form = self.morphology.underlying(self._span(path), path.suffixes[0].label if path.suffixes else EDGE)
        parts, lead = [], CLITIC * self.token.key.startswith(CLITIC)
        for unit in reversed(path.prefixes):
            parts.append(Part(unit.form, unit.gloss, lead))
            lead = unit.mark
        parts.append(Part(form, path.root.gloss if path.root else SLOT, lead))
        parts += [Part(unit.form, unit.gloss, unit.mark) for unit in path.suffixes]
        if self.token.key.endswith(CLITIC):
            parts[-1] = parts[-1]._replace(trail=CLITIC)
        return self._like_given(tuple(parts))

    def _bounds(self, path: Path) -> list[int]:
        if self.token.given:
            sizes = [len(part.form) for part in self.token.given]
        else:
            before, after = ([len(u.span) for u in reversed(path.prefixes)], [len(u.span) for u in path.suffixes])
            sizes = [*before, max(len(self.letters) - sum(before) - sum(after), 0), *after]
        bounds = [0]
        for size in sizes:
            bounds.append(min(bounds[-1] + size, len(self.letters)))
        return bounds

    def _shape(self, kind: int, parse: Parse, path: Path, likeness: float, best: list[float]) -> Shape:
        root, line, bounds = len(path.prefixes), gloss_line(parse), self._bounds(path)
        exact, loose = (lines.get(line, 0) for lines in self.lines)
        behind = max(path.score - max(best), -25.0)
        prior = 0.4 * behind + (4 + log(exact) if exact else 2.5 + log(loose) if loose else 0.0)
        features = [
            *(float(kind == k) for k in KINDS),
            float(bool(self.token.given)),
            log1p(exact),
            exact / (self.totals[0] + 0.5),
            log1p(self.totals[0]),
            log1p(loose),
            loose / (self.totals[1] + 0.5),
            log1p(self.totals[1]),
            log1p(self.knowledge.lines.get(line, 0)),
            behind,
            max(behind, -4.0),
            max(path.score - best[kind], -12.0),
            max(min(best[BUILT] - best[NEW], 15.0), -15.0),
            path.score / (len(self.letters) + 2),
            likeness,
            *self._root_features(path, self.letters[bounds[root] : bounds[root + 1]]),
            *self._affix_features(path),
            *self._sense_features(parse, root, bounds),
        ]
        signature = gloss_line(
            (*parse[:root], parse[root]._replace(gloss=pattern_of(parse[root].gloss)), *parse[root + 1 :])
        )
        listed = bool(path.root and path.root.listed and not path.root.count)
        cues = self._cues(parse, root, bounds)
        inner = inner_labels(parse, root)
        return Shape(kind, parse, root, bounds, path.score, listed, line, inner, signature, prior, features, cues)

    def _root_features(self, path: Path, span: str) -> list[float]:
        morphology, root = self.morphology, path.root
        homographs = sum(n for unit, n in morphology.by_span.row(plain(span)).items() if unit.role == ROOT)
        spelling = morphology.new_root_score(span) / (len(span) + 1)
        features = [
            min(len(span), 10),
            float(len(span) <= 2),
            len(span) / (len(self.letters) + 0.1),
            log1p(homographs),
            spelling,
        ]
        if root is None:
            return [*features, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        return [
            *features,
            log1p(root.count),
            log1p(morphology.by_gloss.total(root.gloss)),
            log1p(len(morphology.by_gloss.row(root.gloss))),
            float(bool(root.listed)),
            float(not root.count and not root.listed),
            float(root.span != span),
            float(root.gloss.lower() == root.span),
        ]

    def _affix_features(self, path: Path) -> list[float]:
        morphology = self.morphology
        links = self._links(path.prefixes, path.root, path.suffixes)
        sides = (path.prefixes, path.suffixes)
        labels = tuple(tuple(unit.label for unit in side) for side in sides)
        affixes = [*reversed(path.prefixes), *path.suffixes]
        features = [
            len(affixes),
            float(not affixes),
            sum(not unit.span for unit in affixes),
            sum(not unit.count for unit in affixes),
            log1p(min((unit.count for unit in affixes), default=50)),
            max(sum(links), -30.0),
            max(min(links), -12.0),
            log1p(morphology.frames.count(None, labels)),
            sum(not morphology.companions.count(a.label, b.label) for i, b in enumerate(affixes) for a in affixes[:i]),
        ]
        for side, chain in enumerate(sides):
            first = chain[0] if chain else None
            string = (side, "".join(unit.span for unit in chain))
            count = morphology.affix_strings.count(string, labels[side])
            features += [
                morphology.link(side, path.root, first) - morphology.link(side, None, first),
                log1p(morphology.neighbours.count(path.root, first)) if path.root and first else 0.0,
                log1p(count) if chain else 0.0,
                (count + 0.2) / (morphology.affix_strings.total(string) + 1),
                min(len(string[1]), 8),
            ]
        return features

    def _sense_features(self, parse: Parse, root: int, bounds: list[int]) -> list[float]:
        """How usual each gloss is for its morpheme, and for its part of speech where that is given."""
        senses, by_category, given = self.knowledge.senses, self.knowledge.by_category, self.token.given
        shares = []
        for index, part in enumerate(parse):
            span = "/" + part.form if given else self.letters[bounds[index] : bounds[index + 1]]
            shares.append(log((senses.count(span, part.gloss) + 0.2) / (senses.total(span) + 0.5)))
        by_form = by_gloss = 0.0
        for part, category in zip(parse, self.token.categories, strict=False):
            if part.gloss != SLOT:
                uses = self.knowledge.glosses.get(part.gloss, 0)
                by_gloss += log((by_category.count(("", category), part.gloss) + 0.1) / (uses + 0.2))
                by_form += log(by_category.smooth((part.form, category), part.gloss, 0.3))
        return [
            shares[root],
            sum(shares) - shares[root],
            min(shares),
            by_form,
            by_gloss,
            float(bool(self.token.categories)),
        ]

    def _cues(self, parse: Parse, root: int, bounds: list[int]) -> list[int]:
        letters = self.letters
        glosses = [atom(part.gloss) for part in parse]
        cues = [cue(1, 0, glosses[0]), cue(2, 0, glosses[-1])]
        pattern = atom(pattern_of(parse[root].gloss))
        for index, gloss in enumerate(glosses):
            start, end = bounds[index], bounds[index + 1]
            cues += [cue(3 + (other == index - 1), glosses[other], gloss) for other in range(max(index - 4, 0), index)]
            if index == root:
                cues += [cue(5, pattern, atom(letters[max(end - 2, start) : end]))]
                continue
            unit = gloss ^ atom(letters[start:end])
            cues += [
                cue(7, unit, 0),
                cue(8, unit, atom(letters[max(start - 1, 0) : start])),
                cue(9, unit, atom(letters[max(start - 3, 0) : start])),
                cue(10, unit, atom(letters[end : end + 1])),
                cue(11, unit, atom(letters[end : end + 3])),
                cue(12, gloss, pattern),
            ]
        for gloss, category in zip(glosses, self.token.categories, strict=False):
            cues.append(cue(13, gloss, atom(category)))
        return cues
