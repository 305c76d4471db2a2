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
from igtassist import Analysis
from igtassist.models.examples import unglossed
from igtassist.models.glosser import Glosser
from igtassist.review.board import Board, row_of, same

COSTS = ("one key", "pick", "typing")


def play(glosser: Glosser, gold: list[igtassist.Sentence], learning: bool) -> Counter[str]:
    bare = [replace(sentence, words=list(map(unglossed, sentence.words))) for sentence in gold]
    board, costs = Board([row_of(sentence, glosser, guesses_too=False) for sentence in bare]), Counter[str]()
    board.rank(range(len(gold)))
    for number, row in enumerate(board.rows):
        for index in (index for index in row.open if gold[number].words[index].analysed):
            right = Analysis(gold[number].words[index].morphemes)
            if learning:
                board.rank([number])
            hits = [same(offer, right) for offer in row.offers[index]]
            costs[COSTS[0 if any(hits[:1]) else 1 if any(hits) else 2]] += 1
            if learning:
                board.decide({(number, index): right})
    return costs


def language(train: Path) -> dict[str, Counter[str]]:
    gold = igtassist.read(train.with_name(train.name.replace("-train", "-test")))[0].sentences
    found = {}
    for engine in ("lookup", "default"):
        glosser = igtassist.train(train, engine=engine)
        found[engine] = play(glosser, gold, learning=False)
        found[engine + ", learning"] = play(glosser, gold, learning=True)
    return found


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*-train.txt"))
    results = Parallel(-1)(delayed(language)(file) for file in files)
    print(f"| {' / '.join(COSTS)}, % | {' | '.join(file.name.partition('-')[0] for file in files)} | mean |")
    print("|" + " --- |" * (len(files) + 2))
    for system in results[0]:
        shares = [[100 * result[system][cost] / result[system].total() for cost in COSTS] for result in results]
        shares.append([sum(column) / len(column) for column in zip(*shares, strict=True)])
        print(f"| {system} | {' | '.join(' / '.join(f'{share:.0f}' for share in row) for row in shares)} |")
