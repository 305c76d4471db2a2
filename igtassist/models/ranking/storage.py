"""Counts as they stand in a saved model."""

from typing import Any

from igtassist.igt.labels import Labels
from igtassist.models.engine import State
from igtassist.models.examples import Part
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.glosses import Glosses
from igtassist.models.ranking.counts.inventory import Inventory, Unit, Units
from igtassist.models.ranking.counts.tally import Tally

_COLUMNS = ("roots", "sizes", "type_units")


def state_of(counts: Counts) -> State:
    inventory = counts.inventory
    parts: dict[Part, int] = {}
    types = [[word, *(parts.setdefault(part, len(parts)) for part in parse)] for word, parse in inventory.word_types]
    data = {"language": counts.language, "views": inventory.views, "parts": list(parts), "types": types}
    data |= {"glosses": list(inventory.gloss_numbers), "units": list(inventory.unit_numbers)}
    data |= {"labels": sorted(inventory.labels.pieces), "label mark": inventory.labels.mark}
    tensors = {f"inventory/{name}": getattr(inventory, name) for name in _COLUMNS}
    for name, tally in counts.tallies.items():
        tensors |= {f"keys/{name}": tally.keys, f"counts/{name}": tally.counts}
    return State(data, tensors)


def _numbers(items: list[Any]) -> dict[Any, int]:
    return {item: number for number, item in enumerate(items)}


def counts_of(state: State) -> Counts:
    data, parts = state.data, [Part(*part) for part in state.data["parts"]]
    glosses, units = _numbers(data["glosses"]), [Unit(*unit) for unit in data["units"]]
    types = [(word, tuple(map(parts.__getitem__, parse))) for word, *parse in data["types"]]
    labels = Labels(frozenset(data.get("labels", ())), data.get("label mark", ""))  # earlier releases had none
    inventory = Inventory(
        views=data["views"],
        gloss_numbers=glosses,
        unit_numbers=_numbers(units),
        type_numbers=_numbers(types),
        glosses=Glosses.from_strings(data["glosses"], labels),
        units=Units.from_units(units, glosses),
        labels=labels,
        **{name: state.tensors[f"inventory/{name}"] for name in _COLUMNS},
    )
    counts = state.group("counts")
    return Counts(
        inventory, data["language"], {name: Tally(keys, counts[name]) for name, keys in state.group("keys").items()}
    )
