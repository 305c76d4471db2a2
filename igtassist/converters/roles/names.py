"""The roles, and what the name of a tier or marker says about its role."""

import re
from collections.abc import Iterable
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import lru_cache

from igtassist.igt import language_tags
from igtassist.igt.spelling import fold, plain


class Role(StrEnum):
    """Those of an analysis have the names of its lines."""

    TEXT = "text"
    SPELLING = "spelling"  # a second one of the same speech, words or morphs
    ID = "id"
    TRANSLATION = "translation"
    NOTE = "note"
    WORD = "word"
    CORRECTED = "corrected"
    MORPH = "morph"
    MORPH_FORM = "morph-form"  # the morphs' forms, where the tier that divides the words has a second spelling
    GLOSS = "gloss"
    CATEGORY = "category"
    CITATION = "citation"
    HOMOGRAPH = "homograph"
    TYPE = "type"
    WORD_GLOSS = "word-gloss"
    WORD_CATEGORY = "word-category"
    REVIEW = "review"
    NONE = "ignore"


# A name, a --tier option or another speaker's tier cannot tell these apart: the place in the tree does.
_FAMILIES = {
    Role.WORD_GLOSS: Role.GLOSS,
    Role.WORD_CATEGORY: Role.CATEGORY,
    Role.CORRECTED: Role.WORD,
    Role.MORPH_FORM: Role.MORPH,
}


def family(role: Role) -> Role:
    return _FAMILIES.get(role, role)


# Earlier roles win: `morph-gls` is a gloss and `morph-type` is neither. A name that ends in * is a beginning.
_NAMES = {
    Role.NOTE: "nt note notes nota notas notiz* comment* coment* komment* remark* remarq* cmt com comm cm obs "
    "observa* anmerk* bemerk* catatan коммент* примеч* question* quer*",
    Role.TYPE: "type morphtype mt",
    Role.HOMOGRAPH: "hn hm homograph* homonym*",
    Role.CITATION: "cf lx lem lm lemma* lemme lexeme* underlying citation* headword",
    Role.NONE: "graid refind isnref ph phone phones phoneme phonemes mau kan syl syll* tone tones tobi algn title "
    "titulo titre source variant* variante glsappend glsprepend lit literal* date dt media sound wav audio video "
    "gest* gaze prosod* inton* pause* activity event* topic* genre speaker* participant* addressee xds vcm "
    "elanbegin elanend elanparticipant elanmediaurl elanmediamime elanmediaextracted elanblock",
    Role.CATEGORY: "ps pos p wps msa rx cat categ* wortart* gramcat wordclass partofspeech grammaticalinfo частьречи",
    Role.ID: "ref id ids segnum reference* referenc* rf num number numero no nr",
    Role.TRANSLATION: "ft f l fe fn ff fr fg ft* mft tf tl tns tn trad trans* transl* tradu* "
    "ubersetz* uebersetz* vertaling free libre livre перевод* terjemah* meaning significado значение",
    Role.GLOSS: "ge gl g wg gn gr gf gg gs gp gls glo gloss* glos glosa* glose* глос*",
    Role.MORPH: "mb m mr mp mrph morph* morf* морф* segmenta* segmented parse* parsing analy*",
    Role.WORD: "wd w wrd word* wort* worter mot mots palabra* palavra* слов* token* tok kata",
    Role.SPELLING: "ipa phonetic* translit* romanis* romaniz* spelling*",
    Role.TEXT: "tx t ts text* texto txt trs transcr* transkr* orth* orto* utt utterance* sentence* phrase* frase* "
    "baseline speech spch line oracion* enunciado* vernacular satz ausserung* текст* транскр* "
    "предложени* kalimat sourcetext objectlanguage",
}
_WHOLE = {name: role for role, names in reversed(_NAMES.items()) for name in names.split() if name[-1] != "*"}
# The longest beginning wins, so `transcription` is not taken for a `translation`.
_BEGINNINGS = sorted(
    ((name[:-1], role) for role, names in _NAMES.items() for name in names.split() if name[-1] == "*"),
    key=lambda pair: -len(pair[0]),
)
_RANK = {role: rank for rank, role in enumerate(_NAMES)}
# These are used for transcriptions and for translations alike.
_UNCLEAR = ("tr", "trans")
# FLEx's levels and item types, as ELAN's import puts them into the names of tiers.
_FLEX_ITEMS = {
    ("phrase", "txt"): Role.TEXT,
    ("phrase", "gls"): Role.TRANSLATION,
    ("phrase", "note"): Role.NOTE,
    ("word", "txt"): Role.WORD,
    ("word", "gls"): Role.WORD_GLOSS,
    ("word", "pos"): Role.WORD_CATEGORY,
    ("morph", "txt"): Role.MORPH,
    ("morph", "gls"): Role.GLOSS,
    ("morph", "cf"): Role.CITATION,
    ("morph", "hn"): Role.HOMOGRAPH,
    ("morph", "msa"): Role.CATEGORY,
    ("morph", "pos"): Role.CATEGORY,
}
# By name and type. A few odd glosses or categories could otherwise be taken for one another, or for notes.
_OWN_TIERS = {
    ("gloss", "morph-item"): Role.GLOSS,
    ("category", "morph-item"): Role.CATEGORY,
    ("word-gloss", "word-item"): Role.WORD_GLOSS,
    ("word-category", "word-item"): Role.WORD_CATEGORY,
}
FLEX_NAME = re.compile(r"(.*_)?(phrase|word|morph)-([A-Za-z]+)-(.+)")


