"""Show what each stage of the default engine makes of one word.

    python scripts/explain_word.py CORPUS WORD [--sentence TEXT] [--translation TEXT] [--feature NAME]...

It trains the default engine on CORPUS and its dictionaries. Settings for reading them, such as `encoding` and `tier`,
come from its igtassist.toml; an engine or a saved model named there is not used. docs/engines.md has an example.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import igtassist
from igtassist.igt import leipzig
from igtassist.models.glosser import Glosser
from igtassist.models.ranking.candidates.kinds import GlossSource, ParseKind
from igtassist.models.ranking.candidates.search import SearchResult, find_candidates
from igtassist.models.ranking.counts.corpus import count_corpus
from igtassist.models.ranking.features.table import candidate_features, hypothesis_features
from igtassist.models.settings import Settings, silent
from igtassist.project import corpus
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows.train import gather, main_subcorpus


def untrained_glosser(path: Path) -> Glosser:
    """The default engine's data: the glossed sentences and the dictionaries of the corpus's main language."""
    project = replace(Project.open(path), engine=Settings(), model=None)
    outcome = Outcome()
    _, subcorpora = gather(corpus.find(project.paths, outcome), project, outcome, silent)
    if outcome.failed:
        sys.exit(str(outcome.failed[0]))
    subcorpus = main_subcorpus(subcorpora, outcome)
    return subcorpus.untrained(subcorpus.glossed_sentences(), project.engine, targets=())


def described(search: SearchResult, hypothesis: int, root_gloss: int) -> str:
    """A hypothesis's letters and glosses, with this gloss for its root."""
    parses = search.parses
    morphemes = parses.morphemes[parses.morphemes.parse == hypothesis]
    surfaces = parses.letters.substrings(morphemes.start, morphemes.end)
    glosses = search.glosses.text[np.where(morphemes.is_affix, morphemes.gloss, root_gloss)]
    return f"{'-'.join(surfaces):<20} {'-'.join(gloss or leipzig.EMPTY for gloss in glosses):<28}"


def show_hypotheses(search: SearchResult, token: int) -> None:
    print("Hypotheses, with their kinds and scores:")
    hypotheses = search.hypotheses
    for row in np.flatnonzero(hypotheses.word == search.targets.word[token]):
        analysis = described(search, row, search.parses.root.gloss[row])
        print(f"  {analysis} {ParseKind(hypotheses.kind[row]).name:<18} {hypotheses.score[row]:6.1f}")


def show_candidates(search: SearchResult, token: int, wanted_features: list[str]) -> None:
    candidates = search.candidates
    of_hypotheses = hypothesis_features(search)
    of_candidates = candidate_features(search)
    features = dict(zip(of_hypotheses.names, of_hypotheses.values[candidates.hypothesis].T, strict=True))
    features |= dict(zip(of_candidates.names, of_candidates.values.T, strict=True))
    for name in wanted_features:
        if name not in features:
            sys.exit("\n  ".join([f"There is no feature called {name!r}. These are their names:", *features]))
    shown = ["rough score", *wanted_features]
    print(f"Candidates, with their glosses' sources and these features: {', '.join(shown)}")
    for row in np.flatnonzero(candidates.token == token):
        analysis = described(search, candidates.hypothesis[row], candidates.root_gloss[row])
        values = " ".join(f"{features[name][row]:6.2f}" for name in shown)
        print(f"  {analysis} {GlossSource(candidates.source[row]).name:<18} {values}")


def show_suggestions(analyses: list[igtassist.Analysis]) -> None:
    print("Suggestions, with their confidences and their evidence:")
    for analysis in analyses:
        forms = leipzig.segmentation(analysis.morphemes)
        glosses = leipzig.glosses(analysis.morphemes) or analysis.gloss or leipzig.EMPTY
        print(f"  {forms:<20} {glosses:<28} {analysis.confidence:.3f} {analysis.source}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("word")
    parser.add_argument("--sentence", help="one that has the word; by default, the word alone")
    parser.add_argument("--translation", default="")
    parser.add_argument("--feature", action="append", default=[], metavar="NAME", help="show its values too")
    options = parser.parse_args()

    glosser = untrained_glosser(options.corpus)
    words = [igtassist.Word(form) for form in (options.sentence or options.word).split()]
    sentence = igtassist.Sentence(words=words, translations={"": options.translation})
    example = glosser.example(sentence)
    written = [token.text for token in example.tokens]
    if options.word not in written:
        parser.error(f"{options.word} is not one of the words of the sentence: {' '.join(written)}")
    token = written.index(options.word)

    # The first three stages need no prior, so they are shown even while that has yet to be trained again.
    counts = count_corpus(glosser.examples, glosser.lexicon, segmented=glosser.segmented)
    search = find_candidates(counts, [example])
    show_hypotheses(search, token)
    show_candidates(search, token, options.feature)
    [by_word] = glosser.train().suggest([sentence])
    show_suggestions(by_word[example.tokens[token].position])


if __name__ == "__main__":
    try:
        main()
    except igtassist.IgtError as error:
        sys.exit(str(error))
