"""Small texts to publish. Their glosses are model-labelled."""

import wave

import docx
import lxml.html

import igtassist
from igtassist import Morpheme, Sentence, Status, Text, Word
from igtassist.igt import leipzig

MARKUP = "=1+1 <script>&</script> \\input{x} 100% $_^~ #[] // --"


def sentence(morphs, glosses, translation="", **about):
    """Words with a `?` after their gloss are suggestions."""
    words = []
    for forms, gloss in zip(morphs.split(), glosses.split(), strict=True):
        word = Word(forms.replace("-", ""), leipzig.pair(forms, gloss.rstrip("?")))
        if gloss.endswith("?"):
            word.segmentation_status, word.confidence = Status.SUGGESTED, 0.5
            for morpheme in word.morphemes:
                morpheme.status = Status.SUGGESTED
        words.append(word)
    return Sentence(" ".join(word.form for word in words), words, {"en": translation} if translation else {}, **about)


def story():
    sentences = [
        sentence("kedi-ler gel-di", "cat-PL come-PST.3SG", "The cats came.", id="s-01", speaker="A", start=0, end=400),
        sentence(
            "ev-de uyu-muş", "house-LOC sleep-EVID", "He slept at home.", id="s-02", speaker="B", start=400, end=900
        ),
        sentence(
            "köpek-ler git-ti", "dog-PL? go-PST", "The dogs left.", id="s-03", speaker="A", start=65200, end=67100
        ),
        sentence("su iç-ti", "water drink-PST", "People drank water.", id="s-04", speaker="B", start=70000, end=71000),
    ]
    sentences[0].notes = ["a private note"]
    sentences[0].translations["es"] = "Vinieron los gatos."
    sentences[0].words[0].morphemes[0].category = "noun"
    sentences[0].words[0].morphemes[0].other_glosses = {"es": "gato"}
    return Text("Cats", sentences, "tr", "en", media=["file:///C:/Users/field/story.wav"])


def tones():
    return Text("Tones", [sentence("bɔ\u0301 ku\u0300-ma", "go.out word-PL", "Words go out."), sentence("bɔ", "dirt")])


def right_to_left():
    long = sentence("كتب ال-ولد رسال-ة Maria " * 8, "write.PST.3MSG DEF-boy letter-F Maria " * 8, "The boy wrote.")
    return Text("Letters", [long, sentence("הַ-יְלָד-ִים אָכְל-וּ", "DEF-child-PL eat.PST-3PL", "The children ate.")])


def markup():
    words = [
        Word("[x", [Morpheme("[x", MARKUP)]),
        Word("+", [Morpheme("+", "@")]),
        Word("a\x07b", [Morpheme("ab", "}")]),
    ]
    words += [Word(sign, [Morpheme(sign, "sign")]) for sign in '"`{}']
    return Text(MARKUP, [Sentence(MARKUP, words, {"en": MARKUP}, [MARKUP], id=MARKUP, speaker=MARKUP)])


def corpus(folder, *texts):
    """A file for each text, named after its first word or else its number."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts or (story(), tones()), 1):
        igtassist.write([text], folder / f"{text.title.lower() if text.title.isalpha() else number}.json")
    return folder


def silence(path, seconds=2):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * seconds)


def html(path):
    return lxml.html.fromstring(path.read_bytes())


def sources(path):
    return [node.text_content() for node in html(path).find_class("source")]


def abbreviations(path):
    return {term.text_content(): term.getnext().text_content() for term in html(path).iter("dt")}


def tables(path):
    """Those of a Word document, each as rows of texts."""
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in docx.Document(path).tables]


def paragraphs(path):
    return [paragraph.text for paragraph in docx.Document(path).paragraphs if paragraph.text]
