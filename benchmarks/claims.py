"""How well the checks tell a faithful sentence from a wrong one, and how fast.

    python benchmarks/claims.py DATA_FOLDER [--judge-model ID] [--show]

The rules were developed on this data, so they do worse on new text.
"""

import argparse
import gc
import json
import random
import re
import time
from datetime import date
from pathlib import Path

from alterations import altered_date, altered_figure, altered_quotation, misplaced_figure

from byline.article import DOUBTFUL
from byline.checks import Checker, LLMJudge
from byline.draft import Draft
from byline.job import Turn
from byline.prompting import Templates
from byline.source import Source
from byline.testing.judge import agreeable_judge
from byline.text.citations import without_citations
from byline.text.passages import is_sentence
from byline.text.sentences import sentences
from byline.threads import parallel_map

TODAY = date(2026, 12, 1)
LONG = 18_000  # Characters of a source: about 3,000 English words.
ARTICLE = {"en": 4900, "ja": 1500}  # 800 words, and the default length in Japanese.
ALTERATIONS = {
    "figure altered": altered_figure,
    "date altered": altered_date,
    "quotation altered": altered_quotation,
    "figure from elsewhere": misplaced_figure,
}


def rows(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def cite(text, number=1):
    """With a mark after each of its sentences."""
    return "\n".join(f"{sentence}[{number}]" for sentence in sentences(without_citations(text)))


def doubts(claim, source, checker=None):
    report = (checker or Checker(today=TODAY)).check(Draft("", cite(claim)), {1: Source(source)})
    reasons = [each.reason for each in report.claims if each.verdict in DOUBTFUL]
    return reasons + [problem.message for problem in report.problems if problem.kind == "judge"]


def share(outcomes):
    return f"{sum(outcomes) / len(outcomes):.1%} of {len(outcomes):,}" if outcomes else "none"


def labelled(claims, judge, show):
    found = parallel_map(
        lambda row: doubts(row["claim"], row["source"], Checker(today=TODAY, judge=judge)),
        claims,
        8 if judge else 1,
    )
    alarms = [bool(reasons) for row, reasons in zip(claims, found, strict=True) if row["supported"]]
    caught = [bool(reasons) for row, reasons in zip(claims, found, strict=True) if not row["supported"]]
    for row, reasons in zip(claims, found, strict=True):
        if show and reasons and row["supported"]:
            print(f"  false alarm: {row['claim'].strip()}\n    {' '.join(reasons)}")
    accuracy = 50 * (sum(caught) / len(caught) + 1 - sum(alarms) / len(alarms))
    return f"balanced accuracy {accuracy:.1f}, false alarms {share(alarms)}, caught {share(caught)}"


def faithful_articles(claims):
    """A judge that agrees with everything leaves only the hard findings."""
    judge = LLMJudge(lambda system, message, max_tokens: agreeable_judge(message), Templates())
    supported = [row for row in claims if row["supported"]]
    is_clean = [
        not doubts(row["claim"], row["source"], Checker(today=TODAY, judge=judge)) for row in supported
    ]
    chance = random.Random(0)
    return share([all(chance.sample(is_clean, 25)) for _ in range(2000)])


def altered(cases, alter, show):
    """`cases` are a source with some true sentences. A sentence counts even if it is flagged when true."""
    chance, caught = random.Random(0), []
    for source, true in cases:
        checker = Checker(today=TODAY)
        wrong = [(each, changed) for each in true if (changed := alter(each, source, chance))]
        for sentence, changed in chance.sample(wrong, min(len(wrong), 5)):
            caught.append(bool(doubts(changed, source, checker)))
            if show and not caught[-1]:
                print(f"  missed: {changed}\n    true: {sentence}")
    return share(caught)


def unaltered(cases, show):
    chance, flagged = random.Random(0), []
    for source, true in cases:
        checker = Checker(today=TODAY)
        for sentence in chance.sample(true, min(len(true), 10)):
            flagged.append(bool(reasons := doubts(sentence, source, checker)))
            if show and reasons:
                print(f"  false alarm: {sentence}\n    {' '.join(reasons)}")
    return share(flagged)


def wikipedia(data):
    texts = {"en": [row["text"] for row in rows(data / "wikipedia-events.jsonl")], "ja": []}
    for row in rows(data / "wikipedia-questions.jsonl"):
        texts[row["lang"]].append("\n".join(row["paragraphs"]))
    return texts


def prose(text):
    return [each for each in sentences(text) if is_sentence(each) and 20 < len(each) < 400]


def timed(sources, length, is_wrong):
    true = {number: prose(source.text) for number, source in sources.items()}
    chance, body = random.Random(0), []
    while length > 0:
        number = len(body) % len(sources) + 1
        sentence = chance.choice(true[number])
        body.append(cite(re.sub(r"\d+", "7391", sentence) if is_wrong else sentence, number))
        length -= len(sentence)
    timings = []
    for _ in range(3):
        gc.collect()
        started = time.process_time()
        Checker(today=TODAY).check(Draft("", "\n\n".join(body)), sources)
        timings.append(time.process_time() - started)
    return min(timings)


def seconds(texts, length, is_wrong):
    """The mean of ten articles, each on ten sources; then one ten times as long, on all of that text."""
    pool = "\n".join(sorted(texts, key=len, reverse=True)) * 3

    def sources(start, size):
        return {n + 1: Source(pool[start + n * size :][:size]) for n in range(10)}

    once = [timed(sources(run * 10 * LONG, LONG), length, is_wrong) for run in range(10)]
    return sum(once) / 10, timed(sources(0, 10 * LONG), 10 * length, is_wrong)


def open_judge(name):
    from byline.models import open_model

    model = open_model(name)
    return LLMJudge(
        lambda system, message, max_tokens: (
            model.ask(system, [Turn("user", message)], max_tokens=max_tokens, cache=False).text
        ),
        Templates(),
    )


def main(data, judge_model, show):
    judge = open_judge(judge_model) if judge_model else None
    claims = {"WiCE": rows(data / "claims-wice.jsonl"), "JHARS": rows(data / "claims-jhars.jsonl")}
    for name, every in claims.items():
        print(f"{name}: {labelled(every, judge, show)}")
    if judge:
        return
    for name, every in claims.items():
        print(f"{name}, articles with no hard finding: {faithful_articles(every)}")
        cases = [(row["source"], [row["claim"]]) for row in every if row["supported"]]
        for kind in ("figure altered", "figure from elsewhere"):
            print(f"{name}, {kind}: {altered(cases, ALTERATIONS[kind], show)}")
    for language, texts in wikipedia(data).items():
        cases = [(text, prose(text)) for text in texts]
        print(f"Wikipedia {language}, unaltered but flagged: {unaltered(cases, show)}")
        for kind, alter in ALTERATIONS.items():
            print(f"Wikipedia {language}, {kind}: {altered(cases, alter, show)}")
        for kind, is_wrong in (("faithful", False), ("every number wrong", True)):
            once, tenfold = seconds(texts, ARTICLE[language], is_wrong)
            print(f"CPU, {language}, {kind}: {once:.3f} s; x{tenfold / once:.1f} on ten times the text")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--judge-model", help="score the rules and this judge on the labelled claims; costs money"
    )
    parser.add_argument("--show", action="store_true", help="print the mistakes")
    main(**vars(parser.parse_args()))
