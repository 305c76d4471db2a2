"""The counts and the ranker as they stand in a saved model.

Only the code that wrote them reads them, so this layout may change freely: see `load` in models/store.py.
"""

from dataclasses import replace

from igtassist.igt.labels import Labels
from igtassist.models.engine import State
from igtassist.models.examples import ParsePart
from igtassist.models.ranking.counts.corpus import Counts
from igtassist.models.ranking.counts.glosses import Glosses
from igtassist.models.ranking.counts.history import History
from igtassist.models.ranking.counts.inventory import Allomorph, Allomorphs, Inventory, numbered
from igtassist.models.ranking.counts.tally import Tally
from igtassist.models.ranking.ranker.adaptation import Adaptation
from igtassist.models.ranking.ranker.ranker import Ranker

_INVENTORY_COLUMNS = ("type_root_place", "type_size", "type_lifted", "type_allomorphs")


def state_of(counts: Counts, ranker: Ranker) -> State:
    inventory = counts.inventory
    # Many word types share a morpheme, so each is stored once, and a word type is its letters and their numbers.
    part_numbers: dict[ParsePart, int] = {}
    word_types = [
        [word, *(part_numbers.setdefault(part, len(part_numbers)) for part in parse)]
        for word, parse in inventory.word_types
    ]
    data = {
        "translation language": counts.translation_language,
        "labels": sorted(inventory.labels.pieces),
        "label mark": inventory.labels.mark,
        "glosses": list(inventory.gloss_numbers),
        "allomorphs": list(inventory.allomorph_numbers),
        "morphemes": list(part_numbers),
        "word types": word_types,
        "history": counts.history.word_types,
        "fresh words": counts.history.fresh_words,
    }
    tensors = {f"inventory/{name}": getattr(inventory, name) for name in _INVENTORY_COLUMNS}
    tensors |= {f"keys/{name}": tally.keys for name, tally in counts.tallies.items()}
    tensors |= {f"counts/{name}": tally.counts for name, tally in counts.tallies.items()}
    tensors |= {f"network/{name}": weights for name, weights in ranker.network.weights.items()}
    tensors |= {f"adaptation/{name}": weights for name, weights in vars(ranker.adaptation).items()}
    tensors["calibration"] = ranker.calibration_weights
    tensors["adapted to"] = ranker.adapted_to
    return State(data, tensors)


def counts_of(state: State, *, segmented: bool) -> Counts:
    data = state.data
    labels = Labels(frozenset(data["labels"]), data["label mark"])
    gloss_numbers = numbered(data["glosses"], {})
    allomorphs = [Allomorph(*allomorph) for allomorph in data["allomorphs"]]
    parts = [ParsePart(*part) for part in data["morphemes"]]
    word_types = [(word, tuple(parts[number] for number in numbers)) for word, *numbers in data["word types"]]
    inventory = Inventory(
        segmented=segmented,
        labels=labels,
        gloss_numbers=gloss_numbers,
        allomorph_numbers=numbered(allomorphs, {}),
        word_type_numbers=numbered(word_types, {}),
        glosses=Glosses.from_strings(data["glosses"], labels),
        allomorphs=Allomorphs.from_objects(allomorphs, gloss_numbers),
        **state.group("inventory"),
    )
    counts = state.group("counts")
    tallies = {name: Tally(keys, counts[name]) for name, keys in state.group("keys").items()}
    history = History(tuple(data["history"]), data["fresh words"])
    return Counts(inventory, data["translation language"], tallies, history)


def ranker_of(state: State, unadapted: Ranker) -> Ranker:
    """`unadapted` has what the settings decide: the encoder, and which attentions are on."""
    return replace(
        unadapted,
        network=replace(unadapted.network, weights=state.group("network")),
        adaptation=Adaptation(**state.group("adaptation")),
        calibration_weights=state.tensors["calibration"],
        adapted_to=state.tensors["adapted to"],
    )
