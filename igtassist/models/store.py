"""Saved models: one JSON file and one safetensors file in a folder."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec
import safetensors.numpy

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.errors import FileError
from igtassist.igt.orthography import Orthography
from igtassist.messages import remedies
from igtassist.models import migration
from igtassist.models.code_fingerprint import code_fingerprint
from igtassist.models.conventions import Conventions
from igtassist.models.engine import State
from igtassist.models.examples import Example, LexiconEntry, Parse, ParsePart, Token, labels_in
from igtassist.models.glosser import Glosser, Languages
from igtassist.models.settings import Settings

VERSION = 2
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"
_FORMAT = "igtassist-model"


def _data(glosser: Glosser) -> dict[str, Any]:
    """What the model is trained from. Every later release can train it again from this."""
    parses: dict[Parse | None, int] = {None: 0}

    def number(parse: Parse | None) -> int:
        return parses.setdefault(parse, len(parses))

    examples = [
        [[(*t[:5], number(t.parse), number(t.given), t.categories) for t in e.tokens], " ".join(e.translation)]
        for e in glosser.examples
    ]
    return {
        "format": _FORMAT,
        "version": VERSION,
        "settings": asdict(replace(glosser.settings, device="auto")),
        "languages": asdict(glosser.languages),
        "segmented": glosser.segmented,
        "parses": list(parses),
        "examples": examples,
        "other translations": {n: e.other_translations for n, e in enumerate(glosser.examples) if e.other_translations},
        "lexicon": glosser.lexicon,
        "conventions": glosser.conventions.to_json(),
        "orthography": asdict(glosser.orthography),
        "approved": sorted(glosser.approved),
        "rejected": glosser.rejected,
    }


def fingerprint(glosser: Glosser) -> str:
    """The same for models that are trained from the same data and settings."""
    return hashlib.sha256(json.dumps(_data(glosser)).encode()).hexdigest()[:32]


def kinship(glosser: Glosser) -> str:
    """The same for models that differ only in their data."""
    settings = replace(glosser.settings, device="auto")
    return hashlib.sha256(repr((settings, glosser.languages, glosser.segmented)).encode()).hexdigest()[:8]


class _Seal(msgspec.Struct):
    """As much of a model's description as `engine_tensors` needs."""

    weights: str
    engines: list[msgspec.Raw]


def engine_tensors(folder: Path) -> list[State]:
    """Of a model that this very code has saved, without restoring its data."""
    try:
        seal = msgspec.json.decode((folder / DESCRIPTION).read_bytes(), type=_Seal)
        weights = (folder / WEIGHTS).read_bytes()
    except (OSError, msgspec.DecodeError) as error:
        raise FileError(folder, "this saved model is damaged.") from error
    if hashlib.sha256(weights).hexdigest() != seal.weights:
        raise FileError(folder, "this saved model is damaged (its weights have changed).")
    tensors = State({}, safetensors.numpy.load(weights))
    return [State({}, tensors.group(str(number))) for number in range(len(seal.engines))]


def check_folder(folder: Path) -> None:
    """Refuse a place where saving would replace something other than a model."""
    description = folder / DESCRIPTION
    if folder.is_file() or (description.is_file() and _FORMAT.encode() not in description.read_bytes()[:100]):
        raise FileError(folder, "something that is not a model is in the way. Name a new folder.")


def save(glosser: Glosser, folder: Path) -> None:
    check_folder(folder)
    states = [engine.state() for engine in glosser.engines]
    weights = safetensors.numpy.save(
        {f"{n}/{name}": t for n, state in enumerate(states) for name, t in state.tensors.items()}
    )
    content = _data(glosser) | {
        "weights": hashlib.sha256(weights).hexdigest(),
        "code": code_fingerprint(),
        "engines": [state.data for state in states],
    }
    files.write_together(
        {folder / WEIGHTS: weights, folder / DESCRIPTION: json.dumps(content, ensure_ascii=False).encode()}
    )


def load(folder: Path, device: str = "auto", train: Callable[[Glosser], Glosser] = Glosser.train) -> Glosser:
    """A saved model. If its counts and weights are of no use to this code, `train` makes them anew from its data."""
    glosser = _read(folder, device)
    return glosser if glosser.engines else train(glosser)


@paused_collector()
def _read(folder: Path, device: str) -> Glosser:
    if not (folder / DESCRIPTION).is_file():
        raise FileError(folder, f"it is not a saved model: there is no {DESCRIPTION}.", remedies.TRAIN_A_MODEL)
    try:
        content = json.loads((folder / DESCRIPTION).read_bytes())
        if content["version"] > VERSION:
            raise FileError(folder, "this model was saved by a newer igtassist. Upgrade igtassist to use it.")
        weights = (folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != content["weights"]:
            raise ValueError("its weights have changed")
        if content["version"] == 1:
            content = migration.from_version_1(content)
        return _restore(content, safetensors.numpy.load(weights), device)
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        safetensors.SafetensorError,
    ) as error:
        cause = str(error).splitlines()[0][:100] if str(error) else type(error).__name__
        raise FileError(folder, f"this saved model is damaged ({cause}). Copy it again, or train it again.") from error


def _restore(content: dict[str, Any], tensors: dict[str, Any], device: str) -> Glosser:
    parses = [parse and tuple(ParsePart(*part) for part in parse) for parse in content["parses"]]
    examples = [
        Example(
            tuple(Token(t[0], t[1], t[2], t[3], t[4], parses[t[5]], parses[t[6]], tuple(t[7])) for t in tokens),
            tuple(translation.split()),
        )
        for tokens, translation in content["examples"]
    ]
    for number, others in content.get("other translations", {}).items():  # which earlier releases did not keep
        other_translations = tuple((tag, tuple(words)) for tag, words in others)
        examples[int(number)] = examples[int(number)]._replace(other_translations=other_translations)
    glosser = Glosser(
        replace(Settings(**content["settings"]), device=device, ensemble=len(content["engines"])),
        Languages(**content["languages"]),
        content["segmented"],
        examples,
        [LexiconEntry(*entry) for entry in content["lexicon"]],
        Conventions.from_json(content["conventions"]),
        Orthography(content["orthography"]["letters"], tuple(content["orthography"]["morphs"])),
        frozenset(content["approved"]),
        {key: [tuple(ParsePart(*part) for part in parse) for parse in own] for key, own in content["rejected"].items()},
    )
    glosser.conventions.labels = labels_in(examples)
    # The default engine's counts and weights mean what the code that made them meant by them.
    if glosser.settings.engine == "default" and content.get("code") != code_fingerprint():
        return glosser
    states = [State(data, State({}, tensors).group(str(number))) for number, data in enumerate(content["engines"])]
    glosser.on_any_device(lambda: glosser.restore(states))
    return glosser
