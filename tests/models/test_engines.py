"""Each network learns a toy language whose answers are known."""

import itertools
import json
import random
import shutil

import pytest
import torch

import igtassist
from igtassist import IgtError, Morpheme, Sentence, Word
from igtassist.igt import leipzig
from igtassist.models import store
from igtassist.models.examples import unglossed
from igtassist.models.glosser import Glosser, Languages
from igtassist.models.papers import segmenter
from igtassist.models.papers.baseline import BaselineEngine
from igtassist.models.papers.hard_attention import HardAttentionEngine
from igtassist.models.papers.neural import Recipe
from igtassist.models.papers.translation_attention import TranslationAttentionEngine
from igtassist.models.ranking.counts.letter_alignment import LetterAligner
from igtassist.models.ranking.engine import RankingEngine
from igtassist.models.settings import Settings
from tests.helpers import EXAMPLES, ROOT, analyses

NOUNS = {"toku": "dog", "bali": "bird", "seme": "tree", "kuro": "river", "dapi": "stone", "mofu": "child"}
VERBS = {"wen": "see", "gor": "want", "hil": "find"}
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def word(*pairs):
    return Word(
        "".join(form for form, _ in pairs), [Morpheme(*pair, lead="-" * bool(i)) for i, pair in enumerate(pairs)]
    )


def clause(noun, verb, plural, past):
    """`na` is PL on a noun and PST on a verb."""
    words = [word(noun, *[("na", "PL")] * plural), word(verb, ("na", "PST") if past else ("si", "PRS"))]
    return Sentence(words=words, translations={"en": f"we {verb[1]} the {noun[1]}"})


def corpus():
    every = [
        clause(*choice) for choice in itertools.product(NOUNS.items(), VERBS.items(), (False, True), (False, True))
    ]
    random.Random(0).shuffle(every)
    return every


def asked(sentences, **how):
    return [Sentence(words=[unglossed(w, **how) for w in s.words], translations=s.translations) for s in sentences]


def best(glosser, sentences, **how):
    return [ranked[0] for row in glosser.suggest(asked(sentences, **how)) for ranked in row if ranked]


def glosses(items):
    return [leipzig.glosses(item.morphemes) or item.gloss for item in items]


def gold(sentences):
    return glosses(word for sentence in sentences for word in sentence.words)


@pytest.fixture(scope="module")
def small_recipes():
    with pytest.MonkeyPatch.context() as patch:
        for engine in (HardAttentionEngine, TranslationAttentionEngine, BaselineEngine):
            patch.setattr(engine, "recipe", lambda *_: Recipe(batch=8, rate=0.003, epochs=14, patience=None))
        patch.setattr(
            BaselineEngine,
            "shape",
            {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32},
        )
        yield


