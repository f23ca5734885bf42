"""Ranks sentences by their likeness to a query, with MiniLM from Hugging Face: `likeness.py [QUERY SENTENCE...]`."""

import sys
import time

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import nativeops as nd

NAME = "Xenova/all-MiniLM-L6-v2"
SAMPLE = [
    "How do I make bread?",
    "The train to Lyon leaves at noon.",
    "Knead the dough, let it rise, and bake it for half an hour.",
    "Interest rates rose again this spring.",
    "A good soup starts with onions.",
]

texts = sys.argv[1:] or SAMPLE
tokeniser = Tokenizer.from_file(hf_hub_download(NAME, "tokenizer.json"))
tokeniser.enable_padding()
encoded = tokeniser.encode_batch(texts)
ids, mask = np.array([text.ids for text in encoded]), np.array([text.attention_mask for text in encoded])
path = hf_hub_download(NAME, "onnx/model.onnx")

start = time.perf_counter()
model = nd.Model(path)
tokens = model.run({"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})["last_hidden_state"]
seconds = time.perf_counter() - start

vectors = (np.asarray(tokens) * mask[..., None]).sum(1)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
print(texts[0])
for likeness, text in sorted(zip(vectors[1:] @ vectors[0], texts[1:], strict=True), reverse=True):
    print(f"{likeness:6.2f}  {text}")
print(f"Loaded the model and ran it in {1e3 * seconds:.0f} ms")
