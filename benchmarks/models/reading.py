"""`pdep disambiguate` on ordinary text, start-up included, beside spaCy's parse of the same sentences."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.models.tagged_uses import reviews, running_text
from classifiers.core.resources import locate
from tests.site import Site

SENTENCES = 1000
RUNS = 3
ONE_SENTENCE = "The report on the state of the river was written in May."


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float
    peak_mib: int


def ordinary_sentences(data: Path) -> list[str]:
    uses = [*running_text(data, "common"), *running_text(data, "untaught"), *reviews(data)]
    return list(dict.fromkeys(use.sentence for use in uses))[:SENTENCES]


def cost_of(site: Site, *arguments: object) -> Cost:
    """Of Python with these arguments, and of its children. The peak is that of the largest process."""
    command = [sys.executable, *map(str, arguments)]
    began = time.perf_counter()
    with subprocess.Popen(
        command, env=site.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - began
    return Cost(round(used.ru_utime + used.ru_stime, 2), round(seconds, 2), used.ru_maxrss >> 10)


def _reading_cost(site: Site, model: str, text: Path) -> Cost:
    return cost_of(site, "-m", "pdep", "disambiguate", model, text)


def _median_cost(site: Site, model: str, text: Path) -> Cost:
    costs = [_reading_cost(site, model, text) for _ in range(RUNS)]
    return sorted(costs)[RUNS // 2]


def spacy_seconds(path: Path, runs: int = RUNS) -> float:
    """CPU time without loading and without NER. It has a process of its own, so that ours stays small."""
    code = """
import spacy, sys, time
nlp = spacy.load(sys.argv[1], exclude=["ner"])
sentences = open(sys.argv[2], encoding="utf-8").read().split("\\n\\n")
began = time.process_time()
sum(1 for _ in nlp.pipe(sentences))
print(time.process_time() - began)
"""
    command = [sys.executable, "-c", code, str(locate("parser")), str(path)]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return median(float(subprocess.check_output(command, env=environment)) for _ in range(runs))


def measure(data: Path, scratch: Path) -> dict[str, object]:
    site = Site(scratch / "reading")
    sentences = ordinary_sentences(data)
    texts = {"one": [ONE_SENTENCE], "many": sentences, "tenfold": sentences * 10}
    one, many, tenfold = (scratch / f"{name}.txt" for name in texts)
    for path, own in zip((one, many, tenfold), texts.values(), strict=True):
        path.write_text("\n\n".join(own), encoding="utf-8")
    _reading_cost(site, "builtin", many)  # it learns the prepositions, unless the cache has them

    thousand = _median_cost(site, "builtin", many)
    parse_seconds = spacy_seconds(many)
    return {
        "words": sum(len(sentence.split()) for sentence in sentences),
        "spaCy's parse, CPU seconds": round(parse_seconds, 2),
        "1,000 sentences": thousand._asdict(),
        "as a multiple of the parse": round(thousand.cpu_seconds / parse_seconds, 1),
        "those ten times": _reading_cost(site, "builtin", tenfold)._asdict(),
        "one sentence": _median_cost(site, "builtin", one)._asdict(),
    }
