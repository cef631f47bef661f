"""How the CPU time of an audit grows: a report of 5,000 words and 100 links, against a tenth of it.

python benchmarks/audit.py

The pages hold about 2,000 words of made-up text each, and are served by another process on loopback, as is
the scripted judge. Imports are left out, since they would flatter the ratio.
"""

import gc
import os
import random
import subprocess
import sys
import time
from statistics import median
from string import ascii_lowercase

LINKS, WORDS_A_LINK, RUNS = 100, 50, 3
TARGET = 12
_chance = random.Random(0)
VOCABULARY = ["".join(_chance.choices(ascii_lowercase, k=_chance.randint(3, 9))) for _ in range(5000)]


def sentences_of(page):
    """Each has 25 words, one of them a figure."""
    chance = random.Random(page)
    words = chance.sample(VOCABULARY, 400)
    return [
        f"The {' '.join(chance.choices(words, k=11))} {chance.randint(100, 9999)} "
        f"{' '.join(chance.choices(words, k=12))}."
        for _ in range(80)
    ]


def report(url, pages):
    """One link in ten is dead, and one sentence in ten has a wrong figure."""
    paragraphs = []
    for page in pages:
        link = f"{url}/{'gone' if page % 10 == 9 else 'page'}/{page}?utm_source=assistant"
        first, second = (each.split() for each in sentences_of(page)[20:60:20])
        first[5] = second[5] = "reportedly"
        second[12] = "77" if page % 5 == 0 else second[12]
        paragraphs.append(f"{' '.join(first)} {' '.join(second)} ([Site {page}]({link}))")
    return "# A made-up report\n\n" + "\n\n".join(paragraphs)


def seconds(url, pages, check):
    import byline

    text = report(url, pages)
    gc.collect()
    started = time.process_time()
    article = byline.check(text, check=check)
    spent = time.process_time() - started
    assert article.counts.unreadable == len(pages) // 10 * WORDS_A_LINK // 25, article.counts
    return spent


def measure(url):
    """Every run has pages of its own, so that none gains by a cache."""
    fresh = iter(range(0, 10**6, LINKS))
    for check in ("rules", "full"):
        times = {LINKS // 10: [], LINKS: []}
        seconds(url, range(start := next(fresh), start + 10), check)
        for _ in range(RUNS):
            for links, spent in times.items():
                spent.append(seconds(url, range(start := next(fresh), start + links), check))
        tenth, whole = map(median, times.values())
        verdict = "met" if whole <= TARGET * tenth else "missed"
        print(f"--check {check}: {tenth:.2f} s, and the whole {whole:.2f} s: x{whole / tenth:.1f}, {verdict}")


def serve():
    from byline.testing import Bedrock, Web

    with Web() as web, Bedrock() as bedrock:
        for page in range(2 * (2 * RUNS + 1) * LINKS):
            web.page(f"/page/{page}", "\n".join(sentences_of(page)), f"Page {page}")
        environment = os.environ | web.environment | bedrock.environment
        subprocess.run([sys.executable, __file__, web.url], env=environment, check=True)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else serve()
