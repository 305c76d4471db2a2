"""From the files of one language to their index: what each sentence is called, and which are there twice."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from igtassist.igt import leipzig
from igtassist.igt.model import Sentence
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import word_key
from igtassist.project.corpus import Source
from igtassist.project.index import Index, IndexedSentence
from igtassist.project.languages import Voice
from igtassist.project.uses import SentenceAddress

Titles = Mapping[tuple[Path, str], str]  # by a file and a text's own title there
Files = Mapping[Source, list[IndexedSentence]]


def _file_name(path: Path, namesakes: Sequence[Path]) -> str:
    """The end of a path, with as many folders as tell it from other files of its name."""
    for length in range(1, len(path.parts)):
        ending = path.parts[-length:]
        if not any(other != path and other.parts[-length:] == ending for other in namesakes):
            return "/".join(ending)
    return path.as_posix()


def titles_of(sources: Sequence[Source]) -> Titles:
    """What each text is called. Its file is named where the text has no title, or shares it with another file."""
    namesakes: dict[str, list[Path]] = defaultdict(list)
    holders: dict[str, set[Path]] = defaultdict(set)
    for source in sources:
        namesakes[source.path.name].append(source.path)
        for text in source.document.texts:
            holders[text.title].add(source.path)
    titles = {}
    for title, paths in holders.items():
        for path in paths:
            file = _file_name(path, namesakes[path.name])
            if title in ("", path.stem) and len(paths) > 1:
                titles[path, title] = file
            elif len(paths) > 1:
                titles[path, title] = f"{title} ({file})"
            else:
                titles[path, title] = title or file
    return titles


def cited_title(title: str, path: Path) -> str:
    """What `titles_of` calls a text, without the folders and the suffix of its file."""
    if title == path.name or title.endswith(f"/{path.name}"):
        return path.stem
    return title.rpartition(" (")[0] if title.endswith(f"{path.name})") else title


def entries_of(source: Source, numbers: set[int], titles: Titles) -> Iterator[IndexedSentence]:
    """Some of a file's sentences, with what people call them."""
    first = 0  # the number of a text's first sentence
    for text in source.document.texts:
        title, opens_text = titles[source.path, text.title], True
        for number, sentence in enumerate(text.sentences, first):
            if number in numbers:
                name = sentence.id or str(number - first + 1)
                address = SentenceAddress(source.path, number)
                yield IndexedSentence(address, sentence, title, name, opens_text, source.document.knows_choices)
                opens_text = False
        first += len(text.sentences)


def _wording(sentence: Sentence) -> tuple[str, ...]:
    return tuple(word_key(word.form) for word in sentence.words if word.is_word)


def _glossing(sentence: Sentence) -> tuple[str, ...]:
    return tuple(leipzig.gloss_of(word) if word.glossed else "" for word in sentence.words if word.is_word)


def _backed_up(files: Files) -> set[str]:
    """The guids of the sentences that both a backup and another file have."""
    guids = {source: {entry.sentence.guid for entry in entries} - {""} for source, entries in files.items()}
    holders = Counter(guid for own in guids.values() for guid in own)
    in_backups = (guid for source, own in guids.items() if source.document.knows_choices for guid in own)
    return {guid for guid in in_backups if holders[guid] > 1}


def _identities(files: Files) -> Iterator[tuple[Hashable, Source, IndexedSentence]]:
    """Each sentence that another file may have too, with what its copies have in common."""
    wordings = {source: [_wording(entry.sentence) for entry in entries] for source, entries in files.items()}
    holders: dict[tuple[str, ...], set[Source]] = defaultdict(set)
    for source, own in wordings.items():
        for wording in own:
            holders[wording].add(source)
    backed_up = _backed_up(files)
    for source, entries in files.items():
        own = wordings[source]
        earlier = Counter[Hashable]()
        for place, entry in enumerate(entries):
            # Two texts may both have a sentence like "Yes". A copy of a text also has the sentence beside it.
            beside = [own[other] for other in (place - 1, place + 1) if 0 <= other < len(own)] or [own[place]]
            if entry.sentence.guid in backed_up:
                yield entry.sentence.guid, source, entry
            elif any(len(holders[own[place]] & holders[wording]) > 1 for wording in beside):
                earlier[own[place]] += 1  # a text may say the same thing twice, and then both count
                yield (own[place], earlier[own[place]]), source, entry


def _repeated(files: Files) -> Iterator[list[SentenceAddress]]:
    """The copies of each sentence that several files hold, with the one to count in front.

    That is the first, unless a backup differs from it, since a backup knows which analyses a person chose.
    """
    groups: dict[Hashable, dict[Source, IndexedSentence]] = defaultdict(dict)
    for identity, source, entry in _identities(files):
        groups[identity].setdefault(source, entry)
    for copies in (copies for copies in groups.values() if len(copies) > 1):
        sources = list(copies)
        if len({_glossing(entry.sentence) for entry in copies.values()}) > 1:
            sources.sort(key=lambda source: not source.document.knows_choices)
        yield [copies[source].address for source in sources]


def index_of(voices: Sequence[Voice], titles: Titles, orthography: Orthography | None = None) -> Index:
    """The index of all that these speakers say. Of two copies of a text, that of the earlier voice is counted."""
    numbers: dict[Source, set[int]] = defaultdict(set)
    for voice in voices:
        numbers[voice.source].update(voice.numbers)
    files = {source: list(entries_of(source, own, titles)) for source, own in numbers.items()}
    index = Index(orthography)
    for entries in files.values():
        for entry in entries:
            index.add(entry)
    for addresses in _repeated(files) if len(files) > 1 else ():
        index.count_once(addresses)
    return index
