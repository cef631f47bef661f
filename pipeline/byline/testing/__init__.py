"""Stand-ins for Bedrock and the web, on 127.0.0.1. Provisional: any of this may change."""

from byline.testing.bedrock import Bedrock
from byline.testing.replies import action, answer, plain_reporter, search
from byline.testing.script import Asked, Break, Refuse, Say
from byline.testing.web import Web

__all__ = [
    "Asked",
    "Bedrock",
    "Break",
    "Refuse",
    "Say",
    "Web",
    "action",
    "answer",
    "plain_reporter",
    "search",
]
