"""A report's closing call: its title, an opening, and the removal of what two sections both say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from byline.article import Claim, Problem
from byline.draft import Draft
from byline.errors import JobError
from byline.job import Version
from byline.messages import message
from byline.text.sentences import sentence_spans
from byline.writing.briefing import aim_text, brief_text
from byline.writing.context import RunContext
from byline.writing.edits import edits_in, spliced
from byline.writing.outline import as_section_text, join_report, split_report
from byline.writing.plan import Plan
from byline.writing.research import Research, ResearchPolicy
from byline.writing.sections import WrittenSection, opening_length
from byline.writing.session import Session

_MOST_REMOVED = 0.5  # Of a section's sentences. More than that is no repetition.


@dataclass(frozen=True)
class _Numbered:
    """`sentences` are by id. `lines` is the same text to show, as pairs of an id, or 0, and words."""

    section: WrittenSection
    sentences: dict[int, Claim]
    lines: list[list[tuple[int, str]]]


def close_report(
    plan: Plan,
    written: Sequence[WrittenSection],
    report_session: Session,
    run: RunContext,
    earlier: Version | None,
) -> Research:
    """Its answer is the whole report. The sections are kept even if the model gives no opening."""
    brief, sections = report_session.brief, _numbered([each for each in written if each.text])
    notes = [*plan.found.notes, *(note for each in written for note in each.notes)]
    if not sections:
        cause = notes[-1].message if notes else ""
        error = JobError(message("no_section", brief.language, cause=cause), "no_source")
        return Research(error, plan.found.summary, (), report_session)

    length = opening_length(brief.length)
    request = run.prompts(
        "closing",
        sections=sections,
        questions=[note.message for note in notes if note.kind == "open_question"],
        aim=aim_text(length, run),
        earlier=Draft(earlier.draft.title, plan.opening) if earlier and earlier.draft else None,
        instruction=plan.instruction if plan.texts else "",
    )
    found = ResearchPolicy(report_session, run, summary=plan.found.summary).ask(
        f"{brief_text(brief, run)}\n\n{request}"
    )
    notes += found.notes
    if isinstance(found.answer, JobError) and found.answer.is_outside:
        return found
    if isinstance(found.answer, Draft):
        replaced = edits_in("".join(turn.text for turn in report_session.conversation.turns[1::2])).replaced
        opening = Draft(found.answer.title, _without_sections(found.answer.body))
    else:
        replaced, opening = {}, Draft("", "")
        notes.append(Problem("note", message("no_opening", brief.language, cause=found.answer)))
    body = join_report(opening.body, ((each.section.heading, _edited(each, replaced)) for each in sections))
    return replace(
        found, answer=Draft(opening.title, body), notes=tuple(dict.fromkeys(notes)), outline=plan.outline
    )


def _numbered(written: Sequence[WrittenSection]) -> list[_Numbered]:
    """Only prose that was written in this run gets an id, and so can be changed."""
    numbered, count = [], 0
    for section in written:
        sentences: dict[int, Claim] = {}
        lines: list[list[tuple[int, str]]] = []
        previous = 0
        for start, end in sentence_spans(section.text):
            if not lines or "\n" in section.text[previous:start]:
                lines.append([])
            text, previous = section.text[start:end], end
            is_prose = section.is_new and not (lines[-1][0][1] if lines[-1] else text).startswith(("#", "|"))
            if is_prose:
                count += 1
                sentences[count] = Claim(text, start, end, (), "no_claim")
            lines[-1].append((count if is_prose else 0, text))
        numbered.append(_Numbered(section, sentences, lines))
    return numbered


def _edited(numbered: _Numbered, replaced: Mapping[int, str]) -> str:
    text, changed = numbered.section.text, sorted(numbered.sentences.keys() & replaced.keys(), reverse=True)
    if sum(not replaced[id] for id in changed) > max(_MOST_REMOVED * len(numbered.sentences), 1):
        return text
    for id in changed:
        text = spliced(text, numbered.sentences[id], " ".join(replaced[id].splitlines()))
    return text.strip()


def _without_sections(opening: str) -> str:
    """A model may give the whole report again, whose sections have been checked as they were."""
    return split_report(opening)[0] or as_section_text(opening, "")
