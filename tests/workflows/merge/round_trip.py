"""Real ELAN files are stripped, sent to FLEx, glossed and changed there, and merged home.

Each analysis gets a number in its first gloss, by which lxml finds it again, whatever tiers it has been put on.
`python -m tests.workflows.merge.round_trip [--no-times] [--seed N] [NAME...]` prints the figures.
"""

import argparse
import random
import re
import tempfile
import time
import unicodedata
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path

from lxml import etree

import igtassist
from tests.helpers import CORPORA, document, eaf_faults, sources, words, write_xml

# What is taken out: the glosses, the values below the words, their annotations, the words too, or all those tiers.
STRIPPINGS = ("glosses", "values", "analyses", "words", "tiers")
_NUMBER = re.compile(r"\.q(\d+)q")
_TIMES = ("begin-time-offset", "end-time-offset")


def glossed_files():
    return [CORPORA / "elan" / row["file"] for row in sources("elan") if int(row["glossed_morphs"])]


def _letters(text):
    text = re.sub(r"^<<\w+>", "", text)  # a word tier may label a false start that the transcription has bare
    return "".join(c for c in unicodedata.normalize("NFD", text.lower()) if c.isalnum() and c not in "øʼ")


def numbers_in(element):
    return {int(number) for number in _NUMBER.findall(" ".join(element.itertext()))}


def strip(source, target, stripping):
    root, roles = etree.parse(source).getroot(), document(source).roles
    row = next((row for row in sources("elan") if row["file"] == source.name), None)
    word_tiers = [row["word_tier"]] if row else roles.get("word", [])
    tiers = {tier.get("TIER_ID"): tier for tier in root.iter("TIER")}
    words = {name for name in tiers if any(fnmatchcase(name, pattern) for pattern in word_tiers)}
    doomed = {*roles.get("gloss", ())}
    if stripping == "glosses":
        words = set()
    else:
        doomed.update(roles.get("morph", ()))
    if stripping in ("words", "tiers") and "text" in roles:  # else the words are the only transcription
        doomed |= words
    for _ in tiers:
        doomed |= {name for name, tier in tiers.items() if tier.get("PARENT_REF") in doomed | words}
    for name in doomed:
        if stripping == "tiers":
            root.remove(tiers[name])
        elif stripping == "values":
            for value in tiers[name].iter("ANNOTATION_VALUE"):
                value.text = value.text if name.startswith("ph@") else None  # DoReCo's phones stay
        else:
            tiers[name][:] = []
    return write_xml(root, target)


@dataclass
class Expected:
    start: str  # the times of its sentence
    end: str
    spellings: set[str]  # of its word, before and after it was changed


