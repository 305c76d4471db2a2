"""Opening models that an earlier release saved."""

from typing import Any

from igtassist.igt.model import Line

_DETAILS = (Line.CITATION.value, Line.HOMOGRAPH.value, Line.CATEGORY.value, Line.TYPE.value)


def from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """The content of `model.json` as version 2 has it."""
    old = content["conventions"]
    morphemes = [
        [key, [form, lead, trail, typed, -1, [pair for pair in zip(_DETAILS, details, strict=True) if pair[1]]], count]
        for key, (form, lead, trail, *details, typed), count in old["morphemes"]
    ]
    # Under an empty key, version 1 counted the words with a gloss of their own (`yes`) and those without.
    habit = {answer: count for key, answer, count in old["word_glosses"] if not any(key)}
    words = [[[Line.WORD_GLOSS.value, *key], gloss, count] for key, gloss, count in old["word_glosses"] if any(key)]
    totals = {Line.GLOSS.value: sum(habit.values()), Line.WORD_GLOSS.value: habit.get("yes", 0)}
    words += [[["", "", ""], line, count] for line, count in totals.items() if count]
    return content | {
        "conventions": {"morphemes": morphemes, "words": words},
        "orthography": {"letters": "", "morphs": []},
        "approved": [],
        "rejected": {},
    }
