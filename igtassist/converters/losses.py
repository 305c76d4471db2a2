"""What a format cannot hold of some texts."""

from collections.abc import Sequence

from igtassist.converters.eaf.writer import is_timed
from igtassist.converters.registry import FORMATS
from igtassist.igt.leipzig import line_gloss
from igtassist.igt.model import Text, sentences_of


def losses(texts: Sequence[Text], name: str) -> list[str]:
    sentences = list(sentences_of(texts))
    words = [word for sentence in sentences for word in sentence.words]
    morphemes = [morpheme for word in words for morpheme in word.morphemes]
    present = {
        "texts": ("the division into texts", (len(texts) > 1,)),
        "titles": ("titles", (text.title for text in texts)),
        "guids": ("FLEx guids", (text.guid for text in texts)),
        "media": ("media links", (text.media for text in texts)),
        "times": ("times", (sentence.end for sentence in sentences)),
        "speakers": ("speakers", (sentence.speaker for sentence in sentences)),
        "translations": ("translations after the first", (len(sentence.translations) > 1 for sentence in sentences)),
        "notes": ("notes", (sentence.notes for sentence in sentences)),
        "categories": ("categories", (any(m.category for m in w.morphemes) or w.category for w in words)),
        "lexicon": ("citation forms, homograph numbers and morph types", (m.citation or m.type for m in morphemes)),
        "word-glosses": ("word glosses beside morpheme glosses", (w.gloss and w.morphemes for w in words)),
        "corrected": ("corrected words", (word.corrected not in ("", word.form) for word in words)),
        "gloss-languages": ("glosses in other languages", (m.other_glosses for m in morphemes)),
        "inner-marks": (
            "spaces and hyphens inside glosses (written _ and .)",
            (m.gloss not in ("", line_gloss(m.gloss)) for m in morphemes),
        ),
        "declined": ("which words are to stay unglossed", (word.declined for word in words if not word.statuses)),
    }
    holds = FORMATS[name].holds.split()
    lost = [description for key, (description, found) in present.items() if key not in holds and any(found)]
    if name == "eaf" and not all(map(is_timed, sentences)):
        lost.append("sentences without times (ELAN needs some, so each got a one-second placeholder)")
    if name != "json" and (count := sum(bool(sentence.problem) for sentence in sentences)):
        lost.append(f"the analysis lines of {count} misaligned sentence(s)")
    return lost
