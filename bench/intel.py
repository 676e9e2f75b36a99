"""Score and time `wary intel`, and check its exports with other people's tools.

usage: intel.py WARY DATA indicators|exports|relations SPLIT|folds RECIPE|speed SPACY_MODEL

Needs ioc-finder, iocextract, requests, stix2, stix2-validator, pymisp, rdflib and spacy.
"""

import gzip
import json
import random
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import Row, load, run, use_one_core, write_texts

WARY, DATA, WORK = sys.argv[1], Path(sys.argv[2]), Path(tempfile.mkdtemp())
Item = tuple[int | str, ...]


def wary(*args: str | Path) -> str:
    return subprocess.run([WARY, "intel", *args], capture_output=True, text=True, check=True).stdout


def extract(texts: list[str]) -> list[Row]:
    write_texts(WORK / "in.jsonl", texts)
    return [json.loads(line) for line in wary("extract", "--relations", "-o", "jsonl", WORK / "in.jsonl").split("\n") if line]


def indicators() -> None:
    import iocextract
    from ioc_finder import find_iocs

    kinds = {
        "ipv4": ("IP_Address", "ipv4s", iocextract.extract_ipv4s),
        "ipv6": ("IP_Address", "ipv6s", lambda text, refang: iocextract.extract_ipv6s(text)),
        "domain": ("Domain", "domains", None),
        "url": ("URL", "urls", iocextract.extract_urls),
        "email": ("Email", "email_addresses", iocextract.extract_emails),
        "hash": ("Hash", "sha256s", lambda text, refang: iocextract.extract_hashes(text)),
        "registry": ("Path", "registry_key_paths", None),
        "path": ("Path", "file_paths", None),
    }
    rows = [line.split("\t") for line in (DATA / "cti/defanged.txt").read_text().splitlines() if line and line[0] != "#"]
    ours = finder = extractor = offered = 0
    for (kind, text, values, _), result in zip(rows, extract([row[1] for row in rows]), strict=True):
        want, (name, key, function) = set(values.split(" | ")) - {"-"}, kinds[kind]
        ours += want == {p["value"] for e in result["entities"] for p in [e, *e.get("parts", [])] if p["type"] == name}
        finder += want == set(find_iocs(text, included_ioc_types=[key])[key])
        if function:
            offered += 1
            extractor += want == set(function(text, refang=True))
    print(f"of {len(rows)}: wary {ours}, ioc-finder {finder}; iocextract {extractor} of the {offered} whose kind it extracts")


def exports() -> None:
    import pymisp
    import rdflib
    import stix2
    import stix2validator

    for archive in ("cti/pages_and_feeds.tar.gz", "knowledge/stix21_schemas.tar.gz"):
        with tarfile.open(DATA / archive) as tar:
            tar.extractall(WORK, filter="data")
    write_texts(WORK / "in.jsonl", (row["text"] for row in load(DATA / "cti/annoctr.dev.jsonl.gz")[:6]))
    verdict = {"verdict": "attack", "campaign": "c1", "restored": "Sign in at https://login.example.net/a or https://bit.ly/example"}
    (WORK / "scan.jsonl").write_text(json.dumps(verdict))
    database = ("--db", str(WORK / "intel.db"))
    wary("graph", "add", *database, WORK / "html", WORK / "in.jsonl")
    wary("graph", "add-scan", *database, WORK / "scan.jsonl")
    stix, misp, turtle = (wary("graph", "export", *database, "--format", name) for name in ("stix", "misp", "turtle"))
    event = pymisp.MISPEvent()
    event.load(misp)
    print(len(stix2.parse(stix).objects), "STIX objects,", len(event.attributes), "MISP attributes,", end=" ")
    print(len(rdflib.Graph().parse(data=turtle, format="turtle")), "triples")
    result = stix2validator.validate_string(stix, stix2validator.ValidationOptions(schema_dir=str(WORK / "schemas")))
    print("stix2-validator:", len(result.errors), "errors,", len(result.warnings), "warnings", *map(str, result.errors[:3]))
    for kind, count in Counter(re.sub(r"'[^']*'|\S+--[0-9a-f-]{36}", "…", str(warning)) for warning in result.warnings).most_common():
        print(count, kind)
    sys.exit(not result.is_valid)


