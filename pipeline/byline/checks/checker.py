"""Checks a draft: each sentence by the rules, then by the judge, then the article as a whole."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from byline.article import DOUBTFUL, Claim, Problem
from byline.brief import Length
from byline.checks.findings import Finding
from byline.checks.judge import Judge, Ruling
from byline.checks.judge_input import JudgeInput
from byline.checks.reading import sentences_of, words_of
from byline.checks.reasons import reason_for
from byline.checks.rules import article_findings, sentence_findings
from byline.checks.rules.citations import states_a_fact
from byline.checks.rules.links import URL, url_key
from byline.checks.sentence import DraftContext, Sentence, WholeDraft
from byline.checks.source_index import IndexedSource
from byline.checks.sums import sourced_sums
from byline.checks.verdicts import best_lines, claim_of
from byline.checks.words import detect_language
from byline.draft import Calculation, Draft
from byline.source import Source
from byline.text.citations import cited

Check = Callable[[str, Sequence[Source]], str | None]


@dataclass(frozen=True)
class Report:
    """`problems` are those of the whole article, and `copied` the positions of the claims that copy."""

    claims: tuple[Claim, ...]
    title: Claim | None
    problems: tuple[Problem, ...]
    copied: tuple[int, ...]


class Checker:
    """Keep one for all the revisions of a draft: it reads a source once, and has a sentence judged once.

    An own check gets a sentence and its sources. A message from it makes the sentence doubtful.
    """

    def __init__(
        self,
        *,
        judge: Judge | None = None,
        length: Length | None = None,
        language: str | None = None,
        may_copy: bool = False,
        today: date,
        topic: str = "",
        own_checks: Sequence[Check] = (),
        unmarked_cites_all: bool = False,
    ) -> None:
        self._judge, self._length, self._language = judge, length, language
        self._may_copy, self._today, self._topic = may_copy, today, topic
        self._own_checks, self._unmarked_cites_all = own_checks, unmarked_cites_all
        self._pages: dict[int, IndexedSource] = {}
        self._rulings: dict[tuple[object, ...], Ruling] = {}

    def check(
        self,
        draft: Draft,
        sources: Mapping[int, Source],
        calculations: Sequence[Calculation] = (),
        shown_urls: Collection[str] = (),
    ) -> Report:
        pages = self._read(sources)
        prose = words_of(draft.body[:20_000])
        urls = (
            _addresses(sources.values(), shown_urls) if URL.search(f"{draft.title} {draft.body}") else set()
        )
        sums = sourced_sums(calculations, pages.values())
        context = DraftContext(self._today, self._topic, detect_language(prose), self._may_copy, sums, urls)
        cites_all = self._unmarked_cites_all and not cited(draft.body)
        sentences = sentences_of(draft.title, draft.body, pages, context, cites_all)

        findings = {sentence: self._findings(sentence) for sentence in sentences}
        rulings = self._rule(findings)
        title, *claims = (claim_of(each, findings[each], rulings.get(each), cites_all) for each in sentences)

        used = [pages[n] for n in (pages if cites_all else cited(draft.body)) if n in pages]
        whole = WholeDraft(
            draft.body, prose, sentences[1:], pages, used, self._length, self._language, context
        )
        overall = article_findings(whole)
        problems = [Problem("title", f"The title: {title.reason}")] if title.verdict in DOUBTFUL else []
        problems += _judge_problems(rulings)
        problems += [Problem(each.rule, reason_for(each, context.language)) for each in overall]
        positions = tuple(sorted({position for each in overall for position in each.positions}))
        return Report(tuple(claims), title if draft.title.strip() else None, tuple(problems), positions)

    def _read(self, sources: Mapping[int, Source]) -> dict[int, IndexedSource]:
        for number, source in sources.items():
            if number not in self._pages or self._pages[number].original != source:
                self._pages[number] = IndexedSource(number, source)
        return {number: self._pages[number] for number in sorted(sources)}

    def _findings(self, sentence: Sentence) -> list[Finding]:
        found = sentence_findings(sentence)
        if sentence.text and not sentence.is_too_long:
            sources = [source.original for source in sentence.sources]
            messages = (check(sentence.text, sources) for check in self._own_checks)
            found += [Finding("own_check", {"message": message}, "none") for message in messages if message]
        return list(dict.fromkeys(found))

    def _rule(self, findings: Mapping[Sentence, list[Finding]]) -> dict[Sentence, Ruling]:
        if not self._judge:
            return {}
        keys = {
            sentence: (sentence.words, sentence.role, *sentence.sources)
            for sentence, found in findings.items()
            if _is_for_judge(sentence, found)
        }
        cases = {
            key: JudgeInput(
                sentence,
                best_lines(sentence),
                [reason_for(finding, sentence.context.language) for finding in findings[sentence]],
            )
            for sentence, key in keys.items()
            if key not in self._rulings
        }
        heard = self._judge.rule(list(cases.values()))
        fresh = {key: heard[case] for key, case in cases.items()}
        self._rulings |= {key: ruling for key, ruling in fresh.items() if ruling.verdict != "failed"}
        return {sentence: fresh.get(key) or self._rulings[key] for sentence, key in keys.items()}


def _is_for_judge(sentence: Sentence, findings: list[Finding]) -> bool:
    if sentence.role == "reference" or any(finding.hard for finding in findings):
        return False
    return any(map(str.isalnum, sentence.words)) and (bool(sentence.sources) or sentence.role != "heading")


def _judge_problems(rulings: Mapping[Sentence, Ruling]) -> Iterator[Problem]:
    causes = [ruling.reason for ruling in rulings.values() if ruling.verdict == "failed"]
    cited_facts = [ruling for each, ruling in rulings.items() if each.cites and states_a_fact(each)]
    if causes:
        count = "1 sentence" if len(causes) == 1 else f"{len(causes)} sentences"
        yield Problem("judge", f"The judge left {count} unchecked. {' '.join(dict.fromkeys(causes))}")
    elif cited_facts and all(ruling.verdict == "no_claim" for ruling in cited_facts):
        yield Problem("judge", "The judge saw no claim in any sentence that cites a source.")


def _addresses(sources: Collection[Source], shown: Collection[str]) -> set[str]:
    held = (url for s in sources for url in (s.url, *(link.url for link in s.links), *URL.findall(s.text)))
    return {url_key(url) for url in (*shown, *held) if url}
