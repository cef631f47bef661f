"""A model's reply, in the same terms for every provider."""

from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.messages import BaseMessage

from byline.article import Usage

Stop = Literal["end", "stop_sequence", "cut", "refusal", "guardrail", "overflow"]

_STOPS: dict[str, Stop] = {
    "stop_sequence": "stop_sequence",
    "max_tokens": "cut",
    "max_output_tokens": "cut",
    "length": "cut",
    "malformed_model_output": "cut",
    "refusal": "refusal",
    "content_filter": "refusal",
    "content_filtered": "refusal",
    "safety": "refusal",
    "guardrail_intervened": "guardrail",
    "model_context_window_exceeded": "overflow",
}


@dataclass(frozen=True)
class Reply:
    """`category` is that of a refusal, where the provider names one."""

    text: str
    stop: Stop
    usage: Usage
    model: str
    seconds: float
    category: str = ""


def stop_of(metadata: dict[str, Any]) -> Stop:
    keys = ("stopReason", "stop_reason", "finish_reason", "done_reason")
    reason = next((str(metadata[key]).lower() for key in keys if metadata.get(key)), "")
    # A server that repeats its reason in a last chunk has it doubled when the chunks are merged.
    return next((stop for name, stop in _STOPS.items() if reason in (name, name * 2)), "end")


def category_of(metadata: dict[str, Any]) -> str:
    fields = metadata.get("additionalModelResponseFields") or metadata
    fields = fields.get("delta") or fields
    return str((fields.get("stop_details") or {}).get("category") or "")


def tokens_of(message: BaseMessage) -> Usage:
    counts = getattr(message, "usage_metadata", None)
    if not counts:
        return Usage(model_calls=1, cost_usd=None)
    details = counts.get("input_token_details") or {}
    read = details.get("cache_read") or 0
    # Writes come under the first name or under the other two, as the service chooses.
    written = details.get("cache_creation") or sum(
        details.get(f"ephemeral_{life}_input_tokens") or 0 for life in ("5m", "1h")
    )
    return Usage(1, counts["input_tokens"] - read - written, counts["output_tokens"], read, written)
