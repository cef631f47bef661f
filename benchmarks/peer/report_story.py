"""A long report that every tool is to write: its sections, each with a query, pages and facts of its own."""

import random
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from story import PAGES_A_QUERY, Story, Text, TooFewSentences, filled, planted, prose, sentences_of, wikipedia

from byline.text.lengths import parse_length
from byline.writing.plan import section_count
from byline.writing.sections import opening_length

DRAWS = 20


@dataclass(frozen=True)
class Section:
    heading: str
    query: str
    facts: list[str]
    text: Text

    def markdown(self, marks: dict[str, str]) -> str:
        return f"## {self.heading}\n\n{prose(self.text, marks)}"


@dataclass(frozen=True)
class Report(Story):
    """`article` is the opening alone."""

    sections: list[Section]

    def body(self, marks: dict[str, str]) -> str:
        return "\n\n".join([prose(self.article, marks), *(each.markdown(marks) for each in self.sections)])


def report_for(words: int, data: Path, seed: int) -> Report:
    """Pages that are too short to fill their section are drawn again, before any tool has seen them."""
    chance = random.Random(seed)
    for _ in range(DRAWS):
        with suppress(TooFewSentences):
            return _drawn(words, data, chance)
    raise SystemExit(f"The pages in {data} are too short for {words:,} words.")


def _drawn(words: int, data: Path, chance: random.Random) -> Report:
    told = tomllib.loads(Path(__file__).with_name("report.toml").read_text("utf-8"))
    length = parse_length(str(words), "en")
    count, opening = section_count(length), opening_length(length).target
    pages = chance.sample(list(wikipedia("en", data)), PAGES_A_QUERY * (count + 1))

    results, sections, unused = {told["topic"]: pages[-PAGES_A_QUERY:]}, [], []
    for number in range(count):
        heading, about = list(told["sections"].items())[number]
        own = results[about["query"]] = pages[number * PAGES_A_QUERY :][:PAGES_A_QUERY]
        filler = sentences_of(own, length, chance)
        text = filled(planted(about["facts"], own, chance), filler, (words - opening) / count, "words")
        sections.append(Section(heading, about["query"], about["facts"], text))
        cited = {title for _, title in text}
        unused += [each for each in filler if each[1] in cited]

    # New sentences, since one that a section has too would not be judged again.
    article = filled([], chance.sample(unused, len(unused)), opening, "words")
    facts = [fact for section in sections for fact in section.facts]
    return Report("en", told["topic"], told["title"], length, pages, results, facts, article, sections)
