"""A real language model's weights, from Hugging Face. This is the course's only download."""

from importlib import metadata, util
from typing import Any, NamedTuple

from tensorlab.course.base.library import callers_library

MODEL = "distilbert/distilgpt2"
CLIENTS = ("huggingface_hub", "safetensors", "tokenizers")
QUESTION = (
    f"Download {MODEL} from Hugging Face? It is 353 MB, and is kept on this computer for next time.\n"
    "To agree, run load_gpt2(download=True). The rest of the course does not need it."
)


class Pretrained(NamedTuple):
    weights: dict[str, Any]
    tokenizer: Any

    def __repr__(self) -> str:
        return f"<{MODEL}: .weights is a dict of {len(self.weights)} tensors, and .tokenizer reads text>"


def load_gpt2(download: bool = False) -> Pretrained | None:
    """DistilGPT2's tensors, under its own names, and its tokenizer. If it cannot, it says why and gives None.

    It uses the network only with `download=True`. Without that, it finds a copy from an earlier download.
    """
    if not all(map(util.find_spec, CLIENTS)):
        print("This step needs three more packages. Run this line in a new cell, and then try again:")
        print(_installing())
        return None
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    fetch: Any = hf_hub_download if download else try_to_load_from_cache
    try:
        words, numbers = fetch(MODEL, "tokenizer.json"), fetch(MODEL, "model.safetensors")
    except Exception as error:  # A lost connection raises whatever the client's own HTTP library does.
        print(_failure(error))
        return None
    if not (isinstance(words, str) and isinstance(numbers, str)):
        print(QUESTION)
        return None
    torch = callers_library()
    weights = {
        name.removeprefix("transformer."): torch.as_tensor(values)
        for name, values in load_file(numbers).items()
    }
    return Pretrained(weights, Tokenizer.from_file(words))


def _installing() -> str:
    extra = [line for line in metadata.requires("tensorlab") or () if "gpt2" in line.partition(";")[2]]
    return " ".join(["%pip install", *(f'"{line.partition(";")[0].strip()}"' for line in extra)])


def _failure(error: Exception) -> str:
    return (
        f"{MODEL} could not be downloaded. This computer may be offline, or Hugging Face may be blocked.\n"
        "Check the connection and the free disk space, and run this cell again. Or skip this step.\n"
        f"The error was {type(error).__name__}: {str(error).partition(chr(10))[0]}"
    )
