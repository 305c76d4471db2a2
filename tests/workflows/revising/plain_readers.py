"""Readers that share no code with igtassist. Each gives a file's sentences, as the text of each line by its name."""

import re
import unicodedata
from collections import defaultdict

from lxml import etree


def _joined(lines):
    texts = {name: unicodedata.normalize("NFC", " ".join(" ".join(values).split())) for name, values in lines.items()}
    return {name: text for name, text in texts.items() if text}


def _toolbox(path):
    for record in re.split(r"(?m)^(?=\\ref\b)", path.read_text("utf-8")):
        lines = defaultdict(list)
        for marker, value in re.findall(r"(?ms)^\\(\S+)(.*?)(?=^\\|\Z)", record):
            lines[marker].append(value)
        yield _joined(lines)


def _elan(path):
    sentences, parents = defaultdict(lambda: defaultdict(list)), {}
    annotations = etree.parse(path).xpath("TIER/ANNOTATION/*")
    for annotation in annotations:
        parents[annotation.get("ANNOTATION_ID")] = annotation.get("ANNOTATION_REF")
    for annotation in annotations:
        top = annotation.get("ANNOTATION_ID")
        while parents[top]:
            top = parents[top]
        tier = annotation.getparent().getparent().get("TIER_ID").partition("@")[0]
        sentences[top][tier].append(annotation.findtext("ANNOTATION_VALUE"))
    return map(_joined, sentences.values())


def _flextext(path):
    for phrase in etree.parse(path).xpath("//phrases/*"):
        lines = defaultdict(list)
        for item in phrase.iter("item"):
            lines[f"{item.getparent().tag} {item.get('type')}"].append(item.text or "")
        yield _joined(lines)


def sentences_in(path):
    return list({".eaf": _elan, ".flextext": _flextext}.get(path.suffix, _toolbox)(path))
