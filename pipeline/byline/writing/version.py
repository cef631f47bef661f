"""From a story to the version that is stored, with the article in its own numbering."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from byline.article import Article, Measure, Problem, Reference, Status, Usage
from byline.draft import Draft
from byline.job import Version
from byline.source import Source
from byline.text.citations import cited, renumber
from byline.text.lengths import measure
from byline.writing.checked import CheckedDraft
from byline.writing.numbering import by_first_use, renumbered_claims, renumbered_step, to_ledger
from byline.writing.story import Story


def edition(
    story: Story, status: Status, work: CheckedDraft | Draft | None = None, problems: Sequence[Problem] = ()
) -> Version:
    proof = work if isinstance(work, CheckedDraft) else None
    draft = work.draft if isinstance(work, CheckedDraft) else work
    body, length, ledger, earlier = (
        draft.body if draft else "",
        story.brief.length,
        story.ledger,
        story.earlier,
    )
    story.listener.settle(body)

    citing = story.summary if status == "paused" else body
    numbering = by_first_use(citing, ledger.sources)
    steps, trace, hits = story.fieldwork.steps, story.budget.meter.trace, []
    if earlier:
        steps = [*(renumbered_step(step, to_ledger(earlier)) for step in earlier.article.steps), *steps]
        trace, hits = [*earlier.trace, *trace], list(earlier.hits)
    hits += [url for findings in story.fieldwork.findings for url in findings.hits]

    article = Article(
        id=story.assignment.id,
        status=status,
        title=draft.title if draft else "",
        body=renumber(body, numbering),
        summary=renumber(story.summary, numbering),
        language=story.brief.language,
        model=story.conversation.answered_by,
        length=Measure(length.target, measure(body, length.unit), length.unit),
        sources=references(ledger.sources, numbering, cited(citing)),
        claims=renumbered_claims(body, proof.report.claims, numbering) if proof else (),
        problems=tuple(
            replace(problem, message=renumber(problem.message, numbering))
            for problem in (*problems, *(proof.problems if proof else ()), *story.remarks)
        ),
        usage=sum((call.usage for call in trace if call.usage), Usage()),
        steps=tuple(renumbered_step(step, numbering) for step in steps),
    )
    return Version(
        article=article,
        brief=story.brief,
        instruction=story.assignment.instruction,
        draft=draft,
        conversation=tuple(story.conversation.turns),
        sources=tuple(ledger.sources.values()),
        numbers=tuple(numbering[number] for number in ledger.sources),
        calculations=tuple(ledger.calculations),
        addresses=tuple(sorted(ledger.addresses)),
        hits=tuple(dict.fromkeys(hits)),
        trace=tuple(trace),
        is_cut_short=story.is_cut_short and status == "review",
    )


def references(
    sources: Mapping[int, Source], numbering: Mapping[int, int], in_use: Sequence[int]
) -> tuple[Reference, ...]:
    return tuple(
        Reference(
            shown,
            each.url,
            each.title,
            each.publisher,
            each.published,
            each.retrieved,
            number in in_use,
            each.snippet,
        )
        for number, shown in sorted(numbering.items(), key=lambda pair: pair[1])
        for each in [sources[number]]
    )
