"""On real files, the counts, the concordance and a count that owes nothing to igtassist agree."""

import random
import re
import shutil
import unicodedata
from collections import Counter
from functools import cache

import pympi
import pytest
from lxml import etree

from igtassist.app.review import api
from igtassist.app.workspace import Workspace
from igtassist.models.settings import silent
from tests.helpers import CORPORA, needs_shared

pytestmark = needs_shared


def in_flextext(path):
    """Each word's form, and its morphemes with their glosses."""
    for word in etree.parse(path).xpath("//words/word[item/@type='txt']"):
        morphs = word.findall("morphemes/morph")
        pairs = [(m.findtext("item[@type='txt']"), m.findtext("item[@type='gls']") or "") for m in morphs]
        yield word.findtext("item[@type='txt']"), pairs


def in_elan(path):
    tiers = pympi.Eaf(path).tiers
    words, morphs, glosses = ({**tiers[name][0], **tiers[name][1]} for name in ELAN_TIERS)
    gloss_of = {parent: value for parent, value, *_ in glosses.values()}
    for key, (_, form, *_) in words.items():
        yield form, [(value, gloss_of.get(own, "")) for own, (parent, value, *_) in morphs.items() if parent == key]


def in_lines(path):
    lines = [re.findall(rf"(?m)^\\{marker} (.*)", path.read_text("utf-8")) for marker in "tmg"]
    for sentence in zip(*lines, strict=True):
        for form, morphs, glosses in zip(*map(str.split, sentence), strict=True):
            yield form, list(zip(re.split("[-=]", morphs), re.split("[-=]", glosses), strict=True))


ELAN_TIERS = ("MRR_word-txt-yaa", "MRR_morph-txt-yaa", "MRR_morph-gls-es")
FILES = {
    "flex/kalamang.flextext": in_flextext,
    "elan/flex-yaminawa.eaf": in_elan,
    "many-languages/dolgan.txt": in_lines,
}


def bare(text):
    return unicodedata.normalize("NFC", text).strip("-= ")


def spelled(form):
    return bare(form).lower().strip('.,;!?"“”()')


def sides(morph):
    return morph.startswith(("-", "=")), morph.endswith(("-", "="))


@pytest.fixture(scope="module", params=FILES)
def review(request, tmp_path_factory):
    """A way to ask the review of a real file, the file's words, and the affixes that it marks as such."""
    path = tmp_path_factory.mktemp("real") / (CORPORA / request.param).name
    shutil.copyfile(CORPORA / request.param, path)
    workspace = Workspace()
    workspace.choose([path], {"engine": "lookup"})
    workspace.review(silent)
    read = [(form, pairs) for form, pairs in FILES[request.param](path) if any(map(str.isalnum, form))]
    words = [(spelled(form), tuple((spelled(morph), bare(gloss)) for morph, gloss in pairs)) for form, pairs in read]
    affixes = Counter(
        (sides(morph), spelled(morph), bare(gloss))
        for _, pairs in read
        for morph, gloss in pairs
        if any(sides(morph)) and bare(gloss)
    )
    yield (lambda name, **body: api.answer(workspace.sitting, name, body)), words, affixes
    workspace.close()


def all_hits(ask, **request):
    answer = ask("search", **request)
    hits = answer["hits"]
    while len(hits) < answer["total"]:
        hits += ask("search", start=len(hits), **request)["hits"]
    assert len(hits) == answer["total"]
    return hits


def peoples(hits):
    return [hit for hit in hits if hit["status"] == "human"]


def test_every_word_and_morpheme_is_counted_and_listed_as_often_as_the_file_has_it(review):
    ask, words, affixes = review
    analyses = Counter(word for word in words if word[1] and all(gloss for _, gloss in word[1]))
    glossed = Counter(form for form, _ in analyses.elements())
    senses = Counter(sense for _, pairs in words for sense in pairs if sense[1])
    morphemes = Counter(form for form, _ in senses.elements())
    beside = {}

    @cache
    def of_affix(marked, marks, form, gloss):
        """A hyphenated line does not say which side is the affix, so there only the concordance can be asked."""
        found = (all_hits(ask, text=marked, field="morpheme", gloss=its, single=True) for its in (gloss, None))
        listed = tuple(len(peoples(hits)) for hits in found)
        total = sum(uses for key, uses in affixes.items() if key[:2] == (marks, form))
        assert not affixes or listed == (affixes[marks, form, gloss], total), marked
        return listed

    for form, uses in Counter(form for form, _ in words).items():
        hits = all_hits(ask, text=form, field="word", single=True)
        assert (len({hit["spot"] for hit in hits}), len(peoples(hits))) == (uses, glossed[form]), form
        for hit in {str(hit["analyses"]): hit for hit in peoples(hits)}.values():
            shown = ask("detail", spot=hit["spot"])["shown"]
            own = tuple((spelled(m["form"]), m["gloss"]) for m in shown["morphemes"])
            beside[form, own] = shown["uses"]
            assert shown["total"] == glossed[form], form
            for morpheme, sense in zip(shown["morphemes"], own, strict=True):
                wanted = (senses[sense], morphemes[sense[0]])
                if any(marks := sides(morpheme["marked"])):
                    wanted = of_affix(morpheme["marked"], marks, *sense)
                assert (morpheme["uses"], morpheme["total"]) == wanted, form
    assert beside == analyses and len(analyses) > 200
    for (form, gloss), uses in senses.items():
        assert len(peoples(all_hits(ask, text=form, field="morpheme", gloss=gloss, single=True))) == uses, form


def test_any_run_of_text_on_the_screen_is_found(review):
    ask, *_ = review
    chance = random.Random(0)
    for row in ask("rows", start=0)["rows"]:
        cells = [[word[line] for word in row["words"]] for line in ("form", "morphs", "gloss")]
        cells.append([f"‘{word['whole']}’" for word in row["words"] if word["whole"]])
        first = next(at for at, word in enumerate(row["words"]) if word["state"] != "mark")
        cells += [line["cells"] for line in ask("detail", spot=[row["number"], first])["shown"]["table"]["lines"]]
        lines = [row["label"], *(f"‘{text}’" for text in row["translations"]), *map(" ".join, cells)]
        for line in filter(str.strip, lines):
            start = chance.choice([at for at, letter in enumerate(line) if not unicodedata.combining(letter)])
            run = line[start : start + 25] if len(line[start:].strip()) > 10 else line
            found = [hit["spot"][0] for hit in all_hits(ask, text=run.swapcase(), field="any") if hit["spot"]]
            assert row["number"] in found, run
