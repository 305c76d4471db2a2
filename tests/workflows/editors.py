"""What a linguist does to a filled file in their own program. Nothing here uses igtassist's readers or writers."""

import copy
import re

from lxml import etree

from tests import helpers, toy


class Editor:
    """`sentence` and `word` count from 0."""

    def __init__(self, folder):
        self.path = folder / self.name

    def replace_all(self, old, new):
        self.path.write_bytes(re.sub(rf"(?<=[> -]){old}\b".encode(), new.encode(), self.path.read_bytes()))


class Lines(Editor):
    """A record is a list of words, each with its cells on the three lines, and a list of other lines."""

    def _edit(self, change):
        head, *blocks = self.path.read_text("utf-8").split(self.opener)
        records = []
        for block in blocks:
            fields = re.findall(r"(?m)^\\(\S+) ?(.*)", self.opener + block)
            rows = [re.split(r" +(?!-| )", dict(fields).get(marker, "").strip()) for marker in self.markers]
            words = [[row[i] if i < len(row) and row[i] else "***" for row in rows] for i in range(len(rows[0]))]
            records.append(
                [words, [f"\\{marker} {value}" for marker, value in fields if marker not in (*self.markers, "ref")]]
            )
        change(records)
        blocks = []
        for words, others in records:
            rows = [" ".join(" ".join(word[row].split()) for word in words) for row in range(3)]
            lines = [f"\\{marker} {row}" for marker, row in zip(self.markers, rows, strict=True) if row.strip("* ")]
            blocks.append("\n".join([*self.before, *lines, *others, "", ""]))
        self.path.write_text(head + "".join(blocks), "utf-8")

    def correct(self, sentence, word, gloss):
        def change(records):
            cells = records[sentence][0][word]
            cells[2] = re.sub(r"^[^ -]+", gloss, cells[2])

        self._edit(change)

    def insert(self, sentence, word, form, gloss):
        self._edit(lambda records: records[sentence][0].insert(word, [form, form, gloss]))

    def split(self, sentence, word):
        def change(records):
            words, others = records[sentence]
            records[sentence : sentence + 1] = [words[:word], []], [words[word:], others]

        self._edit(change)

    def merge(self, sentence):
        def change(records):
            (words, others), (more, later) = records[sentence : sentence + 2]
            records[sentence : sentence + 2] = [[words + more, others + later]]

        self._edit(change)

    def renumber(self):
        self._edit(lambda records: None)


class Backslash(Lines):
    name, opener, before, markers = "backslash.txt", "\\t ", [], ("t", "m", "g")
    make = staticmethod(toy.backslash)


class Toolbox(Lines):
    name, opener, before, markers = "toolbox.txt", "\\ref ", ["\\ref 1"], ("tx", "mb", "ge")
    make = staticmethod(toy.toolbox)


class Flextext(Editor):
    name = "a.flextext"
    make = staticmethod(toy.flextext)

    def _edit(self, change):
        root = etree.parse(self.path).getroot()
        change(root.findall(".//phrase"))
        helpers.write_xml(root, self.path)

    def correct(self, sentence, word, gloss):
        def change(phrases):
            phrases[sentence].findall("words/word")[word].find(".//morph/item[@type='gls'][@lang='en']").text = gloss

        self._edit(change)

    def insert(self, sentence, word, form, gloss):
        text = f'<item type="txt" lang="qaa">{form}</item>'
        new = (
            f'<word>{text}<morphemes><morph>{text}<item type="gls" lang="en">{gloss}</item></morph></morphemes></word>'
        )
        self._edit(lambda phrases: phrases[sentence].find("words").insert(word, etree.fromstring(new)))

    def split(self, sentence, word):
        def change(phrases):
            phrases[sentence].addprevious(first := etree.Element("phrase"))
            etree.SubElement(first, "words").extend(phrases[sentence].find("words")[:word])

        self._edit(change)

    def merge(self, sentence):
        def change(phrases):
            first, second = phrases[sentence : sentence + 2]
            first.find("words").extend(second.find("words"))
            first.extend(second.findall("item[@type='note']"))
            second.getparent().remove(second)

        self._edit(change)

    def renumber(self):
        self._edit(lambda phrases: None)


