"""The list of the prior's corpora."""

import csv
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_suffix(".tsv")


class SourceError(Exception):
    """A corpus cannot be fetched or read."""


class Source(NamedTuple):
    """Where one language's corpus is published."""

    name: str
    repository: str  # its address
    path: str  # a CLDF table of examples, or a DoReCo folder of ELAN files
    commit: str
    words: int  # how many of its words the shipped prior was trained on

    @property
    def is_cldf(self) -> bool:
        return self.path.endswith(".csv")

    @property
    def patterns(self) -> list[str]:
        """The files that are needed to read it, as git's patterns. They leave out the recordings' sound."""
        if not self.is_cldf:
            return [f"/{self.path}/*.eaf"]
        folder = self.path.rpartition("/")[0]
        return [f"/{folder}/*.csv", f"/{folder}/*.json"]


def read_sources(table: Path = TABLE) -> list[Source]:
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [Source(row["name"], row["repository"], row["path"], row["commit"], int(row["words"])) for row in rows]
