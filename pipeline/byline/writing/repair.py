"""The third step: a draft's faults go back to the writer, by sentence, in the same conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from byline.agent.loop import Finish
from byline.agent.parser import Action, Parsed
from byline.agent.tools import ActionResult
from byline.article import DOUBTFUL, Claim, Problem
from byline.draft import Draft
from byline.errors import JobError
from byline.events import Event
from byline.messages import message
from byline.text.lengths import measure
from byline.writing.answer import draft_in, is_notice, tidy, tidy_title
from byline.writing.checked import CheckedDraft, DraftChecker
from byline.writing.context import RunContext
from byline.writing.session import Session

_REPLACE = re.compile(
    r"""<replace +id ?= ?["']?(\d{1,4})["']? ?(?:/>|>((?:(?!</?replace).)*)</replace>)""",
    re.IGNORECASE | re.DOTALL,
)
_NO_MORE = re.compile(r"<no[ _-]?more ?/?>", re.IGNORECASE)
_MARKER = re.compile(r"(?:(?:[-*+>]|#+|\d{1,3}[.)]) +)*")  # Of a list's item, a quotation or a heading.


@dataclass(frozen=True)
class Repaired:
    """`notes` tell the editor why repair ended early."""

    first: CheckedDraft
    best: CheckedDraft
    notes: tuple[Problem, ...] = ()


def repair(first: CheckedDraft, checker: DraftChecker, session: Session, run: RunContext) -> Repaired:
    """The best draft is kept, so a revision never makes things worse."""
    latest = best = first
    language, note = session.brief.language, ""
    for _ in range(run.limits.revisions):
        if not latest.can_be_repaired:
            break
        if limit := run.spending.limit_reached(f"repair/{session.turn}"):
            note = message("repair_stopped", language, limit=limit)
            break
        count = sum(problem.is_open for problem in latest.problems)
        run.listener(Event("revise", message("to_repair", language, count=count)))
        policy = RepairPolicy(latest, session, run)
        try:
            revised = policy.ask()
        except JobError as error:
            note = message("repair_failed", language, cause=error)
            run.spending.note_failure(error)
            break
        if revised:
            latest = checker.check(revised, session.ledger)
            best = latest if latest.is_better_than(best) else best
        if policy.has_no_more and latest.has("length"):
            note = message("stays_short", language)
            break
    return Repaired(first, best, (Problem("note", note),) if note else ())


@dataclass(frozen=True)
class Fault:
    """Without a claim, it is the title's."""

    text: str
    reason: str
    claim: Claim | None = None


class RepairPolicy:
    """One revision, as a policy for the loop. The model may research first, while steps remain."""

    def __init__(self, checked: CheckedDraft, session: Session, run: RunContext) -> None:
        self.has_no_more = False
        self._checked, self._session, self._run = checked, session, run
        self._faults = dict(enumerate(self._find_faults(), 1))

    def ask(self) -> Draft | None:
        """None if the reply changed nothing."""
        checked, length = self._checked, self._session.brief.length
        request = self._run.prompts(
            "repair",
            faults=self._faults,
            length=length if checked.has("length") else None,
            actual=measure(checked.draft.body, length.unit),
            others=[each.message for each in checked.report.problems if each.kind in ("language", "uncited")],
        )
        draft = self._session.say(request, self)
        return draft if draft and draft.body and draft != checked.draft else None

    def before_reply(self) -> str:
        return self._run.prompts("notes.no_research") if self._is_out_of_steps() else ""

    def decide(self, reply: Parsed) -> Sequence[Action] | Finish[Draft | None]:
        if reply.actions and not self._is_out_of_steps():
            self._session.steps += 1
            return self._session.actions_of(reply)
        self.has_no_more = bool(_NO_MORE.search(reply.text))
        if replacements := {int(number): text for number, text in _REPLACE.findall(reply.text)}:
            return Finish(self._with(replacements))
        draft = draft_in(reply.answer, reply.is_closed)
        if not draft or is_notice(draft):
            return Finish(None)
        return Finish(Draft(draft.title or self._checked.draft.title, draft.body))

    def observe(self, results: Sequence[ActionResult]) -> str:
        return self._session.tools.observe(results)

    def _is_out_of_steps(self) -> bool:
        return self._session.steps >= self._run.limits.steps

    def _find_faults(self) -> list[Fault]:
        report, faults = self._checked.report, []
        for place, claim in enumerate(report.claims):
            if claim.verdict in DOUBTFUL:
                faults.append(Fault(claim.text, claim.reason, claim))
            elif place in report.copied:
                faults.append(Fault(claim.text, self._run.prompts("notes.copied"), claim))
        if reasons := [problem.message for problem in report.problems if problem.kind == "title"]:
            faults.append(Fault(self._checked.draft.title, " ".join(reasons)))
        return faults

    def _with(self, replacements: dict[int, str]) -> Draft:
        title, body = self._checked.draft.title, self._checked.draft.body
        # From the end, so that the places of the earlier sentences hold.
        for number in sorted(replacements.keys() & self._faults.keys(), reverse=True):
            claim, text = self._faults[number].claim, tidy(replacements[number])
            if not claim:
                title = tidy_title(text) or title
            else:
                body = _spliced(body, claim, text)
        return Draft(title, re.sub(r"\n{3,}", "\n\n", body).strip())


def _spliced(body: str, claim: Claim, text: str) -> str:
    before, after = body[: claim.start], body[claim.end :]
    bare = _MARKER.sub("", claim.text, count=1)
    marker = claim.text.removesuffix(bare)
    if text:
        return before + marker + _MARKER.sub("", text, count=1) + after if marker else before + text + after
    if after.partition("\n")[0].strip():
        return before + marker + after.lstrip(" ")
    before = before.rstrip(" ")
    return before + (after.removeprefix("\n") if before.endswith("\n") else after)
