"""Small originals, and their texts as they come back from FLEx. The language and its glosses are model-labelled.

A sentence is written as `ev-ler:house-PL gel-di:come-PST .`, with `word/morphs:glosses` where the two are spelled
differently. A `?` before a word makes its analysis a guess.
"""

from lxml import etree

from tests.helpers import eaf, write_xml

STORY = (
    "adam:man ev-den:house-ABL çık-tı:leave-PST",
    "köpek-ler:dog-PL bahçe-de:garden-LOC uyu-du:sleep-PST",
    "kadın:woman su:water getir-di:bring-PST",
    "çocuk-lar:child-PL okul-a:school-DAT git-ti:go-PST",
    "sonra:then yağmur:rain başla-dı:begin-PST",
)


def forms(sentence):
    tokens = (token.lstrip("?").partition(":")[0] for token in sentence.split())
    return [token.partition("/")[0] if "/" in token or len(token) == 1 else token.replace("-", "") for token in tokens]


def text_of(sentence):
    return " ".join(forms(sentence))


def tiers(story=STORY, *, words=False, empty=False, speaker="A", offset=0, kind="sub"):
    """A transcription and its translation. Sentence N begins at N times ten seconds."""

    def tier(name, parent, kind, values):
        more = {"speaker": speaker, "offset": offset, "type": name}
        return f"{name}@{speaker}", parent and f"{parent}@{speaker}", kind, values, more

    found = [tier("tx", None, "top", list(map(text_of, story)))]
    found.append(tier("ft", "tx", "as", [f"This is what was said, part {n}." for n in range(len(story))]))
    if words or empty:
        found.append(tier("mot", "tx", kind, list(map(forms, story)) if words else []))
    if empty:
        found += [tier("mb", "mot", "sub", []), tier("ge", "mb", "as", [])]
    return found


def original(folder, *own, header="", name="story.eaf"):
    (folder / name).write_bytes(eaf([tier for speaker in own or [tiers()] for tier in speaker], header))
    return folder / name


def _item(parent, kind, language, text):
    etree.SubElement(parent, "item", type=kind, lang=language).text = text


def _word(words, token, form, language):
    word = etree.SubElement(words, "word")
    _item(word, "txt" if any(map(str.isalnum, form)) else "punct", "qaa", form)
    morphs, _, glosses = token.lstrip("?").rpartition("/")[2].partition(":")
    if not glosses:
        return
    morphemes = etree.SubElement(word, "morphemes", {"analysisStatus": "guess"} if token[0] == "?" else {})
    for index, (morph, gloss) in enumerate(zip(morphs.split("-"), glosses.split("-"), strict=True)):
        element = etree.SubElement(morphemes, "morph", type="suffix" if index else "stem")
        _item(element, "txt", "qaa", f"-{morph}" if index else morph)
        _item(element, "gls", language, gloss)
    if token[0] != "?":
        _item(word, "gls", language, glosses)  # as `flex-import` makes it up


def timed(story=STORY, offset=0, speaker="A"):
    return [(sentence, offset + 10_000 * n, offset + 10_000 * (n + 1), speaker) for n, sentence in enumerate(story)]


def glossed(folder, *texts, language="en"):
    """Each text is a list of sentences, each alone or with its start, its end and its speaker."""
    root = etree.Element("document", version="3")
    for number, sentences in enumerate(texts or [timed()]):
        text = etree.SubElement(root, "interlinear-text")
        _item(text, "title", "en", f"Text {number + 1}")
        phrases = etree.SubElement(etree.SubElement(etree.SubElement(text, "paragraphs"), "paragraph"), "phrases")
        for own in sentences:
            sentence, *setting = [own] if isinstance(own, str) else own
            names = ("begin-time-offset", "end-time-offset", "speaker")
            phrase = etree.SubElement(phrases, "phrase", dict(zip(names, map(str, setting), strict=False)))
            words = etree.SubElement(phrase, "words")
            for token, form in zip(sentence.split(), forms(sentence), strict=True):
                _word(words, token, form, language)
    return write_xml(root, folder / "back.flextext")


def tier_names(path):
    return etree.parse(path).xpath("TIER/@TIER_ID")


def held(path, speaker="A"):
    """A speaker's sentences in the notation above, as lxml finds them on tiers of words, morphs and glosses."""
    root = etree.parse(path).getroot()

    def under(parent, *names):
        paths = (f"TIER[@TIER_ID='{name}@{speaker}']//*[@ANNOTATION_REF=$id]" for name in names)
        return root.xpath("|".join(paths), id=parent.get("ANNOTATION_ID"))

    def token(word):
        morphs = under(word, "mb", "morph")
        cut = "-".join(morph[0].text.strip("-") for morph in morphs)
        glosses = "-".join(gloss[0].text for morph in morphs for gloss in under(morph, "ge", "gloss"))
        spelled = cut if cut.replace("-", "") == word[0].text else f"{word[0].text}/{cut}"
        flags = [flag[0].text for flag in under(word, "review")]
        return f"{'?' if flags == ['guess'] else ''}{spelled}:{glosses}" if morphs else word[0].text

    sentences = root.xpath(f"TIER[@TIER_ID='tx@{speaker}']/ANNOTATION/*")
    return tuple(" ".join(map(token, under(sentence, "mot", "word"))) for sentence in sentences)


def changed(story, **sentences):
    """`s1="…"` stands for the second sentence."""
    return tuple(sentences.get(f"s{number}", sentence) for number, sentence in enumerate(story))
