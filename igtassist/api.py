"""The public Python API. Options are named as on the command line."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist.converters.document import ReadOptions
from igtassist.converters.formats import FORMATS
from igtassist.errors import FileError, FormatError
from igtassist.igt.model import Text
from igtassist.models.settings import Settings
from igtassist.project import corpus
from igtassist.project.corpus import Paths
from igtassist.workflows.convert import write_texts
from igtassist.workflows.settle import SettleReport, accept_files, reject_files
from igtassist.workflows.suggest import Filling, SuggestReport, suggest_files
from igtassist.workflows.targets import Selection
from igtassist.workflows.train import Learning, train_model

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser


def read(
    paths: Paths, *, gloss_lang: str = "", encoding: str = "", tiers: Mapping[str, str] | None = None
) -> list[Text]:
    """The texts in files or folders. Raises IgtError if a file cannot be read."""
    documents = corpus.read_all(paths, ReadOptions(encoding, gloss_lang, tuple((tiers or {}).items())))
    return [text for document in documents for text in document.texts]


def write(texts: Sequence[Text], path: str | Path, *, to: str = "", overwrite: bool = False) -> None:
    """Write texts to a new file, in the format `to` or else the one that the file's name says."""
    target = Path(path)
    by_suffix = sorted(
        (name for name, its in FORMATS.items() if its.suffix and target.name.lower().endswith(its.suffix)),
        key=lambda name: -len(FORMATS[name].suffix),
    )
    if not to and not by_suffix:
        raise FileError(target, f"its name does not say which format to write. Pass to= one of: {', '.join(FORMATS)}.")
    try:
        write_texts(texts, target, to or by_suffix[0], overwrite=overwrite)
    except FormatError as error:
        raise FileError(target, str(error)) from error


def train(
    paths: Paths,
    *,
    lexicon: Paths = (),
    engine: str = "default",
    seed: int = 0,
    device: str = "auto",
    gloss_lang: str = "",
) -> "Glosser":
    """A model trained on what people have glossed in files or folders. Raises IgtError if a file cannot be read."""
    learning = Learning(
        lexicon=lexicon,
        settings=Settings(engine, seed=seed, device=device),
        reading=ReadOptions(gloss_language=gloss_lang),
    )
    model, outcome = train_model(paths, learning)
    if outcome.failed:
        raise FileError(*outcome.failed[0])
    return model


def save(model: "Glosser", folder: str | Path) -> None:
    from igtassist.models import store

    store.save(model, Path(folder))


def load(folder: str | Path, *, device: str = "auto") -> "Glosser":
    from igtassist.models import store

    return store.load(Path(folder), device)


def suggest(
    paths: Paths,
    *,
    train: Paths = (),
    lexicon: Paths = (),
    model: "Glosser | str | Path | None" = None,
    output: str | Path | None = None,
    min_confidence: float = 0.0,
    refresh: bool = False,
    dry_run: bool = False,
    engine: str = "default",
    seed: int = 0,
    device: str = "auto",
    gloss_lang: str = "",
) -> SuggestReport:
    """Fill files as `igtassist suggest` does. Files that fail are in the report's `failed`."""
    learning = Learning(
        train,
        lexicon,
        model,
        settings=Settings(engine, seed=seed, device=device),
        reading=ReadOptions(gloss_language=gloss_lang),
    )
    return suggest_files(paths, learning, Filling(output, dry_run, refresh, min_confidence=min_confidence))


def accept(paths: Paths, *, min_confidence: float = 0.0) -> SettleReport:
    return accept_files(paths, Selection(), ReadOptions(), min_confidence=min_confidence)


def reject(paths: Paths) -> SettleReport:
    return reject_files(paths, Selection(), ReadOptions())
