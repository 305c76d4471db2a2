"""A made-up language, with every line of an analysis. Its glosses are generated."""

import random
from typing import NamedTuple

NOUNS = "dog:perro bird:pájaro child:niño woman:mujer man:hombre fish:pez friend:amigo mother:madre cat:gato"
PLACES = "house:casa river:río garden:jardín village:pueblo road:camino tree:árbol"
VERBS = "sleep:dormir sing:cantar play:jugar walk:caminar work:trabajar eat:comer run:correr"
_PAST = {"sleep": "slept", "sing": "sang", "eat": "ate", "run": "ran"}


class Morph(NamedTuple):
    form: str  # a suffix has its hyphen
    gloss: str
    spanish: str
    category: str


class Line(NamedTuple):
    """A sentence."""

    words: list[list[Morph]]
    english: str
    spanish: str

    @property
    def forms(self):
        return ["".join(morph.form.lstrip("-") for morph in word) for word in self.words]

    @property
    def text(self):
        return " ".join(self.forms)

    def hyphenated(self, name):
        return ["-".join(getattr(morph, name).lstrip("-") for morph in word) for word in self.words]


def sentences(count, seed=0, language=0):
    """`language` picks the vocabulary, and `seed` the sentences."""
    chance = random.Random(language)
    forms = set()
    while len(forms) < 40:
        forms.add("".join(chance.choice("ptkmnslwy") + chance.choice("aeiou") for _ in range(chance.choice((2, 2, 3)))))
    free = iter(chance.sample(sorted(forms), len(forms)))

    def stems(glosses, category):
        return [Morph(next(free), *pair.split(":"), category) for pair in glosses.split()]

    nouns, places, verbs = stems(NOUNS, "n"), stems(PLACES, "n"), stems(VERBS, "v")
    plural, locative, past = (
        Morph(f"-{form}", label, label, "sfx") for form, label in (("ri", "PL"), ("go", "LOC"), ("be", "PST"))
    )
    chance, found = random.Random(seed), []
    for _ in range(count):
        who, verb, many = chance.sample(nouns, chance.choice((1, 1, 2))), chance.choice(verbs), chance.random() < 0.5
        where = chance.sample(places, chance.choice((0, 1, 1, 2)))
        words = [*([noun, *[plural] * many] for noun in who), *([place, locative] for place in where), [verb, past]]
        english = (
            " and the ".join(noun.gloss + "s" * many for noun in who) + " " + _PAST.get(verb.gloss, verb.gloss + "ed")
        )
        spanish = " y el ".join(noun.spanish for noun in who) + f" fue a {verb.spanish}"
        english += "".join(f" in the {place.gloss}" for place in where)
        spanish += "".join(f" en el {place.spanish}" for place in where)
        found.append(Line(words, f"The {english}.", f"El {spanish}."))
    return found


def per_word(lines, value):
    return [value(word) for line in lines for word in line.words]


def per_morph(lines, name):
    return [getattr(morph, name) for line in lines for word in line.words for morph in word]


def morph_forms(lines):
    return per_word(lines, lambda word: [morph.form for morph in word])


def hyphenated(lines, name, hyphen="-"):
    return [token.replace("-", hyphen) for line in lines for token in line.hyphenated(name)]


def elan_tiers(lines, glossed=None, speaker="A", offset=0, more=()):
    """CorpA's layout, with the first `glossed` sentences analysed. `more` names further tiers under the morphs."""
    done, extra = lines[:glossed], {"speaker": speaker, "offset": offset}

    def tier(name, parent, kind, values, **own):
        return (f"{name}@{speaker}", parent and f"{parent}@{speaker}", kind, values, extra | {"type": name} | own)

    further = {"ps": ("category", {}), "gs": ("spanish", {"language": "spa"})}
    return [
        tier("ref", None, "top", [f"story.{speaker}{n:03}" for n in range(len(lines))]),
        tier("tx", "ref", "as", [line.text for line in lines]),
        tier("ft", "ref", "as", [line.english for line in lines]),
        tier("mot", "tx", "sub", [line.forms for line in lines]),
        tier("mb", "mot", "sub", morph_forms(done)),
        tier("ge", "mb", "as", per_morph(done, "gloss")),
        *(tier(name, "mb", "as", per_morph(done, further[name][0]), **further[name][1]) for name in more),
    ]


def toolbox(lines, glossed=None, rows=(("mb", "form"), ("ge", "gloss")), translation="ft", language="english"):
    """In columns, with the first `glossed` sentences analysed."""
    records = ["\\_sh v3.0  400  Text\n\n\\id Story\n"]
    for number, line in enumerate(lines):
        own = rows if glossed is None or number < glossed else ()
        texts = dict.fromkeys(("tx", *(marker for marker, _ in own)), b"")
        for form, word in zip(line.forms, line.words, strict=True):
            for place, morph in enumerate(word if own else word[:1]):
                cells = {marker: "-" * bool(place) + getattr(morph, name).lstrip("-") for marker, name in own}
                cells |= {} if place else {"tx": form}
                column = max(len(texts[marker]) + bool(texts[marker]) for marker in cells)
                texts |= {marker: texts[marker].ljust(column) + cell.encode() for marker, cell in cells.items()}
        bundle = "".join(f"\\{marker} {text.decode()}\n" for marker, text in texts.items())
        records.append(f"\\ref story.{number:03}\n{bundle}\\{translation} {getattr(line, language)}\n")
    return "\n".join(records)


def backslash(lines, glossed=None, gloss="gloss", language="english"):
    blocks = []
    for number, line in enumerate(lines):
        analysis = f"\\m {' '.join(line.hyphenated('form'))}\n\\g {' '.join(line.hyphenated(gloss))}\n"
        blocks.append(
            f"\\t {line.text}\n{analysis * (glossed is None or number < glossed)}\\l {getattr(line, language)}\n"
        )
    return "\n".join(blocks)


def flextext(lines, glossed=None):
    def item(kind, language, text):
        return f'<item type="{kind}" lang="{language}">{text}</item>'

    def morph(m):
        items = item("txt", "qaa", m.form) + item("gls", "en", m.gloss) + item("gls", "es", m.spanish)
        return f"<morph>{items}{item('msa', 'en', m.category)}</morph>"

    phrases = []
    for number, line in enumerate(lines):
        done = glossed is None or number < glossed
        analyses = (
            f"<morphemes>{''.join(map(morph, w))}</morphemes>{item('pos', 'en', w[0].category)}" for w in line.words
        )
        words = (
            f"\n<word>{item('txt', 'qaa', form)}{its * done}</word>"
            for form, its in zip(line.forms, analyses, strict=True)
        )
        phrases.append(f"\n<phrase><words>{''.join(words)}\n</words>{item('gls', 'en', line.english)}</phrase>")
    body = f"<paragraphs><paragraph><phrases>{''.join(phrases)}\n</phrases></paragraph></paragraphs>"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<document><interlinear-text>{body}</interlinear-text></document>\n'
