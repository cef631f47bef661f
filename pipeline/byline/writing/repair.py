"""Sends a draft's faults back, by sentence, in the same conversation."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from byline.agent.loop import run_loop
from byline.agent.parser import Action, Parsed
from byline.agent.policy import ActionResult, Finish
from byline.article import DOUBTFUL, Claim
from byline.draft import Draft
from byline.text.lengths import measure
from byline.writing.answer import draft_in, is_notice, tidy, tidy_title
from byline.writing.checked import CheckedDraft
from byline.writing.story import Story

_REPLACE = re.compile(
    r"""<replace +id ?= ?["']?(\d{1,4})["']? ?(?:/>|>((?:(?!</?replace).)*)</replace>)""",
    re.IGNORECASE | re.DOTALL,
)
_NO_MORE = re.compile(r"<no[ _-]?more ?/?>", re.IGNORECASE)
_MARKER = re.compile(r"(?:(?:[-*+>]|#+|\d{1,3}[.)]) +)*")  # Of a list's item, a quotation or a heading.


@dataclass(frozen=True)
class Fault:
    """Without a claim, it is the title's."""

    text: str
    reason: str
    claim: Claim | None = None


class RepairPolicy:
    """One revision, as a policy for the loop. The model may research first, while steps remain."""

    def __init__(self, story: Story, proof: CheckedDraft) -> None:
        self.has_no_more = False
        self._story, self._proof = story, proof
        self._faults = dict(enumerate(self._find_faults(), 1))

    def ask(self) -> Draft | None:
        """None if the reply changed nothing."""
        story, proof, length = self._story, self._proof, self._story.brief.length
        message = story.templates(
            "repair",
            faults=self._faults,
            length=length if proof.has("length") else None,
            actual=measure(proof.draft.body, length.unit),
            others=[each.message for each in proof.report.problems if each.kind in ("language", "uncited")],
        )
        draft = run_loop(story.conversation, story.fieldwork.tools, self, message)
        return draft if draft and draft.body and draft != proof.draft else None

    def before_reply(self) -> str:
        return self._story.templates("notes.no_research") if self._is_out_of_steps() else ""

    def decide(self, reply: Parsed) -> Sequence[Action] | Finish[Draft | None]:
        story = self._story
        if reply.actions and not self._is_out_of_steps():
            story.budget.steps += 1
            return story.fieldwork.take(reply, story.turn)
        self.has_no_more = bool(_NO_MORE.search(reply.text))
        if replacements := {int(number): text for number, text in _REPLACE.findall(reply.text)}:
            return Finish(self._with(replacements))
        draft = draft_in(reply.answer, reply.is_closed)
        if not draft or is_notice(draft):
            return Finish(None)
        return Finish(Draft(draft.title or self._proof.draft.title, draft.body))

    def start(self, action: Action, run: Callable[[], object]) -> Future[object]:
        return self._story.fieldwork.start(action, run)

    def observe(self, outcomes: Sequence[ActionResult]) -> str:
        return self._story.fieldwork.observe(outcomes)

    def _is_out_of_steps(self) -> bool:
        story = self._story
        return story.budget.steps >= story.settings.max_steps

    def _find_faults(self) -> list[Fault]:
        report, faults = self._proof.report, []
        for place, claim in enumerate(report.claims):
            if claim.verdict in DOUBTFUL:
                faults.append(Fault(claim.text, claim.reason, claim))
            elif place in report.copied:
                faults.append(Fault(claim.text, self._story.templates("notes.copied"), claim))
        if reasons := [problem.message for problem in report.problems if problem.kind == "title"]:
            faults.append(Fault(self._proof.draft.title, " ".join(reasons)))
        return faults

    def _with(self, replacements: dict[int, str]) -> Draft:
        title, body = self._proof.draft.title, self._proof.draft.body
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
