"""Play a reviewer who knows the right analyses, and count what each word costs.

python benchmarks/reviewer.py LANGUAGES

LANGUAGES is a folder of NAME-train.txt and NAME-test.txt files. A word takes one key if the first suggestion
has the right morphemes and glosses, a pick if one of the next eight has, and typing otherwise.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed

import igtassist
from igtassist.igt import leipzig
from igtassist.models.examples import unglossed
from igtassist.models.glosser import Glosser
from igtassist.project.uses import signature
from igtassist.workflows.review.board import Board, row_of
from igtassist.workflows.review.ranking import Ranking

COSTS = ("one key", "pick", "typing")


def play(glosser: Glosser, gold: list[igtassist.Sentence], learning: bool) -> Counter[str]:
    bare = [replace(sentence, words=list(map(unglossed, sentence.words))) for sentence in gold]
    board, costs = Board([row_of(sentence, glosser) for sentence in bare]), Counter[str]()
    ranking = Ranking(board)
    ranking.rank(range(len(gold)))
    for number, row in enumerate(board.rows):
        for index in (index for index in row.open if gold[number].words[index].analysed):
            right = igtassist.Word(row.source.words[index].form, gold[number].words[index].morphemes)
            if learning:
                ranking.rank([number])
            hits = [signature(offer) == signature(right) for offer in row.offers[index]]
            costs[COSTS[0 if any(hits[:1]) else 1 if any(hits) else 2]] += 1
            if learning:
                ranking.note(board.apply({(number, index): right}), ())
    return costs


def among_nine(glosser: Glosser, gold: list[igtassist.Sentence]) -> float:
    """The share of words whose right glosses are among the first nine alternatives."""
    ranked = glosser.suggest([replace(sentence, words=list(map(unglossed, sentence.words))) for sentence in gold])
    hits = [
        leipzig.glosses(word.morphemes) in (leipzig.glosses(offer.morphemes) for offer in offers)
        for sentence, of_sentence in zip(gold, ranked, strict=True)
        for word, offers in zip(sentence.words, of_sentence, strict=True)
        if word.analysed
    ]
    return 100 * sum(hits) / len(hits)


def language(train: Path) -> tuple[dict[str, Counter[str]], float]:
    gold = igtassist.read(train.with_name(train.name.replace("-train", "-test")))[0].sentences
    found = {}
    for engine in ("lookup", "default"):
        glosser = igtassist.train(train, engine=engine)
        found[engine] = play(glosser, gold, learning=False)
        found[engine + ", learning"] = play(glosser.copy(), gold, learning=True)
    return found, among_nine(glosser, gold)


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*-train.txt"))
    results, nines = zip(*Parallel(-1)(delayed(language)(file) for file in files), strict=True)
    print(f"| {' / '.join(COSTS)}, % | {' | '.join(file.name.partition('-')[0] for file in files)} | mean |")
    print("|" + " --- |" * (len(files) + 2))
    for system in results[0]:
        shares = [[100 * result[system][cost] / result[system].total() for cost in COSTS] for result in results]
        shares.append([sum(column) / len(column) for column in zip(*shares, strict=True)])
        print(f"| {system} | {' | '.join(' / '.join(f'{share:.0f}' for share in row) for row in shares)} |")
    cells = (f"{share:.1f}" for share in (*nines, sum(nines) / len(nines)))
    print(f"| right glosses among the first nine | {' | '.join(cells)} |")
