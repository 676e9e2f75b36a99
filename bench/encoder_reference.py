"""Write the tokens and outputs that the Python stack gives for the pretrained encoder.

TestEncoderMatchesReference in internal/text/tagger compares Wary's with them.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
AWKWARD = [
    "Zoë's CAFÉ costs €4.50 — naïve İstanbul ßtraße",
    "中文 and 한국어, こんにちは! Привет 👩\u200d💻 \u0000\ufffd pass\u200bword",
    "a" * 120 + " tab\tseparated\u00a0words\u2028next",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, nargs="+", help="JSON Lines files with a text field")
    args = parser.parse_args()
    settings = Tokenizer.from_file(hf_hub_download(ONNX_MODEL, "tokenizer.json"))
    settings.padding = settings.truncation = None
    tokenizer = settings.compile()
    session = onnxruntime.InferenceSession(hf_hub_download(ONNX_MODEL, "onnx/model.onnx"))
    texts = AWKWARD + [json.loads(line)["text"] for path in args.messages for line in path.open(encoding="utf-8")]
    for number, text in enumerate(texts):
        ids = list(tokenizer.encode(text).ids)
        row: dict[str, object] = {"text": text, "ids": ids}
        if (number < len(AWKWARD) or number % 100 == 0) and len(ids) <= 512:
            batch = np.array([ids])
            inputs = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
            row["states"] = session.run(None, inputs)[0].ravel().tolist()
        sys.stdout.write(json.dumps(row) + "\n")


if __name__ == "__main__":
    main()
