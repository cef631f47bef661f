"""The writer's policy for the loop: when to go on researching, and when a reply is a draft."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Literal

from byline.agent.loop import run_loop
from byline.agent.parser import Action, Parsed
from byline.agent.policy import ActionResult, Finish, SendBack
from byline.draft import Draft
from byline.errors import JobError
from byline.events import Event
from byline.writing.answer import draft_in, is_notice
from byline.writing.story import Story

Filed = Draft | Literal["paused", "skipped"]

PAUSE = "<Final Answer"
_NOTHING_NEW = re.compile(r"<nothing[ _-]?new ?/?>", re.IGNORECASE)
_CANNOT_WRITE = re.compile(r"<cannot[ _-]?write ?/?>([^<]{0,500})", re.IGNORECASE)


class ResearchPolicy:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._pauses = story.settings.pause and not story.earlier
        self._limit: str | None = None
        self._was_sent_back = self._searched_for_it = False

    def report(self) -> Filed:
        story = self._story
        message = story.opening()
        if not story.ledger.sources and not (story.fieldwork.can_search or story.has_own_tools):
            if self._is_quiet_day():
                return "skipped"
            raise self._no_source()
        story.conversation.also_stop_at = [PAUSE] if self._pauses else []
        return run_loop(story.conversation, story.fieldwork.tools, self, message)

    def before_reply(self) -> str:
        story = self._story
        self._limit = story.budget.ends_research(story.turn)
        if not self._limit:
            return ""
        if not story.ledger.sources:
            raise self._no_source()
        story.remark(f"Research stopped at the limit of {self._limit}.")
        return story.templates("notes.last_call", pauses=self._pauses)

    def decide(self, reply: Parsed) -> Sequence[Action] | SendBack | Finish[Filed]:
        story = self._story
        story.budget.steps += 1
        story.summary = reply.summary or story.summary
        if reply.actions and not self._limit:
            return story.fieldwork.take(reply, story.turn)
        if story.settings.beat and not story.earlier and _NOTHING_NEW.search(reply.text) and self._saw_news():
            return Finish("skipped")
        if not story.ledger.sources:
            return self._get_a_source(reply)
        draft = draft_in(reply.answer, reply.is_closed)
        if (reason := _CANNOT_WRITE.search(reply.text)) or (draft and is_notice(draft)):
            said = " ".join((reason[1] if reason else draft.body if draft else "").split())[:300]
            raise JobError(
                f"The model declined to write: {said} Reword the topic or add sources.", "declined"
            )
        if self._pauses and story.summary:
            return Finish("paused")
        if draft and not self._pauses and (story.summary or self._limit):
            return Finish(draft)
        if self._limit:
            raise JobError(
                f"{story.conversation.answered_by} gave no article in its last call, at the limit of "
                f"{self._limit}. Raise the limit, or choose a stronger --model.",
                "limit",
            )
        return SendBack(story.templates(self._correction(reply, draft)))

    def start(self, action: Action, run: Callable[[], object]) -> Future[object]:
        return self._story.fieldwork.start(action, run)

    def observe(self, outcomes: Sequence[ActionResult]) -> str | Finish[Filed]:
        story = self._story
        observation = story.fieldwork.observe(outcomes)
        if not story.ledger.sources:
            if self._is_quiet_day():
                return Finish("skipped")
            if any(found.search_is_down for found in story.fieldwork.findings) and not story.has_own_tools:
                raise self._no_source()
        return observation

    def _correction(self, reply: Parsed, draft: Draft | None) -> str:
        if draft or self._pauses:
            return "notes.needs_summary"
        return f"protocol.{reply.fault}" if reply.fault else "notes.unfinished"

    def _get_a_source(self, reply: Parsed) -> Sequence[Action] | SendBack:
        story = self._story
        story.summary = ""  # Findings with no source behind them are not findings.
        if not self._was_sent_back and story.budget.steps < story.settings.max_steps:
            self._was_sent_back = True
            is_slip = reply.fault in ("empty", "no_tool")
            return SendBack(story.templates(f"protocol.{reply.fault}" if is_slip else "notes.research_first"))
        if self._searched_for_it or not story.fieldwork.can_search:
            raise self._no_source()
        self._searched_for_it = True
        lapse = "found no source" if story.fieldwork.findings else "did no research"
        story.listener(Event("note", f"The model {lapse}, so byline searches the topic for it."))
        return story.fieldwork.take(Parsed("", actions=(Action("search", story.brief.topic),)), story.turn)

    def _saw_news(self) -> bool:
        """A blocked or empty search is never a quiet day, whatever the model makes of it."""
        return bool(self._story.ledger.sources) or self._is_quiet_day()

    def _is_quiet_day(self) -> bool:
        findings = self._story.fieldwork.findings
        return any(found.covered for found in findings) and not any(found.failure for found in findings)

    def _no_source(self) -> JobError:
        story = self._story
        findings = story.fieldwork.findings
        if down := [found.failure for found in findings if found.search_is_down]:
            return JobError(f"No source was found, because search is down. {down[-1]}", "search")
        if failures := [found.failure for found in findings if found.failure]:
            return JobError(f"No source was found. {failures[-1]}", "no_source")
        if not findings:
            cure = f"Raise {self._limit}, or choose" if self._limit else "Choose"
            cause = f"used no tool before the limit of {self._limit}" if self._limit else "used no tool"
            return JobError(f"No source was found: the model {cause}. {cure} another --model.", "no_source")
        where = "Nothing in --docs matched" if story.settings.docs else "Search found nothing to read"
        wider = ", or go further back with --since" if story.brief.since else ""
        return JobError(f"No source was found. {where}. Reword the topic{wider}.", "no_source")
