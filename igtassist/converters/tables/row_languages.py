"""The language of each sentence in a table that has a column for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from igtassist.converters.tables.rows import Row
from igtassist.igt.language_names import Names, tags_for
from igtassist.igt.spelling import nfc


def sentence_languages(sentences: Sequence[Sequence[Row]], listed: Mapping[str, Names]) -> list[str]:
    """A tag for the rows of each sentence, or "". `listed` has the codes and names that go with some IDs."""
    spellings: dict[Names, Names] = {}
    languages = []
    for rows in sentences:
        counts = Counter(cells for row in rows if (cells := row.all("language")))
        cells = max(counts, key=counts.__getitem__, default=())
        if cells and cells[0] in listed:
            languages.append(listed[cells[0]])
        else:  # `Kela` and `kela` are one
            languages.append(spellings.setdefault(tuple(nfc(cell).casefold() for cell in cells), cells))
    tags = tags_for(filter(None, languages))
    # Some tables name a language only in its first row.
    is_repeated = any(one and one == other for one, other in pairwise(languages))
    blank_is_ditto = len(tags) == 1 or not is_repeated
    found = []
    previous = ""
    for names in languages:
        if names or not blank_is_ditto:
            previous = tags.get(names, "")
        found.append(previous)
    return found
