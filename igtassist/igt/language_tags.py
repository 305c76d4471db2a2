"""Language tags, and recognising the big languages that translations and glosses are written in."""

import re
from collections.abc import Iterable
from functools import lru_cache

from igtassist.igt.spelling import lower, plain

# ISO 639 gives Mandarin and coastal Swahili no two-letter code, but people mean them by `zh` and `sw`.
_STANDARD_VARIETIES = {"cmn": "zh", "swh": "sw"}

# How tiers and markers name a language, without diacritics.
_NAMES = {
    "en": "en eng engl english ingles anglais englisch",
    "es": "es esp spa span spanish espanol castellano",
    "fr": "fra fre french francais",
    "pt": "pt por port portuguese portugues",
    "de": "deu ger german deutsch",
    "ru": "ru rus russ russian русскии",
    "id": "ind indo indonesian indonesia",
    "zh": "zh cmn chinese mandarin",
    "tpi": "tpi tokpisin pisin",
    "bi": "bis bislama",
    "sw": "swa swahili",
    "ne": "nep nepali",
    "hi": "hin hindi",
}
_NAMED = {name: tag for tag, names in _NAMES.items() for name in names.split()}

_FUNCTION_WORDS = {
    "en": "the and of to is was that it he she they you his with for are this not there have then said in on my "
    "her their were had what when will would from but we at did how your them him",
    "es": "el los las que del una por con para pero es se su lo así está y de la en no al cuando dijo muy había",
    "fr": "le les des est une il elle dans pour pas qui je nous et du de la un que vous ils avec sur au sont dit",
    "pt": "os as que não uma com para ele ela foi do da em é de um eles quando muito disse você",
    "de": "der die das und ist nicht ein eine ich er sie mit den zu auf dem war hat dann wir",
    "ru": "и в не на что он она я с это был как они мы у к его потом там все так",
    "id": "yang dan itu ini tidak saya dia dengan untuk mereka ada dari sudah kita kami akan",
    "nl": "het een van niet dat hij zij zijn met voor naar ook maar",
    "it": "il gli che non una per con sono della lui anche questo",
}
# Meanings that nearly every text glosses.
_BASIC_WORDS = {
    "en": "go come say see eat drink give take make do know want sleep sit stand stay put look hear speak tell find "
    "run walk fall die kill work play read sing get be have man woman child person people father mother brother "
    "friend house water tree dog cat bird fish road village garden river day night time place thing hand head eye "
    "food milk book big small good bad new old one two three all here there this that what who and then now",
    "es": "ir venir decir ver comer beber tomar dar hacer saber querer dormir sentarse estar ser poner mirar oír "
    "hablar encontrar correr caminar caer morir matar trabajar jugar leer cantar tener llegar hombre mujer niño "
    "persona gente padre madre hermano amigo casa agua árbol perro gato pájaro pez camino pueblo jardín río día "
    "noche tiempo lugar cosa mano cabeza ojo comida leche libro grande pequeño bueno malo nuevo viejo uno dos tres "
    "todo aquí allí este ese qué quién entonces ahora",
    "fr": "aller venir dire voir manger boire donner prendre faire savoir vouloir dormir asseoir rester être mettre "
    "regarder entendre parler trouver courir marcher tomber mourir tuer travailler jouer lire chanter avoir homme "
    "femme enfant personne gens père mère frère ami maison eau arbre chien chat oiseau poisson chemin village jardin "
    "rivière jour nuit temps endroit chose main tête œil lait livre grand petit bon mauvais nouveau vieux deux trois "
    "tout ici là quoi qui alors maintenant",
    "pt": "ir vir dizer ver comer beber dar pegar fazer saber querer dormir sentar ficar estar ser pôr olhar ouvir "
    "falar achar correr andar cair morrer matar trabalhar brincar ler cantar ter chegar homem mulher criança pessoa "
    "gente pai mãe irmão amigo casa água árvore cachorro gato pássaro peixe caminho aldeia roça rio dia noite tempo "
    "lugar coisa mão cabeça olho comida leite livro grande pequeno bom ruim novo velho dois três tudo aqui lá quem "
    "então agora",
    "de": "gehen kommen sagen sehen essen trinken geben nehmen machen wissen wollen schlafen sitzen stehen bleiben "
    "sein hören sprechen finden laufen fallen sterben töten arbeiten spielen lesen singen haben mann frau kind "
    "mensch vater mutter bruder freund haus wasser baum hund katze vogel fisch weg dorf garten fluss tag nacht zeit "
    "kopf auge milch buch groß klein gut neu eins zwei drei alle hier dort dieser wer dann jetzt",
    "ru": "идти прийти сказать говорить видеть есть пить дать давать взять делать знать хотеть спать сидеть стоять "
    "быть смотреть найти бежать умереть убить работать играть читать мужчина женщина ребёнок ребенок человек отец "
    "мать брат друг дом вода дерево собака кошка птица рыба дорога село сад река день ночь время место рука голова "
    "глаз молоко книга большой маленький хороший новый один два три весь здесь там этот тот что кто потом",
    "id": "pergi datang bilang lihat makan minum beri ambil buat tahu mau tidur duduk tinggal dengar bicara lari "
    "jalan jatuh mati bunuh kerja main baca perempuan anak orang bapak ibu teman rumah air pohon anjing kucing "
    "burung ikan kampung kebun sungai hari malam tempat tangan kepala mata besar kecil baik baru satu dua tiga semua "
    "sini sana apa siapa lalu sekarang",
}
_GLOSS_WORDS = {tag: frozenset(words.split()) for tag, words in _BASIC_WORDS.items()}
_TEXT_WORDS = {tag: frozenset(words.split()) | _GLOSS_WORDS.get(tag, set()) for tag, words in _FUNCTION_WORDS.items()}
_HAN = re.compile(r"[\u4e00-\u9fff]")
_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=1024)
def _shortest(code: str) -> str:
    """A language's two-letter code in ISO 639, if it has one. ELAN writes three letters where FLEx writes two."""
    if len(code) != 3:
        return code
    import iso639  # which loads its tables

    if not iso639.is_language(code, ("pt2b", "pt2t", "pt3")):
        return code
    return iso639.Lang(code).pt1 or _STANDARD_VARIETIES.get(code, code)


