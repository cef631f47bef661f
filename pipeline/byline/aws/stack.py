"""A deployed stack, as its client sees it."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from byline.aws.messages import digest
from byline.boto import new_session
from byline.errors import BylineError, UsageError
from byline.store import open_store


class Stack:
    """Executions are known by name. Those of one scope share a beginning."""

    def __init__(self, name: str) -> None:
        self.name = name
        try:
            session = new_session()
            described = session.client("cloudformation").describe_stacks(StackName=name)["Stacks"][0]
            self._client = session.client("stepfunctions")
        except (BotoCoreError, ClientError) as error:
            raise UsageError(
                f"Cannot find the stack {name!r}. Check its name, your AWS credentials and the Region, "
                f"or make it with `make deploy`. ({error})"
            ) from error
        outputs = {each["OutputKey"]: each["OutputValue"] for each in described.get("Outputs", ())}
        if not {"Store", "StateMachine"} <= outputs.keys():
            raise UsageError(f"The stack {name!r} is not byline's, or is not ready. See `make deploy`.")
        self.store, self._machine = open_store(outputs["Store"]), outputs["StateMachine"]
        self.parameters = {
            each["ParameterKey"]: each["ParameterValue"] for each in described.get("Parameters", ())
        }

    def new_execution(self, scope: str) -> str:
        return f"{digest(scope)}-{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"

    def start(self, execution: str, request: dict[str, Any]) -> None:
        with self._explained("start a run"):
            self._client.start_execution(
                stateMachineArn=self._machine, name=execution, input=json.dumps(request)
            )

    def running(self, scope: str) -> str | None:
        with self._explained("list the runs"):
            paginator = self._client.get_paginator("list_executions")
            pages = paginator.paginate(stateMachineArn=self._machine, statusFilter="RUNNING")
            names = [each["name"] for page in pages for each in page["executions"]]
        return next((name for name in names if name.startswith(digest(scope))), None)

    def ending(self, execution: str) -> str | None:
        """How it ended, in words, or None while it runs."""
        with self._explained("follow the run"):
            found = self._client.describe_execution(executionArn=self.arn_of(execution))
        if found["status"] == "RUNNING":
            return None
        return f"The execution ended as {found['status']}. {found.get('cause') or ''}".strip()[:1000]

    def arn_of(self, execution: str) -> str:
        return f"{self._machine.replace(':stateMachine:', ':execution:')}:{execution}"

    @contextmanager
    def _explained(self, doing: str) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError) as error:
            raise BylineError(
                f"Cannot {doing} on the stack {self.name!r}. Check the network, your credentials and the "
                f"permissions in docs/aws.md. The same command picks up where things stand. ({error})"
            ) from error
