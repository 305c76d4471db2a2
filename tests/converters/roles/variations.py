"""Versions of a real file that must get the same roles as the file itself, or a question.

python -m tests.converters.roles.variations [NAME...] tries them on all real files, or on those with these names.
"""

import itertools
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lxml import etree

import igtassist
from tests.helpers import CORPORA, document, every_fifth, strip_eaf, teacher_for, write_xml

SIZES = (10, 30, 100, 300)
GLOSS_ROLES = ("gloss", "word-gloss", "other gloss")
ANALYSIS_ROLES = (*GLOSS_ROLES, "morph", "category", "citation", "homograph", "type")


def files():
    patterns = ("elan/*.eaf", "doreco/*.eaf", "toolbox/*.txt", "daakaka/texts.sfm")
    patterns += ("many-languages/*.txt", "languages/*.txt", "sigmorphon2023/*/*covered", "sigmorphon2023-100/**/*")
    found = (path for pattern in patterns for path in sorted(CORPORA.glob(pattern)))
    return [path for path in found if path.is_file() and not path.name.startswith(("SOURCES", "LICEN", "README"))]


def lower_labels(gloss):
    return re.sub(r"[^\W\d_]+", lambda word: word[0].lower() if word[0].isupper() else word[0], gloss)


def damaged(line, chance):
    """A gloss line that has lost words, lost its boundaries, or gained a remark."""
    tokens = line.split()
    harm = chance.randrange(3)
    if harm == 0:
        return " ".join(tokens[:-2])
    if harm == 1:
        return " ".join(token.replace("-", ".").replace("=", ".") for token in tokens[1:])
    return " ".join([*tokens, "check", "this"])


class BackslashFile:
    def __init__(self, path):
        self.text = path.read_bytes().decode("utf-8", "ignore")
        opener = "ref" if "\\ref" in self.text else "t"
        self.head, *self.records = re.split(rf"(?m)^(?=\\{opener}\s)", self.text)

    def save(self, target):
        target.write_bytes(self.text.encode())

    def save_excerpt(self, target, first, size):
        target.write_bytes((self.head + "".join(self.records[first : first + size])).encode())

    def _changed(self, text, names, change):
        markers = "|".join(re.escape(name) for name in names) or "$^"
        return re.sub(rf"(?m)^((?:{markers}) )([^\r\n]*)", lambda line: line[1] + change(line[2]), text)

    def save_lower_case(self, target, names):
        target.write_bytes(self._changed(self.text, names, lower_labels).encode())

    def save_damaged(self, target, names):
        chance, count = random.Random(1), itertools.count()
        text = self._changed(self.text, names, lambda line: line if next(count) % 3 else damaged(line, chance))
        target.write_bytes(text.encode())

    def save_unfinished(self, target, names):
        records = self.records[:1000]
        for number, record in enumerate(records):
            if every_fifth(number, len(records)):
                records[number] = self._changed(record, names, lambda _: "")
        target.write_bytes((self.head + "".join(records)).encode())

    def count(self, read):
        return len(self.records)


