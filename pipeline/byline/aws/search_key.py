"""The search key, from SSM Parameter Store or Secrets Manager, so that it is in no template or setting."""

import os

from botocore.exceptions import BotoCoreError, ClientError

from byline.boto import new_session
from byline.errors import JobError


def fetch_search_key() -> None:
    """For each article, so that a key that is changed takes effect at once."""
    if not (arn := os.environ.get("BYLINE_SEARCH_KEY_ARN")):
        return
    session = new_session()
    try:
        if ":secretsmanager:" in arn:
            key = session.client("secretsmanager").get_secret_value(SecretId=arn).get("SecretString", "")
        else:
            key = session.client("ssm").get_parameter(Name=arn, WithDecryption=True)["Parameter"]["Value"]
    except (BotoCoreError, ClientError) as error:
        is_passing = not isinstance(error, ClientError) or "Throttl" in error.response["Error"]["Code"]
        message = f"Cannot read the search key at {arn}. Check the stack's SearchKeyArn. ({error})"
        raise JobError(message, "outage" if is_passing else "credentials") from error
    os.environ["TAVILY_API_KEY"] = key