class Flex:
    """A file for import, as a linguist works on it."""

    def __init__(self, path, seed):
        self.root, self.chance = etree.parse(path).getroot(), random.Random(seed)
        self.expected: dict[int, Expected] = {}
        self.new: set[int] = set()

    @property
    def phrases(self):
        return self.root.findall(".//phrase")

    def gloss_as(self, gold):
        """Each sentence gets the words and the analyses that the glossed file has at its times."""
        theirs = {}
        for phrase in etree.parse(gold).iter("phrase"):
            theirs.setdefault((*map(phrase.get, _TIMES), phrase.get("speaker")), []).append(phrase)
        for phrase in self.phrases:
            if twins := theirs.get((*map(phrase.get, _TIMES), phrase.get("speaker"))):
                phrase.replace(phrase.find("words"), twins.pop(0).find("words"))
        for phrase in self.phrases:
            for word in phrase.iterfind("words/word"):
                self._number(word, *map(phrase.get, _TIMES))

    def _number(self, word, start, end):
        glosses, own = word.xpath("morphemes/morph/item[@type='gls']"), word.find("item[@type='gls']")
        if gloss := (glosses or word.xpath("item[@type='gls']"))[:1]:
            number = len(self.expected)
            if glosses and own is not None:
                own.text = own.text.replace(gloss[0].text.strip("-="), gloss[0].text.strip("-=") + f".q{number}q", 1)
            gloss[0].text = re.sub(r"(?=[-=]*$)", f".q{number}q", gloss[0].text, count=1)
            self.expected[number] = Expected(start, end, {_letters(word[0].text)})

    def _spell(self, word, form):
        word[0].text = form
        for number in numbers_in(word):
            self.expected[number].spellings.add(_letters(form))

    def _words(self, phrase):
        return [word for word in phrase.iterfind("words/word") if word[0].get("type") == "txt"]

    def change(self):
        """A fifth of the sentences are changed, and some are new."""
        spoken = [phrase for phrase in self.phrases if self._words(phrase)]
        baselines = {phrase: self._baseline(phrase) for phrase in self.phrases}
        changes = [self.respell, self.split, self.join, self.respell_all, self.split, self.join]
        changes += [self.split_word, self.join_words]
        for turn, index in enumerate(range(self.chance.randrange(5), len(spoken) - 1, 5)):
            changes[turn % len(changes)](spoken[index], spoken[index + 1])
        for phrase in self.chance.sample(self.phrases, min(5, len(spoken) // 8)):
            self.add_after(phrase)
        for phrase in self.phrases:
            if self._baseline(phrase) != baselines.get(phrase):
                for baseline in phrase.findall("item[@type='txt']"):
                    baseline.text = self._baseline(phrase)

    def _baseline(self, phrase):
        return " ".join(word[0].text or "" for word in phrase.iterfind("words/word"))

    def respell(self, phrase, _):
        word = self.chance.choice(self._words(phrase))
        self._spell(word, word[0].text + "h")

    def respell_all(self, phrase, _):
        for word in self._words(phrase):
            self._spell(word, word[0].text.replace("a", "aa").replace("u", "o"))
            for morph in word.xpath("morphemes/morph/item[@type='txt']"):
                morph.text = morph.text.replace("a", "aa").replace("u", "o")

    def split(self, phrase, _):
        if len(words := self._words(phrase)) < 2:
            return
        cut, second = phrase.find("words").index(self.chance.choice(words[1:])), deepcopy(phrase)
        del phrase.find("words")[cut:], second.find("words")[:cut]
        phrase.addnext(second)
        way = self.chance.choice(("first", "both", "shared"))
        if way == "first":
            for name in (*_TIMES, "speaker"):
                second.attrib.pop(name, None)
        elif way == "shared":
            middle = str(sum(int(phrase.get(name)) for name in _TIMES) // 2)
            phrase.set(_TIMES[1], middle)
            second.set(_TIMES[0], middle)

    def join(self, phrase, following):
        phrase.find("words").extend(following.find("words"))
        following.getparent().remove(following)
        if self.chance.random() < 0.5:
            phrase.set(_TIMES[1], following.get(_TIMES[1]))

    def split_word(self, phrase, _):
        """A word is split between its morphs."""
        for word in self._words(phrase):
            morphs = [morph.findtext("item[@type='txt']").strip("-=") for morph in word.iterfind("morphemes/morph")]
            if len(morphs) > 1 and "".join(morphs) == word[0].text:
                second = deepcopy(word)
                del word.find("morphemes")[1:], second.find("morphemes")[:1], word[2:], second[2:]
                self._spell(word, morphs[0])
                second[0].text = "".join(morphs[1:])
                word.addnext(second)
                return

    def join_words(self, phrase, _):
        for word, following in pairwise(phrase.find("words")):
            if all(own.find("morphemes/morph/item[@type='gls']") is not None for own in (word, following)):
                word.find("morphemes").extend(following.find("morphemes"))
                del word[2:]
                self._spell(word, word[0].text + following[0].text)
                following.getparent().remove(following)
                return

    def add_after(self, phrase):
        """A new sentence of the text's own words."""
        new = etree.Element("phrase")
        words = [word for word in self.root.iterfind(".//words/word") if numbers_in(word)]
        etree.SubElement(new, "words").extend(map(deepcopy, self.chance.sample(words, 4)))
        for item in new.iter("item"):
            item.text = _NUMBER.sub("", item.text or "")
        for word in new.iterfind("words/word"):
            self._number(word, "", "")
        self.new |= numbers_in(new)
        phrase.addnext(new)

    def drop_times(self):
        for phrase in self.phrases:
            for name in (*_TIMES, "speaker"):
                phrase.attrib.pop(name, None)


class Tiers:
    """An ELAN file's annotations, each with those above it."""

    def __init__(self, path):
        root = etree.parse(path).getroot()
        self.times = {
            slot.get("TIME_SLOT_ID"): str(int(slot.get("TIME_VALUE"))) for slot in root.xpath("//*[@TIME_VALUE]")
        }
        self.tiers = {tier.get("TIER_ID"): [wrapper[0] for wrapper in tier] for tier in root.iter("TIER")}
        by_id = {cell.get("ANNOTATION_ID"): cell for cells in self.tiers.values() for cell in cells}
        self.parents = {cell: by_id.get(cell.get("ANNOTATION_REF")) for cell in by_id.values()}
        for tier in root.xpath("TIER[@PARENT_REF][ANNOTATION/ALIGNABLE_ANNOTATION]"):
            self._link_by_time(self.tiers[tier.get("TIER_ID")], self.tiers[tier.get("PARENT_REF")])

    def span(self, cell):
        return tuple(self.times.get(cell.get(name)) for name in ("TIME_SLOT_REF1", "TIME_SLOT_REF2"))

    def _link_by_time(self, cells, parents):
        ending = {cell.get("TIME_SLOT_REF2"): cell for cell in cells}
        timed = [(*map(int, self.span(parent)), parent) for parent in parents if all(self.span(parent))]
        for cell in cells:
            first = cell
            while not self.span(first)[0]:
                first = ending[first.get("TIME_SLOT_REF1")]
            start = int(self.span(first)[0])
            self.parents[cell] = next((parent for begin, end, parent in timed if begin <= start < end), None)

    def above(self, cell):
        while (cell := self.parents[cell]) is not None:
            yield cell

    def numbered(self):
        """Each numbered gloss, with the times of its sentence and the values that it stands under."""
        for cell in self.parents:
            for index, token in enumerate((cell[0].text or "").split()):
                for number in _NUMBER.findall(token):
                    above = list(self.above(cell))
                    values = [parent[0].text or "" for parent in above]
                    if len(above) == 1:  # whole lines
                        values = values[0].split()[index : index + 1]
                    yield int(number), [self.span(parent) for parent in above], values

    def values(self, name):
        return {(cell.get("ANNOTATION_ID"), self.span(cell), cell[0].text) for cell in self.tiers[name] if cell[0].text}


def _through_flex(source, original, seed):
    for path, name in ((source, "gold"), (original, "out")):
        texts = igtassist.read(path)
        texts[0].media = texts[0].media or ["story.wav"]  # FLEx keeps times only with a recording
        igtassist.write(texts, original.with_name(f"{name}.flextext"), to="flex-import")
    flex = Flex(original.with_name("out.flextext"), seed)
    flex.gloss_as(original.with_name("gold.flextext"))
    flex.change()
    return flex


def _fates(flex, report, merged, offset):
    """What has become of each numbered analysis."""
    fates = dict.fromkeys(flex.expected, "lost")
    listed = " ".join([*(item.analysis for item in report.left_out), *(item.glossed for item in report.kept)])
    fates |= dict.fromkeys(map(int, _NUMBER.findall(listed)), "listed")
    phrases = flex.phrases
    for item in report.new:
        unmatched = (word for word in phrases[item.where.number - 1].iter("word") if (word[0].text or "") in item.text)
        fates |= {number: "listed" for word in unmatched for number in numbers_in(word)}
    for number, spans, values in merged.numbered():
        expected = flex.expected[number]
        if number in flex.new or (str(int(expected.start) - offset), str(int(expected.end) - offset)) not in spans:
            fates[number] = "wrong sentence"
        else:
            fates[number] = "arrived" if expected.spellings & set(map(_letters, values)) else "other word"
    return fates


def round_trip(source, folder, stripping, *, seed=0, times=True):
    """The figures for one file, the report of its merge, and the seconds that this took."""
    original = strip(source, folder / "story.eaf", stripping)
    before, faults = original.read_bytes(), eaf_faults(original)
    old, roles = Tiers(original), document(original).roles
    flex = _through_flex(source, original, seed)
    if not times:
        flex.drop_times()
    back = write_xml(flex.root, folder / "back.flextext")
    started = time.perf_counter()
    report = igtassist.merge(back, original)
    seconds, merged = time.perf_counter() - started, Tiers(original)
    fates = _fates(flex, report, merged, _offset(original))
    # A new sentence ought to be listed, so it counts only if it is not.
    figures = Counter(fate for number, fate in fates.items() if number not in flex.new or fate != "listed")
    figures["analyses"] = len(fates) - len(flex.new)
    word_tiers = roles.get("word", ()) if "text" in roles else ()
    figures["harmed tiers"] = sum(bool(old.values(n) - merged.values(n)) for n in old.tiers if n not in word_tiers)
    figures["faults"] = (eaf_faults(original) - faults).total()
    again = igtassist.merge(back, original, dry_run=True)
    figures["changes in a second run"] = again.brought + again.reworded
    figures["new disagreements in a second run"] = len(again.kept) - len(report.kept)
    igtassist.undo(original)
    figures["other bytes after undo"] = original.read_bytes() != before
    return figures, report, seconds


def _offset(path):
    recordings = etree.parse(path).findall("HEADER/MEDIA_DESCRIPTOR")
    return int(recordings[0].get("TIME_ORIGIN", 0)) if recordings else 0


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", help="parts of names in corpora/elan, or paths")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-times", action="store_true")
    parser.add_argument("--strip", choices=STRIPPINGS, action="append")
    parser.add_argument("--why", action="store_true", help="say what was left out")
    arguments = parser.parse_args()
    paths = [path for path in glossed_files() if any(name in path.name for name in arguments.names or [""])]
    paths += [Path(name) for name in arguments.names if Path(name).is_file()]
    for path in (path for path in paths if any(word.glossed for word in words(path))):
        for stripping in arguments.strip or STRIPPINGS:
            with tempfile.TemporaryDirectory() as folder:
                options = {"seed": arguments.seed, "times": not arguments.no_times}
                figures, report, seconds = round_trip(path, Path(folder), stripping, **options)
            total, arrived = figures.pop("analyses"), figures.pop("arrived", 0)
            rest = "".join(f", {name} {count}" for name, count in (+figures).items())
            print(f"{path.name} ({stripping}): {arrived}/{total} = {arrived / total:.1%}{rest}; {seconds:.1f} s")
            for item in [*report.left_out[:6], *report.kept[:4], *report.new[:9]] if arguments.why else ():
                print("   ", *vars(item).values(), sep=" | ")


if __name__ == "__main__":
    main()