def show(name: str, true: set[Item], found: set[Item]) -> None:
    hits = len(true & found)
    print(f"{name}: P {hits / max(1, len(found)):.3f} R {hits / len(true):.3f} F1 {2 * hits / (len(true) + len(found)):.3f} of {len(true)}")


def stated(result: Row) -> list[tuple[str, str, str]]:
    names = [e["value"].lower() for e in result["entities"]]
    return [(names[r["head"]], r["type"], names[r["tail"]]) for r in result.get("relations", [])]


def cooccurring(text: str, result: Row) -> list[tuple[str, str, str]]:
    """The baseline: a threat and any other entity of its sentence, related by the latter's type."""
    kinds = dict.fromkeys(["ORG", "GPE", "Software_Name", "Operating_System"], "targets")
    kinds |= {"Malware_Name": "uses", "CVE": "exploits", "Vulnerability": "exploits"}
    kinds |= dict.fromkeys(["Hash", "URL", "Domain", "IP_Address"], "indicates")
    triples = []
    for a in (e for e in result["entities"] if e["type"] in ("Malware_Name", "Threat_Actor")):
        for b in (e for e in result["entities"] if e["type"] in kinds and e["value"] != a["value"]):
            if not re.search(r"[.!?]\s|\n", text[min(a["end"], b["end"]) : max(a["start"], b["start"])]):
                head, tail = (b, a) if kinds[b["type"]] == "indicates" else (a, b)
                triples.append((head["value"].lower(), kinds[b["type"]], tail["value"].lower()))
    return triples


def score_pairs(name: str, rows: list[Row], pairs: list[list[tuple[str, str, str]]]) -> None:
    """Score only the pairs that the source judged. A name matches a phrase that holds it."""
    results = extract([row["text"] for row in rows])
    true: set[Item] = {(n, i, kind) for n, judged in enumerate(pairs) for i, (_, kind, _) in enumerate(judged) if kind}
    baseline = [cooccurring(row["text"], result) for row, result in zip(rows, results, strict=True)]
    for system, triples in (("wary", [stated(result) for result in results]), ("co-occurrence", baseline)):
        found: set[Item] = {
            (n, i, kind)
            for n, judged in enumerate(pairs)
            for i, (head, _, tail) in enumerate(judged)
            for a, kind, b in triples[n]
            if kind != "alias-of" and a in head.lower().replace("[.]", ".") and b in tail.lower()
        }
        show(f"{name}, {system}", true, found)


