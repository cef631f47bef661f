"""Checks a draft: each sentence by the rules, then by the judge, then the article as a whole."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from byline.article import DOUBTFUL, Claim, Problem
from byline.brief import Length
from byline.checks.findings import Finding
from byline.checks.house_style import HouseStyle
from byline.checks.judge import Defence, Judge
from byline.checks.judge_input import Case, SourcePassages
from byline.checks.judgements import Judgement, judge_cases
from byline.checks.reading import sentences_of, words_of
from byline.checks.reasons import reason_for
from byline.checks.rules import article_findings, sentence_findings
from byline.checks.rules.citations import states_a_fact
from byline.checks.rules.links import URL, url_key
from byline.checks.sentence import DraftContext, Sentence, WholeDraft
from byline.checks.source_index import IndexedSource
from byline.checks.sums import sourced_sums
from byline.checks.unreadable import PartlyReadable, is_unreadable, unreadable_sources
from byline.checks.verdicts import claim_of
from byline.draft import Calculation, Draft
from byline.messages import message
from byline.source import Source
from byline.text.citations import cited
from byline.text.languages import detect_language
from byline.text.scripts import join

TITLE = -1  # Its position, before the claims of the body.

Check = Callable[[str, Sequence[Source]], str | None]
_Asked = tuple[str, str, Defence | None]  # A sentence's words and role, and what the writer says for it.
_Marked = tuple[str, frozenset[int]]  # A sentence's words, and the sources that it cites.


@dataclass(frozen=True)
class CheckResult:
    """`problems` are those of the whole article, and `copied` the positions of the claims that copy.

    `title` is None for a draft that has none. `must_change` are the positions of the claims with a finding
    that has no appeal, where the title's is `TITLE`. `off_style` has the reason for each problem of house
    style, by position and in their order.
    """

    claims: tuple[Claim, ...]
    title: Claim | None
    problems: tuple[Problem, ...]
    copied: tuple[int, ...]
    must_change: tuple[int, ...] = ()
    off_style: Mapping[int, str] = field(default_factory=dict)


class Checker:
    """Keep one for all the revisions of a draft: it reads a source once, and has a sentence judged once.

    An own check gets a sentence and its sources. A message from it makes the sentence doubtful.
    Checkers share no state, so each thread may have one of its own, with the same judge and sources.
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
        house_style: HouseStyle | None = None,
    ) -> None:
        self._judge, self._length, self._language = judge, length, language
        self._may_copy, self._today, self._topic = may_copy, today, topic
        self._own_checks, self._unmarked_cites_all = own_checks, unmarked_cites_all
        self._house_style = house_style
        self._sources: dict[int, IndexedSource] = {}
        self._passages: dict[int, SourcePassages] = {}
        self._judged: dict[_Asked, list[tuple[Case, Judgement]]] = {}

    def check(
        self,
        draft: Draft,
        sources: Mapping[int, Source],
        calculations: Sequence[Calculation] = (),
        shown_urls: Collection[str] = (),
        *,
        shown: Mapping[int, Sequence[str]] | None = None,
        settled: Iterable[Claim] = (),
        kept: Mapping[str, Defence] | None = None,
    ) -> CheckResult:
        """`shown` holds the passages that the writer saw, by source. `kept` is by a sentence's text.

        `settled` are claims of an earlier check against these sources, under these numbers. A sentence with
        the same words and citations keeps its verdict, evidence and decision, and is not judged again.
        """
        indexed = self._read(sources)
        prose = words_of(draft.body[:20_000])
        urls = (
            _addresses(sources.values(), shown_urls) if URL.search(f"{draft.title} {draft.body}") else set()
        )
        sums = sourced_sums(calculations, indexed.values())
        context = DraftContext(self._today, self._topic, detect_language(prose), self._may_copy, sums, urls)
        cites_all = self._unmarked_cites_all and not cited(draft.body)
        parts = list(
            map(PartlyReadable.of, sentences_of(draft.title, draft.body, indexed, context, cites_all))
        )
        sentences = [part.sentence for part in parts]

        language = self._language or context.language

        defences = {_marked(text): defence for text, defence in (kept or {}).items()}
        cases = [self._case(each, defences.get(_marked_sentence(each))) for each in sentences]
        earlier = {_marked(claim.text): claim for claim in settled}
        known = {case: claim for case in cases if (claim := _settled(case, earlier))}
        judgeable = [case for case, part in zip(cases, parts, strict=True) if part.can_be_judged]
        judgements = self._judgements(
            [case for case in judgeable if case not in known], shown or {}, language
        )
        title, *claims = (
            known.get(case) or part.claim(claim_of(case, judgements.get(case), cites_all, language), language)
            for case, part in zip(cases, parts, strict=True)
        )

        used = [indexed[n] for n in (indexed if cites_all else cited(draft.body)) if n in indexed]
        readable = [source for source in used if not is_unreadable(source.original)]
        whole = WholeDraft(
            draft.body, prose, sentences[1:], indexed, readable, self._length, self._language, context
        )
        # With a judge, it is of no interest that the rules could not compare two languages.
        overall = [
            each for each in article_findings(whole) if not (self._judge and each.rule == "other_language")
        ]
        problems = []
        if title.verdict in DOUBTFUL:
            problems.append(
                Problem("title", message("title_doubted", language, reason=title.reason), title.decision)
            )
        problems += unreadable_sources(used, language)
        problems += _judge_problems(judgements, language)
        problems += [Problem(each.rule, reason_for(each, language)) for each in overall]
        positions = tuple(sorted({position for each in overall for position in each.positions}))
        faults = self._house_style.faults(sentences, language) if self._house_style else {}
        problems += [Problem("house_style", f"{each.text} — {reason}") for each, reason in faults.items()]
        off_style = {at: faults[each] for at, each in enumerate(sentences, TITLE) if each in faults}
        must_change = {
            *positions,
            *off_style,
            *(at for at, case in enumerate(cases, TITLE) if case.must_change),
        }
        return CheckResult(
            tuple(claims),
            title if draft.title.strip() else None,
            tuple(problems),
            positions,
            tuple(sorted(must_change)),
            off_style,
        )

    def _read(self, sources: Mapping[int, Source]) -> dict[int, IndexedSource]:
        for number, source in sources.items():
            if number not in self._sources or self._sources[number].original != source:
                self._sources[number] = IndexedSource(number, source)
        return {number: self._sources[number] for number in sorted(sources)}

    def _case(self, sentence: Sentence, defence: Defence | None) -> Case:
        found = sentence_findings(sentence)
        if sentence.text and not sentence.is_too_long:
            sources = [source.original for source in sentence.sources]
            messages = (check(sentence.text, sources) for check in self._own_checks)
            found += [Finding("own_check", {"message": each}, "none") for each in messages if each]
        case = Case(sentence, list(dict.fromkeys(found)))
        return case if case.must_change else replace(case, defence=defence)

    def _judgements(
        self, cases: Sequence[Case], shown: Mapping[int, Sequence[str]], language: str
    ) -> dict[Case, Judgement]:
        if not self._judge:
            return {}
        cases = [case for case in cases if _is_for_judge(case.sentence)]
        known = {case: judgement for case in cases if (judgement := self._remembered(case))}
        for number, source in self._sources.items():
            passages, texts = self._passages.get(number), tuple(shown.get(number, ()))
            if not passages or (passages.source, passages.shown) != (source, texts):
                self._passages[number] = SourcePassages(source, texts)
        fresh = judge_cases(
            self._judge, [case for case in cases if case not in known], self._passages, language
        )
        for case, judgement in fresh.items():
            if not judgement.is_missing:
                self._judged.setdefault(_asked(case), []).append((case, judgement))
        return known | fresh

    def _remembered(self, case: Case) -> Judgement | None:
        """Support outlasts a change in the other sources, such as a title's when a sentence is deleted."""
        sources = set(case.sentence.sources)
        for earlier, judgement in self._judged.get(_asked(case), ()):
            quoted = {quote.lines[0].source for quote in judgement.quotes}
            is_supported = judgement.verdict == "supported" and quoted <= sources
            is_same = sources == set(earlier.sentence.sources) and case.findings == earlier.findings
            if is_supported or is_same or judgement.verdict == "no_claim":
                return judgement
        return None


