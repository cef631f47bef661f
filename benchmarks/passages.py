"""How often the paragraph that answers a question is among the passages that the model gets.

python benchmarks/passages.py DATA_FOLDER

A paragraph counts only if all of it is kept. Many of the Japanese ones run over several lines, and are left
so. Pages are also scored by halves, because the ranking's settings were chosen on the even ones.
"""

import json
import random
import sys
from pathlib import Path
from statistics import mean

from byline.text.passages import best_passages, passages
from byline.text.scripts import count_tokens

TARGET = 0.95
PAGE_TOKENS, KEPT_TOKENS = 6000, 1500


def padded(page, pages, chance):
    """The page among others of its language, in random order, until they make a long one."""
    joined = [page]
    for other in chance.sample(pages, len(pages)):
        if sum(count_tokens(text) for each in joined for text in each["paragraphs"]) >= PAGE_TOKENS:
            break
        if other is not page:
            joined.append(other)
    chance.shuffle(joined)
    return "\n".join(text for each in joined for text in each["paragraphs"])


def squeezed(text):
    return "".join(text.split())


def outcomes(pages):
    """For each question: its page's number, whether its paragraph is kept, and whether its answer is."""
    chance = random.Random(0)
    for number, page in enumerate(pages):
        candidates = passages(padded(page, pages, chance))
        for question in page["questions"]:
            [chosen] = best_passages([candidates], question["q"], KEPT_TOKENS)
            kept = squeezed("".join(chosen))
            paragraph = page["paragraphs"][question["gold"]]
            yield number, squeezed(paragraph) in kept, squeezed(question["answer"]) in kept


def recall(language, pages):
    numbers, paragraphs, answers = zip(*outcomes(pages), strict=True)
    odd = [kept for number, kept in zip(numbers, paragraphs, strict=True) if number % 2]
    print(
        f"{language}: {mean(paragraphs):.1%} of {len(paragraphs):,} questions ({mean(odd):.1%} on odd pages);"
        f" the answer's words {mean(answers):.1%}"
    )
    return mean(paragraphs)


def main(data):
    with (data / "wikipedia-questions.jsonl").open(encoding="utf-8") as lines:
        pages = [json.loads(line) for line in lines]
    return min(recall(code, [page for page in pages if page["lang"] == code]) for code in ("ja", "en"))


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) >= TARGET else f"Recall is under the target of {TARGET:.0%}.")