class ElanFile:
    def __init__(self, path):
        self.path = path

    def save(self, target):
        target.write_bytes(self.path.read_bytes())

    def save_excerpt(self, target, first, size):
        """The annotations in the time of some sentences, with all that hangs from them."""
        spoken = self._spoken[first : first + size]
        start, end = spoken[0].start, max(sentence.end for sentence in spoken)
        root = etree.parse(self.path).getroot()
        times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
        kept = set()
        for tier in sorted(root.iter("TIER"), key=lambda tier: self._depth(root, tier)):
            time = 0
            for wrapper in list(tier):
                annotation = wrapper[0]
                if annotation.tag == "REF_ANNOTATION":
                    is_kept = annotation.get("ANNOTATION_REF") in kept
                else:
                    time = int(times[annotation.get("TIME_SLOT_REF1")] or time)  # else that of the one before
                    is_kept = start <= time < end
                if is_kept:
                    kept.add(annotation.get("ANNOTATION_ID"))
                else:
                    tier.remove(wrapper)
        write_xml(root, target)

    def _depth(self, root, tier):
        parents = root.xpath("TIER[@TIER_ID=$name]", name=tier.get("PARENT_REF", ""))
        return 1 + self._depth(root, parents[0]) if parents else 0

    def _values(self, root, names):
        return [root.xpath("TIER[@TIER_ID=$name]//ANNOTATION_VALUE[text()]", name=name) for name in names]

    def save_lower_case(self, target, names):
        root = etree.parse(self.path).getroot()
        for value in itertools.chain(*self._values(root, names)):
            value.text = lower_labels(value.text)
        write_xml(root, target)

    def save_damaged(self, target, names):
        root, chance = etree.parse(self.path).getroot(), random.Random(1)
        for values in self._values(root, names):
            for value in values[::3]:
                value.text = damaged(value.text, chance)
        write_xml(root, target)

    def save_unfinished(self, target, names):
        strip_eaf(self.path, target, roles=ANALYSIS_ROLES)

    def count(self, read):
        self._spoken = [sentence for sentence in read.sentences if any(word.is_word for word in sentence.words)]
        return len(self._spoken)


def variations(source, folder):
    """Saves the file itself and then each version of it. Yields each with its name."""
    file = ElanFile(source) if source.suffix == ".eaf" else BackslashFile(source)

    def path_for(name):
        return folder / f"{name}{source.suffix or '.txt'}"

    file.save(path_for("whole"))
    yield "whole", path_for("whole")
    whole = document(path_for("whole"))
    count = file.count(whole)
    for size in (size for size in SIZES if size < count):
        for place, first in (("first", 0), ("middle", (count - size) // 2), ("last", count - size)):
            file.save_excerpt(path_for(name := f"{place} {size}"), first, size)
            yield name, path_for(name)
    glosses = [name for role in GLOSS_ROLES for name in whole.roles.get(role, ())]
    file.save_lower_case(path_for("lower case"), glosses)
    yield "lower case", path_for("lower case")
    file.save_damaged(path_for("damaged"), glosses)
    yield "damaged", path_for("damaged")
    file.save_unfinished(path := path_for("suggested"), [n for r in ANALYSIS_ROLES for n in whole.roles.get(r, ())])
    igtassist.suggest(path, train=teacher_for(path), engine="lookup")
    yield "suggested", path
    path_for("accepted").write_bytes(path.read_bytes())
    igtassist.accept(path_for("accepted"))
    yield "accepted", path_for("accepted")


def roles_by_name(read):
    found = {}
    for role, names in read.roles.items():
        for name in names:
            found.setdefault(name.removeprefix("\\"), set()).add(role)
    return found


def differences(whole, other):
    """The tiers or markers of both that have other roles. One that holds no word in the other need have no role."""
    expected, found = roles_by_name(whole), roles_by_name(other)
    in_whole = {profile.track.name for profile in whole.survey.profiles if profile.size}
    wrong = {}
    for profile in other.survey.profiles:
        name = profile.track.name
        if name in in_whole and expected.get(name) != found.get(name) and (profile.size or name in found):
            wrong[name] = (sorted(expected.get(name, ())), sorted(found.get(name, ())))
    return wrong


def verdicts(versions):
    """For each version after the first: `same`, `question`, or its other roles."""
    versions = iter(versions)
    whole = document(next(versions)[1])
    for name, path in versions:
        other = document(path)
        yield name, "question" if other.doubt else differences(whole, other) or "same"


def main(names):
    totals = Counter()
    for source in files():
        if not names or source.name in names:
            with tempfile.TemporaryDirectory() as folder:
                for name, verdict in verdicts(variations(source, Path(folder))):
                    totals[verdict if isinstance(verdict, str) else "other roles"] += 1
                    if verdict != "same":
                        print(f"{source.name}, {name}: {verdict}", flush=True)
    print(dict(totals))


if __name__ == "__main__":
    main(sys.argv[1:])
