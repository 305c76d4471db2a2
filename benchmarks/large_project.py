"""Write a 300 MB FLEx backup of nothing but texts, analyses and entries, which is the worst case for memory.

python benchmarks/large_project.py FILE.fwbackup
"""

import random
import sys
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.flex_projects import Project

SIZE, STEMS, SUFFIXES = 300 * 2**20, 20_000, 60
chance = random.Random(0)


def made_up(syllables: int) -> str:
    return "".join(chance.choice("ptkmnslrw") + chance.choice("aeiou") for _ in range(syllables))


project = Project()
stems = [(made_up(3), made_up(3)) for _ in range(STEMS)]
suffixes = [("-" + made_up(1), made_up(2).upper()) for _ in range(SUFFIXES)]
for form, gloss in (*stems, *suffixes):
    project.entry(form.lstrip("-"), [gloss], "suffix" if form[0] == "-" else "stem")


def add_sentences(count: int) -> None:
    """One in ten is not analysed. As in speech, a few stems and suffixes are much commoner than the rest."""
    for number in range(count):
        words = [[own[int(len(own) ** chance.random()) - 1] for own in (stems, suffixes)] for _ in range(8)]
        spelled = [(stem[0] + suffix[0][1:], [stem, suffix]) for stem, suffix in words]
        if not number % 100:
            project.text = project.add("StText", project.add("Text", Name={"en": made_up(4)}), "Contents")
        project.sentence(spelled if number % 10 else [form for form, _ in spelled], " ".join(w[0][1] for w in words))


while len(data := project.data()) < SIZE:
    add_sentences(max((SIZE - len(data)) // 9000, 1000))
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED, compresslevel=1) as backup:
    backup.writestr("big.fwdata", data)
