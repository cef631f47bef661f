"""How often the paragraph that answers a question is among the passages that the model gets.

python benchmarks/passages.py DATA_FOLDER
"""

import json
import random
import sys
from pathlib import Path

from byline.text.passages import best_passages, passages
from byline.text.scripts import count_tokens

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


def main(data):
    with (data / "wikipedia-questions.jsonl").open(encoding="utf-8") as lines:
        everything = [json.loads(line) for line in lines]
    for language in ("ja", "en"):
        pages = [page for page in everything if page["lang"] == language]
        chance = random.Random(0)
        kept_whole = []
        for page in pages:
            candidates = passages(padded(page, pages, chance))
            for question in page["questions"]:
                [kept] = best_passages([candidates], question["q"], KEPT_TOKENS)
                kept_whole.append(squeezed(page["paragraphs"][question["gold"]]) in squeezed("".join(kept)))
        print(f"{language}: {sum(kept_whole) / len(kept_whole):.1%} of {len(kept_whole):,} questions")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