def declared_by_flex(name: str) -> Role | None:
    """The role that a tier's name declares, if it names one of FLEx's item types."""
    flex = FLEX_NAME.fullmatch(name)
    return _FLEX_ITEMS.get((flex[2], flex[3])) if flex else None


def declared_by_us(name: str, type_name: str) -> Role | None:
    """The role of a tier that is named and typed as igtassist's own are, where the corpus has shown it no others."""
    return _OWN_TIERS.get((without_speaker(name), type_name))


def without_speaker(name: str, speaker: str = "") -> str:
    """A tier's name as any speaker's tier of that kind would have it."""
    name = re.sub(r"@.*|^.*_(?=(phrase|word|morph)-)", "", name)
    if speaker and name != speaker:
        name = re.sub(rf"^{re.escape(speaker)}[\W_]+|[\W_]+{re.escape(speaker)}$", "", name)
    # Initials, or a short code such as S2, before or after the name.
    bare = re.sub(r"^[A-Z]{1,3}\d*[-_ .]+(?=.*[a-z])|(?<=[a-z)])[-_ .]+[A-Z]{1,3}\d*$", "", name)
    return bare if _words(bare) else name


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return [plain(word) for word in re.findall(r"[^\W\d_]+", spaced)]


def _role_of_word(word: str) -> Role | None:
    if word in _UNCLEAR:
        return None
    return _WHOLE.get(word) or next((role for start, role in _BEGINNINGS if word.startswith(start)), None)


@lru_cache(maxsize=4096)
def suggested_role(name: str, speaker: str = "") -> Role | None:
    """The role that a name suggests."""
    if name.startswith(("interlinear-text-", "Interlinear-title")):
        return Role.NONE
    if flex := FLEX_NAME.fullmatch(name):
        # The tier of sentence numbers is at the top, so people also transcribe into it. It declares nothing.
        return Role.ID if flex[3] == "segnum" else family(declared_by_flex(name) or Role.NONE)
    words = _words(without_speaker(name, speaker))
    if len(words) > 1:
        words = [word for word in words if len(word) > 1]  # a lone letter beside a name is a speaker
    # `Part of speech` is no speech.
    roles = set(filter(None, [_WHOLE.get("".join(words))])) or set(filter(None, map(_role_of_word, words)))
    roles = roles or set(filter(None, [_role_of_word("".join(words))]))
    if not roles and name != (bare := name.partition("@")[0]) + "@":
        roles = set(filter(None, map(_role_of_word, (word for word in _words(bare) if len(word) > 2))))
    if language_tags.named_in(words) and roles <= {Role.TEXT}:
        return Role.TRANSLATION
    return min(roles, key=_RANK.__getitem__, default=None)


def language_in(name: str) -> str:
    """The language that a name gives, in FLEx's style or in words."""
    flex = FLEX_NAME.fullmatch(name)
    if flex:
        return flex[4] if language_tags.primary(flex[4]) else ""
    words = _words(name.partition("@")[0])
    # A lone `fr` may stand for a free translation, but after another word it is a language.
    code = words[-1] if len(words) > 1 and words[-1] != "id" and language_tags.is_big(words[-1]) else ""
    return language_tags.named_in(words) or language_tags.primary(code)


def told_role(name: str, tiers: Iterable[tuple[str, str]]) -> Role | None:
    """The role that the user gave a name with --tier."""
    name = fold(name)
    patterns = ((role, fold(pattern).removeprefix("\\")) for role, pattern in tiers)
    return next((Role(role) for role, pattern in patterns if name == pattern or fnmatchcase(name, pattern)), None)
