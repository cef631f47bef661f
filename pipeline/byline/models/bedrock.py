"""Bedrock's Converse API, through langchain-aws."""

import os
import re
import threading
from collections.abc import Sequence
from typing import Any

from botocore.config import Config
from langchain_aws import ChatBedrockConverse

from byline.boto import new_session
from byline.errors import JobError, UsageError
from byline.models.endpoint import Endpoint, Request
from byline.models.errors import NO_CREDENTIALS
from byline.models.prices import price_of

_CLAUDE = re.compile(r"claude-[a-z]+-(\d+)(?:-(\d)(?!\d))?")
# Thinking is drawn from maxTokens. So is the account's quota, up front, so the most is not always asked.
_THINKING = {"low": 2000, "medium": 6000, "high": 16_000, "xhigh": 32_000, "max": 48_000}
_MAKING_A_CLIENT = threading.Lock()  # boto3 asks that one thread do it at a time.


def bedrock(
    name: str, effort: str, timeout_seconds: float, prices: Sequence[str], guardrail: str
) -> Endpoint:
    """`timeout_seconds` is the seconds of silence after which a stream counts as broken."""
    listed_as = name.rpartition("/")[2]
    # An application profile's ARN does not say what is behind it. It is taken for a current Claude.
    is_opaque = name.startswith("arn:") and "." not in listed_as
    is_claude = is_opaque or "anthropic." in name
    version = _CLAUDE.search(name)
    is_current = is_opaque or bool(version and (int(version[1]), int(version[2] or 0)) >= (4, 6))
    client = _client(timeout_seconds)
    chat = ChatBedrockConverse(
        model=name,
        provider="anthropic" if is_claude else listed_as.split(".")[-2 if "." in listed_as else 0],
        base_model="anthropic.claude" if is_opaque else listed_as,
        client=client,
        bedrock_client=client,  # Never called. Without one, a second client is built.
        region_name=client.meta.region_name,
        disable_streaming=False,
        guardrails=_guardrail(guardrail),
        additional_model_request_fields={"output_config": {"effort": effort}} if is_current else None,
        additional_model_response_field_paths=["/stop_details"] if is_claude else None,
    )

    def options(request: Request) -> dict[str, Any]:
        max_tokens = request.max_tokens + (_THINKING[effort] if is_current else 0)
        chosen: dict[str, Any] = {
            "max_tokens": min(max_tokens, 128_000 if version and int(version[1]) > 4 else 64_000)
        }
        if is_claude and request.cache:
            chosen["cache_control"] = {"ttl": "5m"}
        return chosen

    return Endpoint(name, chat, price_of(name, "aws", listed_as, prices), options)


def _client(timeout_seconds: float) -> Any:
    if os.environ.get("AWS_BEARER_TOKEN_BEDROCK") == "":
        message = "AWS_BEARER_TOKEN_BEDROCK is set but empty, and wins over other credentials. Unset it."
        raise JobError(message, "credentials")
    # One attempt: botocore's own retries are too brief for a quota, and would buy a slow reply again.
    config = Config(
        retries={"total_max_attempts": 1},
        connect_timeout=10,
        read_timeout=timeout_seconds,
        max_pool_connections=64,
    )
    with _MAKING_A_CLIENT:
        session = new_session()
        if not (os.environ.get("AWS_BEARER_TOKEN_BEDROCK") or session.get_credentials()):
            raise JobError(NO_CREDENTIALS, "credentials")
        region = session.region_name or os.environ.get("AWS_REGION") or None
        return session.client("bedrock-runtime", region, config=config)


def _guardrail(typed: str) -> dict[str, str] | None:
    if not typed:
        return None
    name, _, version = typed.rpartition(":")
    if not (name and (version.isdigit() or version == "DRAFT")):
        raise UsageError(f"Cannot read the guardrail {typed!r}. Give ID:VERSION, such as abc123:1.")
    return {"guardrailIdentifier": name, "guardrailVersion": version, "streamProcessingMode": "sync"}
