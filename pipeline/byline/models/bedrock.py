"""Bedrock's Converse API, through langchain-aws."""

import os
import re
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

from botocore.config import Config
from langchain_aws import ChatBedrockConverse
from langchain_aws.utils import parse_model_provider
from langchain_core.messages import BaseMessage

from byline.boto import new_session
from byline.errors import JobError, UsageError
from byline.models.endpoint import Endpoint, Request, plain_messages
from byline.models.errors import NO_CREDENTIALS
from byline.models.prices import price_of

_CLAUDE = re.compile(r"claude-[a-z]+-(\d+)(?:-(\d)(?!\d))?")
# Thinking is drawn from maxTokens. So is the account's quota, up front, so the most is not always asked.
_THINKING = {"low": 2000, "medium": 6000, "high": 16_000, "xhigh": 32_000, "max": 48_000}
_CACHE_POINT = {"cachePoint": {"type": "default"}}
# Text from a page is escaped, so it can hold none of these tags.
_USERS_TAGS = "topic|style|editor|heading|covers"
_USERS_WORDS = re.compile(rf"(<(?:{_USERS_TAGS})>.*?</(?:{_USERS_TAGS})>)", re.DOTALL)
_OBSERVATION = re.compile(r"(<Observation\b.*?</Observation>)", re.DOTALL)
_MAKING_A_CLIENT = threading.Lock()  # boto3 asks that one thread do it at a time.


def bedrock(
    name: str, effort: str, silence_timeout: float, prices: Sequence[str], guardrail: str
) -> Endpoint:
    """`silence_timeout` is the seconds of silence after which a stream counts as broken."""
    listed_as = name.rpartition("/")[2]
    # An application profile's ARN does not say what is behind it. It is taken for a current Claude.
    is_opaque = name.startswith("arn:") and "." not in listed_as
    is_claude = is_opaque or "anthropic." in name
    version = _CLAUDE.search(name)
    is_current = is_opaque or bool(version and (int(version[1]), int(version[2] or 0)) >= (4, 6))
    is_version_5 = bool(version and int(version[1]) >= 5)
    fields: dict[str, Any] = {"output_config": {"effort": effort}} if is_current else {}
    if is_version_5 or is_opaque:
        # These think unasked, and stream nothing meanwhile, so a long thought would pass for a dead stream.
        fields["thinking"] = {"type": "adaptive", "display": "summarized"}
    client = _client(silence_timeout)
    chat = ChatBedrockConverse(
        model=name,
        provider="anthropic" if is_claude else parse_model_provider(listed_as),
        base_model="anthropic.claude" if is_opaque else listed_as,
        client=client,
        bedrock_client=client,  # Never called. Without one, a second client is built.
        region_name=client.meta.region_name,
        disable_streaming=False,
        guardrails=_guardrail(guardrail),
        additional_model_request_fields=fields or None,
        # A stream nests the model's own fields under delta. A path that leads nowhere is ignored.
        additional_model_response_field_paths=["/delta/stop_details", "/stop_details"] if is_claude else None,
    )
    # langchain-aws overrules the argument for an application profile, and would then need InvokeModel.
    chat.disable_streaming = False
    most_tokens = (chat.profile or {}).get("max_output_tokens") or (128_000 if is_version_5 else 64_000)

    def options(request: Request) -> dict[str, Any]:
        thinking = _THINKING[effort] if is_current else 0
        chosen: dict[str, Any] = {"max_tokens": min(request.max_tokens + thinking, most_tokens)}
        if is_claude and request.cache:
            chosen["cache_control"] = {"ttl": "5m"}
        return chosen

    def messages(request: Request) -> list[BaseMessage]:
        has_tags = bool(_USERS_WORDS.search(request.turns[0].text))
        blocks = partial(_guarded_blocks, has_tags=has_tags) if guardrail else _plain_blocks
        shared = (
            next((turn for turn in request.turns if turn.shared), None)
            if is_claude and request.cache
            else None
        )
        messages = plain_messages(request)
        for turn, message in zip(request.turns, messages, strict=True):
            if turn is shared:
                message.content = [*blocks(turn.text[: turn.shared]), _CACHE_POINT]
                rest = blocks(turn.text[turn.shared :])
                # langchain-aws ends the last message with a cache point only if it has none yet.
                message.content += [*rest, _CACHE_POINT] if rest and turn is request.turns[-1] else rest
            elif guardrail and turn.role == "user":
                message.content = blocks(turn.text)
        return messages

    return Endpoint(name, chat, price_of(name, "aws", listed_as, prices), options, messages)


def _plain_blocks(text: str) -> list[Any]:
    return [{"type": "text", "text": text}] if text.strip() else []


def _guarded_blocks(text: str, has_tags: bool) -> list[Any]:
    """Marks the user's own words for the guardrail, which would otherwise judge every page on every turn.

    Where no tag shows them, as in an agent's task, everything but the tools' results is marked.
    """
    parts = (_USERS_WORDS if has_tags else _OBSERVATION).split(text)
    return [
        {"type": "guard_content" if bool(at % 2) == has_tags else "text", "text": part}
        for at, part in enumerate(parts)
        if part.strip()
    ]


def _client(silence_timeout: float) -> Any:
    if os.environ.get("AWS_BEARER_TOKEN_BEDROCK") == "":
        message = "AWS_BEARER_TOKEN_BEDROCK is set but empty, and wins over other credentials. Unset it."
        raise JobError(message, "credentials")
    # One attempt: botocore's own retries are too brief for a quota, and would pay for a slow reply again.
    config = Config(
        retries={"total_max_attempts": 1},
        connect_timeout=10,
        read_timeout=silence_timeout,
        max_pool_connections=64,
    )
    with _MAKING_A_CLIENT:
        session = new_session()
        if not (os.environ.get("AWS_BEARER_TOKEN_BEDROCK") or session.get_credentials()):
            raise JobError(NO_CREDENTIALS, "credentials")
        return session.client("bedrock-runtime", config=config)


def _guardrail(typed: str) -> dict[str, str] | None:
    if not typed:
        return None
    name, _, version = typed.rpartition(":")
    if not (name and (version.isdigit() or version == "DRAFT")):
        raise UsageError(f"Cannot read the guardrail {typed!r}. Give ID:VERSION, such as abc123:1.")
    return {"guardrailIdentifier": name, "guardrailVersion": version, "streamProcessingMode": "sync"}
