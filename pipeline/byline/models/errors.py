"""Why a model call failed, and what cures it."""

import re

from byline.errors import JobError
from byline.models.reply import Reply

NO_CREDENTIALS = (
    "No AWS credentials were found. Run `aws configure` or `aws sso login`, or set AWS_BEARER_TOKEN_BEDROCK. "
    "To try byline with no key, add `--model extractive`."
)

# The first pattern to match "class names, HTTP status, error code: message" gives the kind.
_KINDS = {
    "throttled": r"^[^:]*(?:throttling|toomanyrequests| 429 )(?!.*insufficient_quota)",
    "region": r"^[^:]*(?:noregion|invalidregion)",
    "credentials": r"^[^:]*(?:credential|token|unrecognizedclient|signature|profilenotfound|sso| 401 )"
    r"|security token|api key",
    "use_case": r"^[^:]* 40\d .*use.case",
    "retention": r"^[^:]* 40\d .*retention",
    "overflow": r"contextoverflow|(?:input|prompt) is too long|context (?:length|window)",
    "model": r"^[^:]*(?:resourcenotfound| 404 )|^[^:]* 40\d .*(?:model identifier|on-demand throughput"
    r"|end of its life|as legacy)",
    "access": r"^[^:]*(?:accessdenied| 40[23] )|insufficient_quota",
    "request": r"^[^:]*(?:validation| 4(?!08|24)\d\d )",
    "outage": r"^[^:]*(?:connect|timeout|protocol|checksum|eventstream|incompleteread|httpclient|transport"
    r"|sslerror|apierror| 5\d\d | 408 | 424 )|no generation chunks",
}
_CURES = {
    "throttled": "{model} is still throttled after waiting. Lower --concurrency, name a --fallback-model, "
    "or ask for a higher quota",
    "region": "No usable AWS Region is set. Set AWS_DEFAULT_REGION, such as us-east-1 or ap-northeast-1",
    "credentials": "The credentials for {model} are missing, wrong or expired. Renew them (on AWS: `aws "
    "configure` or `aws sso login`), or try byline with no key by `--model extractive`",
    "use_case": "{model} needs Anthropic's use-case form. Submit it once in the Bedrock console, or choose a "
    "newer model with --model",
    "retention": "{model} runs only where the account lets AWS retain prompts. Choose another with --model, "
    "or have the account's owner change its data retention mode",
    "overflow": "The conversation is too long for {model}. Lower --length or --max-steps, or choose a model "
    "with a longer context",
    "model": "The model {model} is mistyped, retired or not offered here. Choose another with --model; on "
    "Bedrock, give an inference profile such as global.anthropic.claude-sonnet-5-5",
    "access": "Access to {model} was denied. On AWS, allow bedrock:InvokeModelWithResponseStream on it "
    "(docs/bedrock.md has the policy) and the Marketplace subscription; elsewhere, see to the key's account",
    "request": "{model} rejected the request. Check --model and --effort against the reason",
    "outage": "{model} could not be reached, or kept failing. Check the network and the Region, try again "
    "later, or name a --fallback-model",
    "provider": "The call to {model} failed. Run `byline doctor`",
}


def explained(error: Exception, model: str) -> JobError:
    """Told by names and not by classes, so that no provider's package has to be imported."""
    response = getattr(error, "response", None)
    details = response if isinstance(response, dict) else {}
    status = getattr(error, "status_code", None) or details.get("ResponseMetadata", {}).get("HTTPStatusCode")
    code = details.get("Error", {}).get("Code", "")
    said = " ".join(str(details.get("Error", {}).get("Message") or error).split())[:400]
    classes = " ".join(kind.__name__ for kind in type(error).__mro__)
    signs = f"{classes} {status} {code} : {said}".lower()
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, signs)), "provider")
    return JobError(f"{_CURES[kind].format(model=model)}. ({code or type(error).__name__}: {said})", kind)


def refuse_if_stopped(reply: Reply) -> None:
    """These arrive as a success with little or no text. Asking again would only buy them again."""
    if reply.stop == "refusal":
        is_prompt = reply.category == "reasoning_extraction"
        cure = "Ask for no reasoning in the topic or prompts" if is_prompt else "Reword it or change --model"
        category = f" ({reply.category})" if reply.category else ""
        raise JobError(f"{reply.model} refused the request{category}. {cure}.", "refusal")
    if reply.stop == "guardrail":
        raise JobError("The Bedrock guardrail blocked the request or the reply. Reword it.", "guardrail")
    if reply.stop == "overflow":
        raise JobError(_CURES["overflow"].format(model=reply.model) + ".", "overflow")
