"""AWS on 127.0.0.1: moto, whose interpreter runs the real state machine, with the real handler as Lambda."""

import io
import json
import re
import threading
import time
from collections import defaultdict
from xml.sax.saxutils import escape

import boto3
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug import Request, Response

from aws.template import Template, arn
from byline.aws import handler

_S3_ACTIONS = {"GET": "GetObject", "PUT": "PutObject", "DELETE": "DeleteObject"}
_BACKENDS = {"states": "stepfunctions"}
_RESOURCE_FIELDS = ("Name", "SecretId", "stateMachineArn", "executionArn")
_CALLERS = {"testing": "function", "ak": "machine"}  # By access key. The second is the interpreter's.


class Context:
    def __init__(self, seconds):
        self._deadline = time.monotonic() + seconds

    def get_remaining_time_in_millis(self):
        return round((self._deadline - time.monotonic()) * 1000)


class LambdaError(Exception):
    """Its argument is the name under which Lambda reports it."""


def invoke(event, seconds=44):
    """By default with the longest timeout at which a busy job waits only a second."""
    return json.loads(json.dumps(handler(event, Context(seconds))))


class Cloud:
    """A WSGI app. `calls` has each caller's actions and resources, as IAM would be asked about them."""

    def __init__(self):
        self.stack = None
        self._backends, self._session = {}, boto3.Session("tester", "tester", region_name="us-east-1")
        self._turn = threading.Lock()  # moto checks a write's condition and writes in two steps.

    def client(self, service):
        return self._session.client(service, endpoint_url=self.url)

    def __call__(self, environ, start_response):
        request = Request(environ)
        key, service = re.search(
            r"Credential=(\w+)/\d+/[\w-]+/(\w+)", request.headers["Authorization"]
        ).groups()
        body = request.get_data()
        if key != "tester":
            self.stack.calls[_CALLERS.get(key, key)].add(self._call(service, request, body))
        if service == "lambda":
            reply = self._lambda(json.loads(body))
        elif service == "cloudformation":
            reply = self._described(request.form["StackName"])
        elif service == "sns":
            self.stack.messages.append(request.form.to_dict())
            reply = Response("<PublishResponse><PublishResult/></PublishResponse>")
        else:
            with self._turn:
                if service not in self._backends:
                    self._backends[service] = create_backend_app(_BACKENDS.get(service, service))
                again = environ | {"wsgi.input": io.BytesIO(body)}
                reply = Response.from_app(self._backends[service], again, buffered=True)
        return reply(environ, start_response)

    def _call(self, service, request, body):
        if service == "s3":
            action = "ListBucket" if "list-type" in request.args else _S3_ACTIONS[request.method]
            return f"s3:{action}", f"arn:aws:s3:::{request.path.strip('/')}"
        if service == "lambda":
            return "lambda:InvokeFunction", request.path.split("/")[3]
        if form := request.form:
            return f"{service}:{form['Action']}", form.get("TopicArn") or arn(
                service, f"stack/{form['StackName']}/1"
            )
        fields, action = json.loads(body), request.headers["X-Amz-Target"].partition(".")[2]
        return f"{service}:{action}", next(fields[name] for name in _RESOURCE_FIELDS if name in fields)

    def _lambda(self, event):
        try:
            answer = self.stack.function(event)
        except Exception as error:
            name = error.args[0] if isinstance(error, LambdaError) else type(error).__name__
            fault = json.dumps({"errorType": name, "errorMessage": str(error)})
            return Response(fault, headers={"X-Amz-Function-Error": "Unhandled"})
        self.stack.answers.append(answer.get("status"))
        return Response(json.dumps(answer))

    def _described(self, name):
        if name != self.stack.name:
            fault = f"<Code>ValidationError</Code><Message>Stack with id {name} does not exist</Message>"
            return Response(f"<ErrorResponse><Error>{fault}</Error></ErrorResponse>", 400)

        def members(kind, values):
            pairs = (
                f"<{kind}Key>{k}</{kind}Key><{kind}Value>{escape(v)}</{kind}Value>" for k, v in values.items()
            )
            return f"<{kind}s>{''.join(f'<member>{pair}</member>' for pair in pairs)}</{kind}s>"

        template = self.stack.template
        stack = members("Output", template.outputs) + members("Parameter", template.parameters)
        result = f"<DescribeStacksResult><Stacks><member>{stack}</member></Stacks></DescribeStacksResult>"
        return Response(f"<DescribeStacksResponse>{result}</DescribeStacksResponse>")


class Stack:
    """What the template would deploy. Replace `function` to make Lambda misbehave."""

    def __init__(self, cloud, name, **parameters):
        self.name, self.template = name, Template(name, **parameters)
        self.function = invoke
        self.calls, self.answers, self.messages = defaultdict(set), [], []
        self.s3, self._states = cloud.client("s3"), cloud.client("stepfunctions")
        self.s3.create_bucket(Bucket=name)
        machine = self.template["Machine"]
        self._arn = self._states.create_state_machine(
            name=machine["Name"], definition=self.template.definition, roleArn=machine["Role"]
        )["stateMachineArn"]

    @property
    def executions(self):
        return self._states.list_executions(stateMachineArn=self._arn)["executions"]

    def scheduled(self, moment):
        """The input that the schedule sends."""
        return json.loads(
            self.template["Timetable"]["Target"]["Input"].replace("<aws.scheduler.scheduled-time>", moment)
        )

    def start(self, request):
        name = f"run-{len(self.executions)}"
        started = self._states.start_execution(
            stateMachineArn=self._arn, name=name, input=json.dumps(request)
        )
        return started["executionArn"]

    def wait(self, execution):
        """Its summary, whether it succeeded or not."""
        for _ in range(1200):
            found = self._states.describe_execution(executionArn=execution)
            if found["status"] != "RUNNING":
                return found["status"], found.get("cause") or json.loads(found["output"])["summary"]
            time.sleep(0.1)
        raise AssertionError("The execution does not end.")

    def run(self, request):
        return self.wait(self.start(request))

    def batch(self, *topics, **more):
        return self.run({"name": "monday", "briefs": [{"topic": topic} for topic in topics], **more})

    def files(self, prefix):
        return [
            each["Key"]
            for each in self.s3.list_objects_v2(Bucket=self.name, Prefix=prefix).get("Contents", ())
        ]

    def read(self, key):
        return self.s3.get_object(Bucket=self.name, Key=key)["Body"].read().decode()

    def outlive_leases(self):
        for key in self.files("jobs/"):
            record = json.loads(self.read(key))
            record["lease"]["until"] = 0
            self.s3.put_object(Bucket=self.name, Key=key, Body=json.dumps(record))
