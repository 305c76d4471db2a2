"""Damages tables and CLDF datasets at random. Each must then be read, or refused with a message about the file.

The tests run a few. For more: python -m tests.converters.table_mutations 4000
"""

import io
import json
import random
import re
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import igtassist
from igtassist.project.project import Project
from igtassist.workflows.check import check_files
from igtassist.workflows.conversion import Conversion
from igtassist.workflows.convert import convert_files
from tests.converters import test_cldf
from tests.converters.test_columns import annotations, column_for_each_tier, row_for_each_annotation
from tests.converters.test_tables import LINES, SHAPES, completed, example, saved

PIECES = ['"', "\t", ",", ";", "\n", "\r", "\0", "\ufeff", "-", "=", "<", ">", "…", "***", "'", "\\", "#N/A", "²", "١"]
PIECES += ["", " ", "0", "-1", "1e999", "9" * 5000, "1:2:3", "guess", "gloss.9=human", "Gloss", "Language", "Start"]
VALUES = [None, True, -1, 10**30, 1.5, "", "..", "\0", "x" * 5000, "examples.csv", "rot13", [], [[]], {}, {"a": 1}]
KEYS = ["separator", "null", "titles", "default", "virtual", "lang", "dialect", "delimiter", "encoding", "quoteChar"]
KEYS += ["header", "headerRowCount", "skipRows", "skipColumns", "commentPrefix", "tableSchema", "foreignKeys", "url"]
OUTPUTS = ["json", "csv", "eaf", "flextext", "cldf", "toolbox"]


def samples(folder):
    """For each input, the file to name and the files that may be damaged."""
    timed = [["Language", "Start", "End", *SHAPES["sentences"][0]]]
    timed += [[f"L{n % 2}", n, n + 0.5, *row] for n, row in enumerate(SHAPES["sentences"][1:])]
    paths = []
    for number, rows in enumerate([*SHAPES.values(), timed]):
        paths.append(saved(folder / f"{number}.csv", rows))
        paths.append(saved(folder / f"{number}.tsv", rows, "\t"))
        paths.append(saved(folder / f"{number}.xlsx", rows))
    for layout in (row_for_each_annotation, column_for_each_tier):
        paths.append(saved(folder / f"{layout.__name__}.txt", layout(annotations(in_tokens=True)), "\t"))
    paths.append(saved(folder / "no headings.csv", SHAPES["morphemes"][1:]))
    paths.append(saved(folder / "dictionary.csv", [["Form", "Gloss"], *(row[2:4] for row in SHAPES["morphemes"][1:9])]))
    paths.append(folder / "typed.txt")
    paths[-1].write_text("\n".join(example(n, line, "four") for n, line in enumerate(LINES, 1)), "utf-8")
    for to in ("csv", "xlsx", "cldf"):
        igtassist.write([completed()], folder / f"own.{to}", to=to)
    found = [(path, [path]) for path in (*paths, folder / "own.csv", folder / "own.xlsx")]
    rows = [[*row, "eng", "", "t", n] for each in "ABC" for n, row in enumerate(test_cldf.toy_rows(each, 0, 3))]
    more = {"In": "metaLanguageReference", "Of": "exampleReference", "Text_ID": "", "At": "position"}
    datasets = [test_cldf.dataset(folder / "other", rows, more, test_cldf.LISTED)]
    datasets.append(folder / "own.cldf/Generic-metadata.json")
    return found + [(path, [path, *sorted(path.parent.iterdir())]) for path in datasets] * 6


def damaged_bytes(data, chance):
    start = chance.randrange(len(data) + 1)
    end = start + chance.choice((0, 1, 1, 5, 50, len(data)))
    new = chance.choice((b"", chance.randbytes(2), chance.choice(PIECES).encode(), data[start:end] * 2))
    return data[:start] + new + data[end:]


def damaged_text(data, chance):
    """With some cells, attributes, names or values replaced."""
    pieces = re.split(rb'([\t,\r\n<>"]+)', data)
    for _ in range(chance.randint(1, 4)):
        new = chance.choice((chance.choice(PIECES).encode(), chance.choice(pieces[::2])))
        place = 2 * chance.randrange((len(pieces) + 1) // 2)
        pieces[place] = chance.choice((new, pieces[place] + new))
    return b"".join(pieces)


def damaged_workbook(data, chance):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        chosen = chance.choice([*old.namelist(), *["xl/worksheets/sheet1.xml"] * 10])
        for name in old.namelist():
            if name != chosen:
                new.writestr(name, old.read(name))
            elif chance.random() < 0.95:
                new.writestr(name, chance.choice((damaged_bytes, damaged_text, damaged_text))(old.read(name), chance))
    return file.getvalue()


def damaged_metadata(data, chance):
    metadata = json.loads(data)
    for table in metadata["tables"]:
        table["dialect"] = {}
    parts = [metadata]
    for part in parts:
        inner = part.values() if isinstance(part, dict) else part
        parts += [each for each in inner if isinstance(each, dict | list)]
    part = chance.choice([each for each in parts if isinstance(each, dict)])
    key = chance.choice([*part, chance.choice(KEYS)])
    if key in part and chance.random() < 0.3:
        del part[key]
    else:
        part[key] = chance.choice(VALUES)
    return json.dumps(metadata).encode()


def run(seeds, folder):
    """How many inputs were read and refused, and the internal errors."""
    inputs = samples(folder)
    outcomes, faults = Counter(), []
    for seed in seeds:
        chance = random.Random(seed)
        named, files = chance.choice(inputs)
        path = chance.choice(files)
        data = path.read_bytes()
        by_structure = {".xlsx": damaged_workbook, ".json": damaged_metadata}.get(path.suffix, damaged_text)
        path.write_bytes(chance.choice((damaged_bytes, by_structure, by_structure))(data, chance))
        failed = check_files(Project.open(named)).failed
        outcomes["refused" if failed else "read"] += 1
        if not failed:
            failed = convert_files(
                Project.open(named), folder / f"out/{seed}", Conversion(chance.choice(OUTPUTS))
            ).failed
        faults += [f"seed {seed}: {problem}" for problem in failed if problem.kind == "fault"]
        path.write_bytes(data)
    return outcomes, faults


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        counts, errors = run(range(int(sys.argv[1])), Path(scratch))
    sys.stdout.write("\n".join([*errors, f"{dict(counts)}, {len(errors)} internal errors\n"]))
    sys.exit(bool(errors))
