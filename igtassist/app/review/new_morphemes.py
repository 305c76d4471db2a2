"""The list of the morphemes that a FLEx project's lexicon lacks, in which the linguist chooses their entries."""

from igtassist.app.review.views import Json
from igtassist.converters.flex.project.new_morphemes import EntryChoice, NewMorpheme, Option, Way
from igtassist.messages.numbers import listed
from igtassist.workflows.review.sitting import Sitting

_WORDS = 3  # that are named as a morpheme's uses


def _option(option: Option) -> Json:
    entry = option.listed.morpheme
    name = (entry.citation or entry.marked) + entry.homograph
    labels = {
        Way.ENTRY: "A new entry",
        Way.SENSE: f"A new sense of {name} ‘{entry.gloss}’",
        Way.ALLOMORPH: f"Another form of {name} ‘{entry.gloss}’",
    }
    category = f" ({entry.category})" if entry.category and option.way is not Way.ENTRY else ""
    return {"way": option.way, "target": option.target, "label": labels[option.way] + category}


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
