"""How closely the text that byline takes from a saved page matches its main text.

python benchmarks/extraction.py DATA_FOLDER

Texts are compared as runs of four words. Precision and recall are averaged over the pages.
"""

import gzip
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import harmonic_mean, mean

from byline.readers import Document, Unreadable, extract
from byline.text.languages import detect_language
from byline.text.scripts import UNSPACED

TARGET = 0.95
RUN = 4
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")  # A Japanese character counts as a word.


def runs(text):
    words = WORD.findall(text)
    return Counter(tuple(words[at : at + RUN]) for at in range(len(words) - RUN + 1))


def precision_and_recall(found, expected):
    found, expected = runs(found), runs(expected)
    shared = (found & expected).total()
    return shared / (found.total() or 1), shared / expected.total()


def main_text(document):
    try:
        return extract(document, "html").text
    except Unreadable:
        return ""


def report(name, scores):
    precision, recall = (mean(column) for column in zip(*scores, strict=True))
    f1 = harmonic_mean([precision, recall])
    print(f"{name}: F1 {f1:.3f}, precision {precision:.3f}, recall {recall:.3f} on {len(scores)} pages")
    return f1


def main(folder):
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    # They were saved as UTF-8, whatever their meta tags say.
    documents = [
        Document(
            gzip.decompress((folder / f"{name}.html.gz").read_bytes()),
            page["url"],
            "text/html; charset=utf-8",
        )
        for name, page in expected.items()
    ]
    main_text(documents[0])  # Imports are not on the clock.
    start = time.process_time()
    found = [main_text(document) for document in documents]
    seconds = time.process_time() - start

    wanted = [page["articleBody"] for page in expected.values()]
    scores = list(map(precision_and_recall, found, wanted))
    f1 = report("all", scores)
    report("ja", [score for score, text in zip(scores, wanted, strict=True) if detect_language(text) == "ja"])
    print(f"{seconds / len(documents) * 1000:.0f} ms of CPU a page")
    return f1 >= TARGET


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]) / "pages") else f"F1 is under the target of {TARGET}.")
