"""The table of languages: an ID for each language tag, and back."""

import re
from itertools import count

from igtassist.converters.tables.cldf_dataset import Dataset
from igtassist.converters.tables.own_cldf.layout import Row, name_in_language
from igtassist.converters.tables.own_cldf.lists import cell_of
from igtassist.igt import language_tags
from igtassist.igt.language_names import Scheme, scheme_of, tag_for

UNDECLARED = "und"


class LanguageTable:
    """The languages that a dataset has referred to so far."""

    def __init__(self) -> None:
        self.ids: dict[str, str] = {}  # by tag
        self._column_names: set[str] = set()

    def id_of(self, tag: str) -> str:
        if tag not in self.ids:
            self.ids[tag] = self._new_id(tag)
        return self.ids[tag]

    def _new_id(self, tag: str) -> str:
        """IDs also go into the names of columns, which must differ in more than their case and their hyphens."""
        language_id = usual = re.sub(r"[^A-Za-z0-9_-]", "_", tag or UNDECLARED)
        numbers = count(2)
        while (name := name_in_language("", language_id).lower()) in self._column_names:
            language_id = f"{usual}-{next(numbers)}"
        self._column_names.add(name)
        return language_id

    def rows(self) -> list[Row]:
        return [
            {"ID": language_id, "Name": tag or UNDECLARED, "Language_Tag": tag} | _codes(tag)
            for tag, language_id in self.ids.items()
        ]


def _codes(tag: str) -> Row:
    """The ISO code or the Glottocode that a tag holds."""
    import iso639  # which loads its tables

    if scheme_of(tag) is Scheme.GLOTTOCODE:
        return {"Glottocode": tag.rpartition("-")[2]}
    code = re.split(r"[-_]", tag.lower())[0]
    if language_tags.primary(code) and iso639.is_language(code, ("pt1", "pt2b", "pt2t", "pt3")):
        return {"ISO639P3code": iso639.Lang(code).pt3}
    return {}


def tags_by_id(dataset: Dataset) -> dict[str, str]:
    """A language that had no tag may since have been given a code."""
    table = dataset.table("LanguageTable")
    found = {}
    for record in table.records() if table else ():
        code = record["iso639P3code"] or record["glottocode"]
        found[cell_of(record, "ID")] = cell_of(record, "Language_Tag") or (tag_for(code) if code else "")
    return found
