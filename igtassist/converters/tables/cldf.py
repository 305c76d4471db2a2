"""CLDF: a table of examples, the tables beside it, and the metadata that describes them."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.tables.cldf_dataset import Dataset
from igtassist.converters.tables.cldf_examples import document_of
from igtassist.converters.tables.own_cldf.layout import METADATA


def read_cldf(path: Path, options: ReadOptions) -> Document:
    return document_of(Dataset(path, options.encoding), options)


def read_unsaved(files: Mapping[str, bytes]) -> Document:
    """What our writer gave, read just as it will be once it is saved."""
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return read_cldf(Path(folder, METADATA), ReadOptions())