def _asked(case: Case) -> _Asked:
    return case.sentence.words, case.sentence.role, case.defence


def _marked(text: str) -> _Marked:
    return words_of(text), frozenset(cited(text))


def _marked_sentence(sentence: Sentence) -> _Marked:
    words = words_of(sentence.text) if sentence.table_head else sentence.words
    return words, frozenset(sentence.cites)


def _settled(case: Case, earlier: Mapping[_Marked, Claim]) -> Claim | None:
    """Not one that no judge confirmed, that the writer now defends, or that the rules see otherwise now."""
    sentence = case.sentence
    claim = earlier.get(_marked_sentence(sentence))
    if not claim or claim.verdict == "unconfirmed" or case.defence:
        return None
    if sentence.table_head and _marked(sentence.table_head) not in earlier:
        return None
    sources = {source.number for source in sentence.sources}
    is_refused = claim.verdict not in DOUBTFUL and case.must_change
    is_cleared = not {finding.rule for finding in case.findings}.issuperset(claim.rules)
    if is_refused or is_cleared or not sources.issuperset(each.source for each in claim.evidence):
        return None
    return replace(claim, text=sentence.text, start=sentence.start, end=sentence.start + len(sentence.text))


def _is_for_judge(sentence: Sentence) -> bool:
    if sentence.role == "reference" or sentence.is_too_long:
        return False
    return any(map(str.isalnum, sentence.words)) and (bool(sentence.sources) or sentence.role != "heading")


def _judge_problems(judgements: Mapping[Case, Judgement], language: str) -> Iterator[Problem]:
    # A sentence that has to change whatever the judge says loses nothing by its silence.
    causes = [
        judgement.reason
        for case, judgement in judgements.items()
        if judgement.is_missing and not case.must_change
    ]
    cited_facts = [
        each for case, each in judgements.items() if case.sentence.cites and states_a_fact(case.sentence)
    ]
    if causes:
        name = "judge_left_one" if len(causes) == 1 else "judge_left_some"
        yield Problem(
            "judge", message(name, language, count=len(causes), causes=join([*dict.fromkeys(causes)]))
        )
    elif cited_facts and all(judgement.verdict == "no_claim" for judgement in cited_facts):
        yield Problem("judge", message("judge_saw_no_claim", language))


def _addresses(sources: Collection[Source], shown: Collection[str]) -> set[str]:
    held = (url for s in sources for url in (s.url, *(link.url for link in s.links), *URL.findall(s.text)))
    return {url_key(url) for url in (*shown, *held) if url}
