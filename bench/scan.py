"""Time wary scan beside a scikit-learn pipeline, from a file of short messages to JSON Lines."""

import argparse
import itertools
import json
import os
import random
import tempfile
import time
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline, make_union

from common import load, peak_memory, run, use_one_core, write_texts

CHAT = ("gitter_chat", "slack_chat", "reddit_comments", "tweets", "nus_sms", "discord_messages")
ATTACKS = ("mishra_soni", "spamhunter_typed", "instagram_comments", "x_posts", "philippine_sms")


def texts(data: Path, sources: tuple[str, ...], split: str, label: str) -> list[str]:
    rows = (row for source in sources for row in load(data / f"messages/{source}.{split}.jsonl.gz"))
    return [row["text"] for row in rows if row["label"] == label]


def traffic(data: Path) -> list[str]:
    """Ordinary chat of about 110 characters a message, with 1% attacks."""
    rng = random.Random(0)
    chat = [text for text in texts(data, CHAT, "test", "benign") if 70 <= len(text) <= 400]
    mixed = chat + rng.sample(texts(data, ATTACKS, "test", "attack"), len(chat) // 99)
    rng.shuffle(mixed)
    return mixed


def train_peer(data: Path) -> Pipeline:
    benign = random.Random(0).sample(texts(data, CHAT, "train", "benign"), 20_000)
    attacks = texts(data, ATTACKS, "train", "attack")
    words, characters = TfidfVectorizer(ngram_range=(1, 2)), TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))
    pipeline = make_pipeline(make_union(words, characters), LogisticRegression(solver="liblinear"))
    return pipeline.fit(benign + attacks, [0] * len(benign) + [1] * len(attacks))


def time_peer(pipeline: Pipeline, path: Path) -> float:
    """The peer is spared its start-up, which Wary is not."""
    start = time.perf_counter()
    with path.open() as lines, open(os.devnull, "w") as out:
        while batch := [json.loads(line)["text"] for line in itertools.islice(lines, 1000)]:
            out.writelines(json.dumps({"risk": risk}) + "\n" for risk in pipeline.predict_proba(batch)[:, 1].tolist())
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wary", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--messages", type=int, default=50_000)
    parser.add_argument("--million", action="store_true", help="also measure memory on a million lines")
    args = parser.parse_args()
    messages, peer = traffic(args.data), train_peer(args.data)
    scan = [args.wary, "scan", "--output", "jsonl"]
    print(f"{args.messages} messages of {sum(map(len, messages)) / len(messages):.0f} characters, best of 3")

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "messages.jsonl")
        if args.million:
            write_texts(path, itertools.islice(itertools.cycle(messages), 1_000_000))
            print(f"a million lines, all cores: {peak_memory([*scan, path]):.0f} MB")
        for name, text in (("fast tier", "see you at lunch"), ("deep tier", "IT here, read me the code we just sent you")):
            print(f"first verdict, {name}: {1000 * min(run([*scan, '--text', text]) for _ in range(5)):.0f} ms")

        write_texts(path, itertools.islice(itertools.cycle(messages), args.messages))
        seconds_by_name = {"wary, all cores": min(run([*scan, path]) for _ in range(3))}
        use_one_core()
        seconds_by_name["scikit-learn"] = min(time_peer(peer, path) for _ in range(3))
        for name, env in (("wary", {}), ("wary --effort fast", {"WARY_EFFORT": "fast"}), ("wary, AVX2", {"GODEBUG": "cpu.avx512f=off"})):
            seconds_by_name[name] = min(run([*scan, path], env) for _ in range(3))
    for name, seconds in seconds_by_name.items():
        print(f"{name:20}{args.messages / seconds:8.0f} a second {seconds_by_name['scikit-learn'] / seconds:6.2f}x")


if __name__ == "__main__":
    main()
