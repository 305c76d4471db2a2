"""Prepare the corpora that the prior is trained on, from their public repositories.

    python scripts/prepare_prior_corpora.py OUTPUT [--checkouts FOLDER]

OUTPUT gets a backslash-format text for each language in prior_corpora/sources.tsv, and is then a folder for
train_prior.py. Repositories are fetched with git, unless they are already among the checkouts.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from prior_corpora import cleaning
from prior_corpora.checkouts import checkout_of
from prior_corpora.sources import Source, SourceError, read_sources

import igtassist
from igtassist.igt.model import Sentence, Text, sentences_of


def word_count(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def read_cldf(table: Path) -> list[Sentence]:
    texts = igtassist.read(table)
    cleaned = map(cleaning.from_cldf, sentences_of(texts))
    return [sentence for sentence in cleaned if sentence]


def read_recording(path: Path) -> list[Sentence]:
    texts = igtassist.read(path)
    cleaned = map(cleaning.from_doreco, sentences_of(texts))
    return [sentence for sentence in cleaned if sentence]


def read_doreco(folder: Path, wanted_words: int) -> list[Sentence]:
    """The sentences of a folder's smallest recordings, as many of those as come nearest to the wanted size."""
    recordings: dict[str, list[Sentence]] = {}
    words = 0
    for path in sorted(folder.glob("*.eaf"), key=lambda path: (path.stat().st_size, path.name)):
        sentences = read_recording(path)
        added = word_count(sentences)
        if words and abs(words + added - wanted_words) > abs(words - wanted_words):
            break
        recordings[path.name] = sentences
        words += added
    return [sentence for name in sorted(recordings) for sentence in recordings[name]]


def read_source(source: Source, checkout: Path) -> list[Sentence]:
    path = checkout / source.path
    if not path.exists():
        raise SourceError(f"{checkout} does not have {source.path}. Move it away to have it fetched again.")
    sentences = read_cldf(path) if source.is_cldf else read_doreco(path, source.words)
    if not sentences:
        raise SourceError(f"{path} has no glossed and translated sentences.")
    return sentences


def prepare(sources: Sequence[Source], output: Path, checkouts: Path) -> list[str]:
    """Write each source's text, and return the names of those that failed."""
    output.mkdir(parents=True, exist_ok=True)
    failed = []
    for source in sources:
        # One checkout serves all the languages of a repository.
        neighbours = [other for other in sources if other.repository == source.repository]
        patterns = [pattern for other in neighbours for pattern in other.patterns]
        try:
            checkout = checkout_of(source.repository, source.commit, patterns, checkouts)
            sentences = read_source(source, checkout)
            text = Text(source.name, sentences)
            igtassist.write([text], output / f"{source.name}.txt", to="backslash", overwrite=True)
        except (SourceError, igtassist.IgtError) as error:
            print(f"{source.name}: {error}", file=sys.stderr)
            failed.append(source.name)
        else:
            print(f"{source.name}: {word_count(sentences)} words (the shipped prior had {source.words})", flush=True)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path, metavar="OUTPUT")
    parser.add_argument(
        "--checkouts", type=Path, metavar="FOLDER", help="where the repositories are kept (default: OUTPUT/checkouts)"
    )
    options = parser.parse_args()
    failed = prepare(read_sources(), options.output, options.checkouts or options.output / "checkouts")
    if failed:
        sys.exit(f"Not prepared: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