@pytest.fixture(scope="module")
def tiny_encoders(tmp_path_factory):
    """Untrained BERT and T5 models in folders, so that no test needs the network."""
    import tokenizers
    import transformers

    vocabulary = {word: n for n, word in enumerate(["[PAD]", "[UNK]", "we", "the", *NOUNS.values(), *VERBS.values()])}
    cutter = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "[UNK]"))
    cutter.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    torch.manual_seed(0)
    models = {
        "bert": transformers.BertModel(
            transformers.BertConfig(
                vocab_size=20, hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16
            )
        ),
        "t5": transformers.T5Model(
            transformers.T5Config(vocab_size=20, d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
        ),
    }
    folders = {"": ""}
    for name, model in models.items():
        folders[name] = str(tmp_path_factory.mktemp(name))
        model.save_pretrained(folders[name])
        transformers.PreTrainedTokenizerFast(tokenizer_object=cutter, pad_token="[PAD]").save_pretrained(folders[name])
    return folders


SYSTEMS = [
    "default",
    "default/bert",
    "lookup",
    "hard-attention",
    "translation-attention",
    "translation-attention/t5",
    "baseline",
]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
@pytest.mark.parametrize("system", SYSTEMS)
def test_it_learns_ignores_its_batch_and_comes_back_from_disk(system, device, small_recipes, tiny_encoders, tmp_path):
    engine, _, encoder = system.partition("/")
    train, test = corpus()[:60], corpus()[60:]
    glosser = Glosser.untrained(train, settings=Settings(engine, tiny_encoders[encoder], device=device)).train()
    found = best(glosser, test)
    assert glosses(found) == glosses(best(glosser, test, keep_segmentation=True)) == gold(test)

    longer = Sentence(words=[w for s in test[:5] for w in s.words], translations={"en": "we see the dog " * 5})
    beside_longer = best(glosser, [test[0], longer])[:2]
    if engine != "default":  # which reads a text as a whole
        alone = best(glosser, test[:1])
        assert [a.confidence for a in alone] == pytest.approx([a.confidence for a in beside_longer], abs=1e-3)

    store.save(glosser, tmp_path)
    again = best(store.load(tmp_path, "cpu"), test)
    assert glosses(again) == gold(test)
    assert [a.confidence for a in again] == pytest.approx([a.confidence for a in found], abs=1e-3)


@pytest.mark.parametrize("engine", [system for system in SYSTEMS if "/" not in system])
def test_a_word_without_letters_is_neither_learned_nor_glossed(engine, small_recipes):
    forms = ["", " ", "-", "=", "-=~", "...", "'", "\N{COMBINING ACUTE ACCENT}"]
    odd = Sentence(words=[word((form, "ODD")) for form in forms])
    glosser = Glosser.untrained([*corpus()[:4], odd], settings=Settings(engine, device="cpu")).train()
    glosser.learn([odd])
    assert len(glosser.examples) == 4

    known = Word(corpus()[0].words[0].form)
    beside, alone = glosser.suggest([Sentence(words=[*map(Word, forms), known]), Sentence(words=[Word("-")])])
    assert list(map(bool, beside)) == [False] * len(forms) + [True]
    assert alone == [[]]
    assert glosser.suggest([Sentence(words=[Word("")])]) == [[[]]]


def test_the_segmenters_marginals_and_best_cut_match_brute_force():
    torch.manual_seed(0)
    lengths, counts = torch.tensor([6, 4, 3, 1, 5]), torch.tensor([3, 2, 3, 1, 1])
    scores = 2 * torch.randn(5, 6, dtype=torch.float64)
    soft, hard = (segmenter.marginals(scores, lengths, counts, 3), segmenter.best_cut(scores, lengths, counts, 3))
    for row, (length, count) in enumerate(zip(lengths.tolist(), counts.tolist(), strict=True)):
        cuts = list(itertools.combinations(range(length - 1), count - 1))
        odds = torch.stack([scores[row, list(cut)].sum() for cut in cuts]).softmax(0)
        tables = torch.zeros(len(cuts), 6, 3, dtype=torch.float64)
        for (number, cut), letter in itertools.product(enumerate(cuts), range(length)):
            tables[number, letter, sum(place < letter for place in cut)] = 1
        assert torch.allclose(soft[row], (odds[:, None, None] * tables).sum(0))
        assert torch.equal(hard[row], tables[odds.argmax()])


def test_pooling_has_the_hard_value_and_a_soft_gradient():
    states, scores = torch.eye(3)[None], torch.tensor([[2.0, -1.0, 0.0]], requires_grad=True)
    pooled, _ = segmenter.pool(states, scores, torch.tensor([3]), torch.tensor([2]), 2)
    assert torch.allclose(pooled[0], torch.tensor([[1.0, 0, 0], [0, 1, 1]]), atol=1e-6)
    pooled[0, 0, 1].backward()
    assert scores.grad[0, 0] < 0 < scores.grad[0, 1]


def test_glosses_without_a_segmentation_are_aligned_to_letters():
    toy = Glosser(Settings(), Languages(), segmented=False)
    aligner = LetterAligner()
    aligner.align(map(toy.example, corpus()))
    assert {a.surfaces for (letters, _), a in aligner.alignments.items() if letters in ("tokuna", "wensi")} == {
        ("toku", "na"),
        ("wen", "si"),
    }


@pytest.fixture
def turkish(model):
    return igtassist.load(model)


def suggest(glosser, text, translation=""):
    sentence = Sentence(words=[Word(form) for form in text.split()], translations={"en": translation})
    return glosser.suggest([sentence])[0]


def test_attention_finds_a_new_stems_gloss_in_the_translation(turkish):
    for translation, gloss in (
        ("The children looked at the camels.", "camel"),
        ("At the lanterns the children looked.", "lantern"),
    ):
        top = suggest(turkish, "Çocuklar develere baktılar", translation)[1][0]
        assert (leipzig.segmentation(top.morphemes), glosses([top]), top.source) == (
            "deve-ler-e",
            [f"{gloss}-PL-DAT"],
            "translation",
        )
        assert max(top.attention, key=lambda pair: pair[1])[0] == gloss + "s"


def test_new_words_get_underlying_forms_and_ranked_alternatives_without_a_translation(turkish):
    [ranked] = suggest(turkish, "köpeğe")
    assert leipzig.segmentation(ranked[0].morphemes) == "köpek-e" and ranked[0].uses == 1
    [ranked] = suggest(turkish, "kitabımız")
    assert ranked[0].morphemes[0].form == "kitap" and len(ranked) > 2
    confidences = [analysis.confidence for analysis in ranked]
    assert confidences == sorted(confidences, reverse=True) and 0 < sum(confidences) <= 1.001


def test_a_word_is_matched_without_its_diacritics_and_apostrophes(turkish):
    assert glosses(ranked[0] for ranked in suggest(turkish, "cocuklar pazar'dan")) == ["child-PL", "market-ABL"]


def test_a_given_segmentation_and_gloss_are_kept(turkish):
    odd = Word("evlerde", [Morpheme("evler"), Morpheme("de", "SO", lead="=")])
    for analysis in turkish.suggest([Sentence(words=[odd])])[0][0]:
        assert [(m.form, m.lead) for m in analysis.morphemes] == [("evler", ""), ("de", "=")] and analysis.morphemes[
            1
        ].gloss == "SO"


def test_a_correction_is_learned_without_training_and_can_be_forgotten(turkish):
    before, lesson = (suggest(turkish, "develerden"), [Sentence(words=[word(("deve", "camel"), ("ler", "PL"))])])
    turkish.learn(lesson)
    assert glosses(suggest(turkish, "develerden")[0][:1]) == ["camel-PL-ABL"] != glosses(before[0][:1])
    turkish.learn(lesson, forget=True)
    assert glosses(suggest(turkish, "develerden")[0][:1]) == glosses(before[0][:1])


def test_a_corpus_of_word_glosses_gets_only_word_glosses():
    flat = [
        Sentence(words=[Word(w.form, gloss=leipzig.gloss_of(w)) for w in s.words])
        for s in corpus()
        if s.words[0].form != "tokuna"
    ]
    [ranked, _] = suggest(Glosser.untrained(flat).train(), "tokuna wensi")
    assert (ranked[0].gloss, ranked[0].morphemes) == ("dog-PL", [])


def test_a_seed_makes_training_repeatable_and_an_ensemble_votes():
    sentences = igtassist.read(EXAMPLES / "turkish.txt")[0].sentences
    # Without the prior, so that the seed matters whether or not adaptation gains anything.
    settings = (Settings(seed=1, ensemble=n, prior=False) for n in (1, 1, 2))
    one, same, both = (Glosser.untrained(sentences[:25], settings=own).train() for own in settings)
    first, second, voted = ([a.confidence for a in best(glosser, sentences[25:30])] for glosser in (one, same, both))
    assert first == second != voted and len(both.engines) == 2


def test_the_example_is_glossed_far_better_than_by_looking_up(run, example, model, tmp_path):
    answers, right = analyses(ROOT / "tests/data/turkish-answers.txt"), {}
    for name, options in (("default", ("--model", model)), ("lookup", ("--engine", "lookup"))):
        run("suggest", example("eaf"), *options, "-o", tmp_path / f"{name}.eaf")
        right[name] = sum(
            a == b for a, b in zip(analyses(tmp_path / f"{name}.eaf")[-len(answers) :], answers, strict=True)
        )
    assert right["default"] > right["lookup"] + 15


def test_a_damaged_or_newer_model_gets_a_clear_message(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "copy")
    content = json.loads((folder / "model.json").read_bytes())
    for text, message in (
        (json.dumps(content | {"version": 99}), "newer"),
        (json.dumps(content)[:500], "damaged"),
        ("[]", "damaged"),
    ):
        (folder / "model.json").write_text(text)
        with pytest.raises(IgtError, match=message):
            igtassist.load(folder)


@pytest.mark.parametrize(
    "fault",
    [
        torch.cuda.OutOfMemoryError("CUDA out of memory"),
        RuntimeError("CUDA error: no kernel image is available for execution on the device"),
        RuntimeError("CUBLAS_STATUS_NOT_INITIALIZED"),
    ],
)
@pytest.mark.parametrize("step", ["start", "adapt", "predict"])
def test_auto_carries_on_with_the_cpu_when_the_card_fails(monkeypatch, fault, step):
    work, devices = getattr(RankingEngine, step), []

    def failing_at_first(self, *arguments):
        devices.append(self.settings.device)
        if self.settings.device != "cpu":
            raise fault
        return work(self, *arguments)

    monkeypatch.setattr(RankingEngine, step, failing_at_first)
    assert glosses(best(Glosser.untrained(corpus()).train(), corpus()[:1])) == gold(corpus()[:1])
    assert devices == ["auto", "cpu"]


def test_a_corpus_that_is_counted_in_pieces_gives_the_same_model(monkeypatch, tmp_path):
    def counted():
        tallies = igtassist.train(EXAMPLES / "turkish.txt").engines[0].counts.tallies
        return {name: [array.tolist() for array in (tally.keys, tally.counts)] for name, tally in tallies.items()}

    monkeypatch.setattr("igtassist.project.cache.Training._save", lambda *_: None)
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path))
    whole = counted()
    monkeypatch.setattr("igtassist.models.ranking.counts.corpus._TOKENS_AT_ONCE", 40)
    assert counted() == whole
