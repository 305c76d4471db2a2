"""Layouts with known roles and meaningless names are generated, and their roles are found again."""

import random

import pytest

from igtassist.converters.document import ReadOptions
from igtassist.converters.eaf.document import EafDocument
from tests import toy
from tests.helpers import eaf

DISTRACTORS = ("comments", "codes", "phones", "references", "spelling", "old analysis", "loose comments")
REMARKS = ["check this with the speaker", "there is noise here", "is that a loan?", "she laughs at this"]
CYRILLIC = str.maketrans("ptkmnslwyrgbaeiou", "пткмнслвйргбаеиоу")


def speaker_tiers(plan, lines, glossed, chance):
    """Each tier as (its own name, parent, kind, values, role)."""
    done, above = lines[:glossed], "ref" if plan["root"] != "text" else "tx"
    references = [f"rec_{chance.randrange(9)}{n:03}" if plan["root"] == "numbered" else "" for n in range(len(lines))]
    texts = [line.text for line in lines]
    if above == "ref":
        yield "ref", None, "top", references, None
    yield "tx", None if above == "tx" else "ref", "top" if above == "tx" else plan["text"], texts, "text"
    if plan["translation"]:
        yield "ft", above, plan["translation"], [getattr(line, plan["language"]) for line in lines], "translation"
    if plan["shape"] == "lines":
        yield "mb", "tx", "as", [plan["gap"].join(line.hyphenated("form")) for line in done], "morph"
        yield (
            "ge",
            chance.choice(["tx", "mb"]),
            "as",
            [plan["gap"].join(line.hyphenated("gloss")) for line in done],
            "gloss",
        )
    elif plan["shape"] != "text only":
        forms = [line.hyphenated("form") if plan["shape"] == "hyphenated" else line.forms for line in lines]
        yield "wd", plan["words under"] if above == "ref" else "tx", plan["word"], forms, "word"
        if plan["shape"] == "hyphenated":
            yield "ge", "wd", plan["gloss"], toy.hyphenated(done, "gloss"), "gloss"
        elif plan["shape"] == "morphs":
            yield "mb", "wd", plan["morph"], toy.morph_forms(done), "morph"
            below = [("ge", "gloss", "gloss"), *[("ps", "category", "category")] * plan["categories"]]
            for name, field, role in below[:: plan["order"]]:
                values = [value if chance.random() > 0.05 else "" for value in toy.per_morph(done, field)]
                yield name, "mb", plan["gloss"], values, role
        if "phones" in plan["distractors"]:
            yield "ph", "wd", "in", [list(form) for line in lines for form in line.forms], None
    others = {
        "comments": [chance.choice(REMARKS) if n % 4 == 3 else None for n in range(len(lines))],
        "codes": [chance.choice(["Q", "A", "X"]) for _ in lines],
        "references": [f"{n + 3}/Feb/2014" for n in range(len(lines))],
        "spelling": [text.translate(CYRILLIC) for text in texts],
        "old analysis": [" ".join(line.hyphenated("gloss")) for line in lines] if plan["shape"] == "morphs" else [],
    }
    yield from ((name, "tx", "as", values, None) for name, values in others.items() if name in plan["distractors"])


def generate(seed):
    chance = random.Random(seed)
    word = chance.choice(["sub", "in", "ts"])
    plan = {
        "root": chance.choice(["text", "numbered", "blank"]),
        "text": chance.choice(["as", "as", "sub", "ts"]),
        "translation": chance.choice(["as", "as", "sub", None]),
        "language": chance.choice(["english", "spanish"]),
        "shape": chance.choice(["morphs", "morphs", "morphs", "hyphenated", "lines", "words only", "text only"]),
        "words under": chance.choice(["ref", "tx"]),
        "word": word,
        "morph": chance.choice(["sub", word]),
        "gloss": chance.choice(["as", "as", "sub"]),
        "gap": chance.choice(" \t"),
        "categories": chance.random() < 0.5,
        "order": chance.choice([1, -1]),
        "distractors": chance.sample(DISTRACTORS, chance.randrange(4)),
    }
    tiers, roles, names = [], {}, {}
    for speaker in range(chance.randint(1, 4)):
        # Later speakers may say little, and have nothing glossed yet.
        count = chance.randint(3, 20) if speaker else chance.randint(10, 30)
        glossed = chance.choice([0, count // 2, count]) if speaker else chance.randint(8, count)
        lines = toy.sentences(count, seed=chance.random(), language=seed)
        for name, parent, kind, values, role in speaker_tiers(plan, lines, glossed, chance):
            alias = names.setdefault(name, f"z{len(names)}")
            extra = {"type": f"{alias}{kind}", "speaker": f"S{speaker}", "offset": 1_000_000 * speaker}
            tiers.append((f"{alias}@S{speaker}", parent and f"{names[parent]}@S{speaker}", kind, values, extra))
            roles.setdefault(role, {})[tiers[-1][0]] = any(values)
    if "loose comments" in plan["distractors"]:
        tiers.append(("z99", None, "top", REMARKS, {"offset": 2000}))
    return eaf(tiers), roles


@pytest.mark.parametrize("seeds", [range(start, start + 50) for start in range(0, 200, 50)], ids=str)
def test_generated_roles_are_found_again(seeds):
    for seed in seeds:
        data, true = generate(seed)
        read = EafDocument(data, ReadOptions())
        for role in ("text", "word", "morph", "gloss", "category", "translation"):
            wanted, found = true.get(role, {}), set(read.roles.get(role, ()))
            assert {name for name, is_filled in wanted.items() if is_filled} <= found <= set(wanted), (seed, role)
        assert not read.doubt and "other gloss" not in read.roles, seed
