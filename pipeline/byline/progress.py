"""Events in words, for a terminal or a notebook."""

from byline.article import Usage
from byline.events import Event
from byline.text.lines import one_line

_LINES = {
    "job": "job     {}",
    "thought": "        {}",
    "search": "search  {}",
    "page": "page    {}",
    "calculate": "sum     {}",
    "tool": "tool    {}",
    "writing": "writing",
    "check": "checking",
    "revise": "revise  {}",
    "wait": "wait    {}",
    "note": "note    {}",
    "warning": "warning {}",
}


def line_for(event: Event) -> str | None:
    line = _LINES.get(event.kind)
    return line and line.format(one_line(event.text))


def dollars(cost: float | None) -> str:
    return "cost unknown" if cost is None else f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def bill(usage: Usage) -> str:
    read = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens
    calls = f"{usage.model_calls:,} model call{'s' * (usage.model_calls != 1)}"
    tokens = f"{read:,} tokens in ({usage.cache_read_tokens:,} cached), {usage.output_tokens:,} out, "
    return f"{calls}, {tokens if read else ''}{dollars(usage.cost_usd)}"