def primary(tag: str) -> str:
    """The language that a tag such as `con-Latn-EC` declares, or "" if it declares none."""
    first, _, rest = tag.lower().replace("_", "-").partition("-")
    if first == "qaa" and "x-" in rest:
        # FLEx calls every unlisted language qaa, and names it in the private part.
        return "qaa-x-" + rest.partition("x-")[2].partition("-")[0]
    return "" if first in ("und", "mis", "zxx", "qaa") else _shortest(first)


def is_registered(code: str) -> bool:
    """Whether a code from `primary` is one of ISO 639."""
    import iso639  # which loads its tables

    return bool(iso639.is_language(code, ("pt1", "pt3")))


def same(one: str, other: str) -> bool:
    return primary(one) == primary(other) != ""


def agree(one: str, other: str) -> bool:
    """Whether two tags may name one language. A tag that declares none agrees with all."""
    one, other = primary(one), primary(other)
    return not one or not other or one == other


def named_in(words: Iterable[str]) -> str:
    """The big language that one of these words names, or ""."""
    return next((_NAMED[name] for name in map(plain, words) if name in _NAMED), "")


def is_big(tag: str) -> bool:
    """Whether text in this language would be recognised."""
    return primary(tag) in _TEXT_WORDS


def recognise(sentences: Iterable[str]) -> str:
    """The big language that some sentences are in, or ""."""
    text = lower(" ".join(sentences))
    words = _WORD.findall(text)
    if 2 * len(_HAN.findall(text)) > sum(map(len, words)):
        return "zh"
    distinct = set(words)
    shares = {}
    for tag, common in _TEXT_WORDS.items():
        # Any language may share a few words with these, above all short ones.
        hits = common & distinct
        long_hits = sum(len(word) > 2 for word in hits)
        if len(hits) >= min(8, 1 + len(distinct) // 7) and long_hits >= min(6, 1 + len(distinct) // 9):
            shares[tag] = sum(word in common for word in words) / len(words)
    best = max(shares, key=shares.__getitem__, default="")
    return best if shares.get(best, 0.0) > 0.14 else ""


def recognise_glosses(glosses: Iterable[str]) -> str:
    """The big language that some glosses are in, or "". Grammatical labels say nothing of that."""
    words = {word.lower() for gloss in set(glosses) for word in _WORD.findall(gloss) if not word.isupper()}
    if 2 * sum(bool(_HAN.match(word)) for word in words) > len(words):
        return "zh"
    hits = sorted(((len(words & basic), tag) for tag, basic in _GLOSS_WORDS.items()), reverse=True)
    (most, best), (second, _) = hits[:2]
    return best if most >= max(min(2 + len(words) // 25, 12), second + 2) else ""
