"""A Hugging Face encoder, arranged to give the vectors of spans in many short passages."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from classifiers.encoding import PARTS, Passage
from classifiers.resources import ResourceError

BATCH_SIZES = {"cpu": 32, "mps": 128, "cuda": 256}
MOST_TOKENS = 256
LARGEST = float(np.finfo(np.float16).max)


class Transformer:
    def __init__(self, model: str) -> None:
        """`model` is a name on the Hugging Face Hub, or a folder."""
        try:
            self._tokenizer, self._model = _load(str(Path(model).expanduser()) if model[:1] == "~" else model)
        except Exception as error:  # the Hub, the file formats and each architecture all have their own
            reason = str(error).strip().partition("\n")[0]
            raise ResourceError(
                f"Could not load the encoder {model}: {reason}\nCheck the network connection, "
                "set PDEP_ENCODER to the name or the folder of an encoder, or choose the recipe core."
            ) from error
        self._device = _device()
        self._model.to(self._device).eval()
        depth = self._model.config.num_hidden_layers
        self._layers = [[max(1, round(fraction * depth)) for fraction in part.depths] for part in PARTS]
        _drop_layers(self._model, keep=max(last for _, last in self._layers))

    def encode(
        self, passages: Sequence[Passage], progress: Callable[[int], None] | None
    ) -> NDArray[np.float16]:
        vectors = np.zeros((len(passages), len(PARTS) * self._model.config.hidden_size), np.float16)
        if not passages:
            return vectors
        # Passages of one length go together, since padding takes as long as words do.
        lengths = [len(ids) for ids in self._tokenize(passages)["input_ids"]]
        order, size = np.argsort(lengths, kind="stable"), BATCH_SIZES[self._device]
        for done in range(0, len(order), size):
            rows = order[done : done + size]
            vectors[rows] = self._encode_batch([passages[row] for row in rows])
            if progress:
                progress(done + len(rows))
        return vectors

    def _tokenize(self, passages: Sequence[Passage], **options: Any) -> Any:
        texts = [passage.text for passage in passages]
        return self._tokenizer(texts, truncation=True, max_length=MOST_TOKENS, **options)

    def _encode_batch(self, passages: Sequence[Passage]) -> Any:
        inputs = self._tokenize(passages, padding=True, return_offsets_mapping=True, return_tensors="pt")
        starts, ends = inputs.pop("offset_mapping")[:, None].unbind(-1)
        spans = torch.tensor([passage.spans for passage in passages])
        # Padding and special tokens have no length, so they are inside no span.
        inside = (torch.minimum(ends, spans[..., 1:]) > torch.maximum(starts, spans[..., :1])).float()
        means = (inside / inside.sum(-1, keepdim=True).clamp(min=1)).to(self._device)
        with torch.inference_mode():
            states = self._model(**inputs.to(self._device), output_hidden_states=True).hidden_states
            pooled = torch.stack([means @ layer for layer in states])
            parts = [pooled[first : last + 1, :, i].mean(0) for i, (first, last) in enumerate(self._layers)]
            return torch.cat(parts, dim=1).clamp(-LARGEST, LARGEST).cpu().numpy()


def _load(model: str) -> tuple[Any, Any]:
    library: Any = transformers
    # It warns of the language-model head that goes unused, and its bars would garble ours.
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    tokenizer = library.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
    if not tokenizer.is_fast or tokenizer.pad_token is None:
        raise ValueError("its tokenizer cannot pad, or cannot give the offsets of its tokens.")
    network = library.AutoModel.from_pretrained(model, dtype=torch.float32, trust_remote_code=False)
    if network.config.is_encoder_decoder:
        raise ValueError("it has a decoder too.")
    return tokenizer, network


def _device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _drop_layers(model: Any, keep: int) -> None:
    """Save the time of the layers that no part reads, where they are laid out as BERT's are."""
    if model.config.model_type in ("bert", "roberta", "xlm-roberta", "electra"):
        model.encoder.layer = model.encoder.layer[:keep]
