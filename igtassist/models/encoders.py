"""A frozen pretrained encoder for translations: any BERT- or T5-type model from transformers."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import torch
from numpy.typing import NDArray

from igtassist.errors import IgtError
from igtassist.models.examples import translation_words
from igtassist.models.settings import Progress

_BATCH = 32


class PretrainedEncoder:
    """Gives one vector for each word, and computes each sentence once."""

    def __init__(self, name: str, device: torch.device) -> None:
        import transformers  # late, since this module is also imported where only torch is installed

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            options = {"trust_remote_code": False}
            self._tokeniser = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, **options)
            model = transformers.AutoModel.from_pretrained(name, **options)
        except (OSError, ValueError) as error:
            raise IgtError(
                f"The translation encoder {name!r} could not be loaded. Check its name and the connection, "
                f"or pass a folder that holds it. ({str(error).splitlines()[0]})"
            ) from error
        self._model = (model.get_encoder() if model.config.is_encoder_decoder else model).float().to(device).eval()
        self._device = device
        self.size: int = model.config.hidden_size
        table = self._model.get_input_embeddings().weight.detach().cpu().numpy()
        self._table, self._centre = table, table.mean(0)
        self._sentences: dict[tuple[str, ...], NDArray[np.float16]] = {(): np.zeros((0, self.size), np.float16)}
        self._meanings: dict[str, NDArray[Any]] = {}

    def prepare(self, translations: Sequence[tuple[str, ...]], progress: Progress) -> None:
        new = sorted((t for t in dict.fromkeys(translations) if t not in self._sentences), key=len)
        for start in range(0, len(new), _BATCH):
            progress("Reading the translations", start, len(new))
            group = new[start : start + _BATCH]
            pieces = self._tokeniser(
                [list(words) for words in group],
                is_split_into_words=True,
                padding=True,
                truncation=True,
                max_length=500,
                return_tensors="pt",
            )
            with torch.no_grad():
                inputs = {key: pieces[key].to(self._device) for key in ("input_ids", "attention_mask")}
                states = self._model(**inputs).last_hidden_state.cpu()
            for row, words in enumerate(group):
                owners = torch.tensor([len(words) if word is None else word for word in pieces.word_ids(row)])
                sums = states.new_zeros(len(words) + 1, self.size).index_add(0, owners, states[row])
                self._sentences[words] = torch.nn.functional.layer_norm(sums[:-1], (self.size,)).half().numpy()

    def in_context(self, translation: tuple[str, ...]) -> NDArray[np.float16]:
        """Words × size, for a translation that has been prepared."""
        return self._sentences[translation]

    def nearness(self, glosses: Sequence[str], translation: Sequence[str]) -> NDArray[Any]:
        """Glosses × words: the cosine of their embeddings, by which `house` can support `dwelling`."""
        near: NDArray[Any] = np.stack([*map(self._meaning, glosses)]) @ np.stack([*map(self._meaning, translation)]).T
        return near

    def _meaning(self, text: str) -> NDArray[Any]:
        if text not in self._meanings:
            words = [w.lower() for w in translation_words(text) if not w.isupper() and text.isprintable()]
            pieces = self._tokeniser(" ".join(words), add_special_tokens=False)["input_ids"] if words else []
            vector = (self._table[pieces] - self._centre).sum(0)
            self._meanings[text] = vector / (np.linalg.norm(vector) + 1e-6)
        return self._meanings[text]


_loaded: WeakValueDictionary[tuple[str, torch.device], PretrainedEncoder] = WeakValueDictionary()


def pretrained_encoder(name: str, device: torch.device) -> PretrainedEncoder:
    """The members of an ensemble share one."""
    return _loaded.get((name, device)) or _loaded.setdefault((name, device), PretrainedEncoder(name, device))