class Elan(Editor):
    """As ELAN does, this gives new ids to the annotations that it moves."""

    name = "a.eaf"

    @staticmethod
    def make(lines, glossed):
        tiers = [
            (*tier[:1], None, "top", *tier[3:]) if tier[0] == "tx@A" else tier
            for tier in toy.elan_tiers(lines, glossed)
        ]
        return helpers.eaf([tier for tier in tiers if tier[0] not in ("ref@A", "ft@A")]).decode()

    def _edit(self, change):
        self._root = etree.parse(self.path).getroot()
        self._sentences = self._root.findall("TIER[@TIER_ID='tx@A']/*/*")
        self._words = [self._under(sentence, "mot@A") for sentence in self._sentences]
        change()
        tier = self._root.find("TIER[@TIER_ID='mot@A']")
        tier[:] = [word.getparent() for words in self._words for word in words]
        for sentence, words in zip(self._sentences, self._words, strict=True):
            sentence[0].text = " ".join(word[0].text for word in words)
            for previous, word in zip([None, *words], words, strict=False):
                word.set("ANNOTATION_REF", sentence.get("ANNOTATION_ID"))
                word.attrib.pop("PREVIOUS_ANNOTATION", None)
                word.attrib.update(
                    {"PREVIOUS_ANNOTATION": previous.get("ANNOTATION_ID")} if previous is not None else {}
                )
        new = {old: f"a{n}" for n, old in enumerate(reversed(self._root.xpath("//@ANNOTATION_ID")), 1)}
        for element in self._root.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"):
            element.attrib.update({key: new[value] for key, value in element.items() if "ANNOTATION" in key})
        helpers.write_xml(self._root, self.path)

    def _under(self, parent, tier):
        return self._root.xpath(
            "TIER[@TIER_ID=$tier]/*/*[@ANNOTATION_REF=$id]", tier=tier, id=parent.get("ANNOTATION_ID")
        )

    def _add(self, tier, parent, value):
        wrapper = etree.SubElement(self._root.find(f"TIER[@TIER_ID='{tier}']"), "ANNOTATION")
        new = etree.SubElement(
            wrapper, "REF_ANNOTATION", ANNOTATION_ID=f"new-{tier}", ANNOTATION_REF=parent.get("ANNOTATION_ID")
        )
        etree.SubElement(new, "ANNOTATION_VALUE").text = value
        return new

    def correct(self, sentence, word, gloss):
        def change():
            self._under(self._under(self._words[sentence][word], "mb@A")[0], "ge@A")[0][0].text = gloss

        self._edit(change)

    def insert(self, sentence, word, form, gloss):
        def change():
            self._words[sentence].insert(word, new := self._add("mot@A", self._sentences[sentence], form))
            self._add("ge@A", self._add("mb@A", new, form), gloss)

        self._edit(change)

    def split(self, sentence, word):
        def change():
            first, order = self._sentences[sentence], self._root.find("TIME_ORDER")
            start, end = (
                int(order.find(f"*[@TIME_SLOT_ID='{first.get(f'TIME_SLOT_REF{n}')}']").get("TIME_VALUE"))
                for n in (1, 2)
            )
            etree.SubElement(
                order, "TIME_SLOT", TIME_SLOT_ID=(slot := f"ts{len(order) + 1}"), TIME_VALUE=str((start + end) // 2)
            )
            first.getparent().addnext(second := copy.deepcopy(first.getparent()))
            second[0].attrib.update({"ANNOTATION_ID": "second", "TIME_SLOT_REF1": slot})
            first.set("TIME_SLOT_REF2", slot)
            self._sentences.insert(sentence + 1, second[0])
            self._words[sentence : sentence + 1] = self._words[sentence][:word], self._words[sentence][word:]

        self._edit(change)

    def merge(self, sentence):
        def change():
            second = self._sentences.pop(sentence + 1)
            self._sentences[sentence].set("TIME_SLOT_REF2", second.get("TIME_SLOT_REF2"))
            second.getparent().getparent().remove(second.getparent())
            self._words[sentence] += self._words.pop(sentence + 1)

        self._edit(change)

    def renumber(self):
        self._edit(lambda: None)


EDITORS = [Backslash, Toolbox, Flextext, Elan]