def relations(split: str) -> None:
    def phrase(row: Row, index: int) -> str:
        return str(row["text"][row["spans"][index]["start"] : row["spans"][index]["end"]])

    kinds = {k: k for k in ("targets", "uses", "exploits", "indicates")} | {"variantOf": "variant-of", "hasAuthor": "attributed-to"}
    rows = load(DATA / f"cti/ladder_relations.{'test' if split == 'test' else 'train'}.jsonl.gz")[:724]
    pairs = [[(phrase(row, r["head"]), kinds.get(r["label"], ""), phrase(row, r["tail"])) for r in row["relations"]] for row in rows]
    score_pairs("ladder_relations", rows, pairs)

    verbs = {
        "targets": r"target|attacked|breached|compromised",
        "uses": r"^(use[sd]?|deploy|deliver|drop|leverag|utiliz|employ)",
        "exploits": r"^exploit",
        "variant-of": r"variant of",
        "attributed-to": r"attributed to|developed by",
    }
    rows = load(DATA / f"cti/ctinexus.{split}.jsonl.gz")
    pairs = [
        [(t["subject"], next((k for k, verb in verbs.items() if re.search(verb, t["relation"])), ""), t["object"]) for t in row["triples"]]
        for row in rows
    ]
    score_pairs("ctinexus", rows, pairs)

    def triggers(rows: list[Row]) -> set[Item]:
        spans = ((n, row["spans"][e["trigger"]], e["type"]) for n, row in enumerate(rows) for e in row["events"])
        return {(n, span["start"], span["end"], kind) for n, span, kind in spans}

    rows, training = load(DATA / f"cti/casie.{split}.jsonl.gz"), load(DATA / "cti/casie.train.jsonl.gz")
    results = extract([row["text"] for row in rows])
    found: set[Item] = {(n, e["start"], e["end"], e["type"]) for n, r in enumerate(results) for e in r.get("events", [])}
    show("casie triggers, wary", triggers(rows), found)
    seen = [(phrase(row, e["trigger"]).lower(), e["type"]) for row in training for e in row["events"]]
    known = {p: max(set(types), key=types.count) for p in {p for p, _ in seen} if len(types := [t for q, t in seen if q == p]) >= 5}
    pattern = re.compile(r"\b(" + "|".join(map(re.escape, sorted(known, key=len, reverse=True))) + r")\b", re.I | re.A)
    found = {(n, m.start(), m.end(), known[m[0].lower()]) for n, row in enumerate(rows) for m in pattern.finditer(row["text"])}
    show("casie triggers, frequent phrases", triggers(rows), found)


def folds(recipe: str) -> None:
    """Cross-validate on CyEnts round 1's train and dev sentences. A tenth of each fold's training rows picks the epoch."""
    rows = load(DATA / "cti/cyents_round1.train.jsonl.gz") + load(DATA / "cti/cyents_round1.dev.jsonl.gz")
    random.Random(1).shuffle(rows)
    (WORK / "cti").mkdir()
    scores = []
    for fold in range(5):
        rest = [row for i, row in enumerate(rows) if i % 5 != fold]
        for name, part in (("train", rest[len(rest) // 10 :]), ("dev", rest[: len(rest) // 10]), ("held", rows[fold::5])):
            (WORK / f"cti/cyents_round1.{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, part)).encode()))
        model = WORK / f"{fold}.safetensors"
        subprocess.run([WARY, "train", recipe, "--data", WORK, "--out", model], capture_output=True, check=True)
        command: list[str | Path] = [WARY, "eval", "entities", "--tagger-only", "--tagger", model, WORK / "cti/cyents_round1.held.jsonl.gz"]
        scores.append(float(subprocess.check_output(command).split()[-1]))
    print(f"F1 {sum(scores) / len(scores):.3f}, by fold", *scores)


def speed(model: str) -> None:
    import spacy

    use_one_core()
    texts = [row["text"] for row in load(DATA / "cti/vendor_reports.unlabelled.jsonl.gz")[:30]]
    words, nlp = sum(len(text.split()) for text in texts), spacy.load(model)
    start = time.perf_counter()
    list(nlp.pipe(texts))
    print(f"spaCy, without loading: {words / (time.perf_counter() - start):.0f} words a second")
    write_texts(WORK / "in.jsonl", texts)
    print(f"wary, with loading: {words / run([WARY, 'intel', 'extract', WORK / 'in.jsonl']):.0f} words a second")
    report = "\n".join(texts)
    for name, text in (("report", report), ("endless line", re.sub(r"[.!?]?\s+", " ", report))):
        for size in (1, 10):
            (WORK / "big.txt").write_text((text * (1 + size * 10**6 // len(text)))[: size * 10**6])
            seconds = run([WARY, "intel", "extract", "--relations", WORK / "big.txt"])
            print(f"{name}, {size} MB: {seconds:.1f} s")


if __name__ == "__main__":
    globals()[sys.argv[3]](*sys.argv[4:])
