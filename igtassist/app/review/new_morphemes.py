"""The list of the morphemes that a FLEx project's lexicon lacks, in which the linguist chooses their entries."""

from igtassist.app.review.views import Json
from igtassist.converters.flex.project.new_morphemes import EntryChoice, NewMorpheme, Option, Way
from igtassist.igt.model import Morpheme
from igtassist.messages.numbers import listed
from igtassist.workflows.review.sitting import Sitting

_WORDS = 3  # that are named as a morpheme's uses
_BEGINNINGS = {Way.GLOSS: "The missing gloss of", Way.SENSE: "A new sense of", Way.ALLOMORPH: "Another form of"}


def _meaning(morpheme: Morpheme) -> str:
    """Its gloss or, if it has none, those in other languages."""
    return f"‘{morpheme.gloss}’" if morpheme.gloss else _other_glosses(morpheme) or "with no gloss"


def _other_glosses(morpheme: Morpheme) -> str:
    return ", ".join(f"{tag} ‘{gloss}’" for tag, gloss in morpheme.other_glosses.items())


def _label(option: Option) -> str:
    if option.way is Way.ENTRY:
        return "A new entry"
    entry = option.listed.morpheme
    headword = entry.citation or entry.marked
    details = [entry.category]
    if headword.lstrip("*") != entry.marked:
        details.append(f"has the form {entry.marked}")
    about = f" ({'; '.join(filter(None, details))})" if any(details) else ""
    return f"{_BEGINNINGS[option.way]} {headword}{entry.homograph} {_meaning(entry)}{about}"


def _option(option: Option) -> Json:
    return {"way": option.way, "target": option.target, "label": _label(option)}


def _morpheme(backup: int, new: NewMorpheme) -> Json:
    options = [*map(_option, new.options), {"way": Way.NOT_YET, "target": "", "label": "No entry yet"}]
    chosen = None
    if new.choice:
        chosen = new.options.index(new.chosen) if new.chosen else len(new.options)
    return {
        "backup": backup,
        "morph": new.morpheme.marked,
        "gloss": new.morpheme.gloss,
        "category": new.morpheme.category,
        "otherGlosses": _other_glosses(new.morpheme),
        "uses": len(new.words),
        "words": listed(list(dict.fromkeys(new.words)), _WORDS),
        "options": options,
        "chosen": chosen,
    }


def listing(sitting: Sitting, request: Json) -> Json:
    """Those for which nothing has been chosen come first."""
    morphemes = [
        _morpheme(number, new)
        for number, backup in enumerate(sitting.backups)
        for new in backup.new_morphemes(backup.work)
    ]
    return {"morphemes": sorted(morphemes, key=lambda morpheme: morpheme["chosen"] is not None)}


def choose(sitting: Sitting, request: Json) -> Json:
    """Each of the `choices` names a morpheme of the list, and one of its options."""
    for number, backup in enumerate(sitting.backups):
        own = [its for its in request["choices"] if its["backup"] == number]
        choices = [
            EntryChoice(str(its["morph"]), str(its["gloss"]), Way(its["way"]), str(its["target"])) for its in own
        ]
        if choices:
            sitting.choose_entries(backup, choices)
    return {}
