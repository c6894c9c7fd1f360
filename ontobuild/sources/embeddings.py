"""The sentence encoder, run with ONNX Runtime. Neither it nor its download sends telemetry."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ontobuild.filesystem import get_cache_directory
from ontobuild.model.errors import ServiceError
from ontobuild.sources.embedding_cache import EmbeddingCache

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""The weights that the scorers were trained with."""
_DIMENSIONS = 384
_MAX_TOKENS = 40
_MAX_THREADS = 8


class Encoder:
    """Mean-pooled MiniLM, quantised, on the CPU."""

    def __init__(self, model_path: str, tokenizer_path: str) -> None:
        # onnxruntime starts its telemetry on import, before disable_telemetry_events() can run.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = 1
        # Without this, 8-bit products overflow on x86 processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(
            model_path, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(tokenizer_path).compile()

    def encode_texts(self, texts: Sequence[str]) -> NDArray[np.float16]:
        """Return one row of unit length for each text, of which only the start is read."""
        tokens = [each.ids for each in self._tokenizer.encode_batch(list(texts), padding=None)]
        with ThreadPoolExecutor(min(os.process_cpu_count() or 1, _MAX_THREADS)) as threads:
            return np.array(list(threads.map(self._encode_tokens, tokens)), dtype=np.float16)

    def _encode_tokens(self, tokens: list[int]) -> NDArray[np.float32]:
        # One text a run: activations are quantised per batch, so a text's vector would otherwise
        # depend on its neighbours, and a build on what the cache happened to hold.
        ids = np.array([[*tokens[:-1][: _MAX_TOKENS - 1], tokens[-1]]], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector))


def load_embedder() -> EmbeddingCache:
    """Return the encoder behind its cache. It is downloaded (24 MB) at first use.

    Raises:
        ServiceError: From the returned function, if the download fails.
    """
    path = get_cache_directory() / "embeddings" / f"{REVISION}.sqlite"
    return EmbeddingCache(path, lambda texts: _load_encoder().encode_texts(texts), _DIMENSIONS)


@cache
def _load_encoder() -> Encoder:
    return Encoder(_fetch_file("onnx/model_quantized.onnx"), _fetch_file("tokenizer.json"))


def _fetch_file(name: str) -> str:
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    # The Python client reads the variable on import, which may have happened already.
    # Its native download library, hf_xet, reads it when a download starts.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    constants.HF_HUB_DISABLE_TELEMETRY = True
    # A cached file is used without asking the hub, so builds work offline.
    if isinstance(cached := try_to_load_from_cache(MODEL, name, revision=REVISION), str):
        return cached
    try:
        return str(hf_hub_download(MODEL, name, revision=REVISION))
    except Exception as error:  # the hub's client raises its transport library's errors too
        raise ServiceError(
            f"The embedding model {MODEL} could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Check the connection, or pass `embeddings=False`."
        ) from error
