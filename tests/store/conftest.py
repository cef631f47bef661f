import logging
import secrets
import threading
from datetime import UTC, date, datetime

import boto3
import pytest
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug import Request, Response
from werkzeug.serving import make_server

from byline.article import Article, Claim, Evidence, Measure, Problem, Usage
from byline.draft import Draft
from byline.job import Call, Job, Turn, Version
from byline.source import Source
from byline.store import open_store


class S3:
    """moto on loopback, one request at a time, because it checks a condition and writes in two steps."""

    def __init__(self):
        self._moto = create_backend_app("s3")
        self._turn = threading.Lock()
        self.requests = []
        self._faults = []

    def fail(self, request, status, code, times=1, after_doing_it=False):
        """The next requests that look like `request`, a method and a piece of the path, get this error."""
        self._faults += [(*request.split(), status, code, after_doing_it)] * times

    def reset(self):
        self.requests.clear()
        self._faults.clear()

    def __call__(self, environ, start_response):
        request = Request(environ)
        with self._turn:
            self.requests.append((request.method, request.path, request.content_length or 0))
            fault = next((f for f in self._faults if f[0] == request.method and f[1] in request.path), None)
            if not fault or fault[-1]:
                reply = Response.from_app(self._moto, environ, buffered=True)
            else:
                request.get_data()
            if fault:
                self._faults.remove(fault)
                reply = Response(f"<Error><Code>{fault[3]}</Code><Message>No</Message></Error>", fault[2])
        return reply(environ, start_response)


@pytest.fixture(scope="session")
def s3_server():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, S3(), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def s3(s3_server, sealed, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{s3_server.port}")
    s3 = s3_server.app
    s3.reset()
    s3.bucket = f"desk-{secrets.token_hex(4)}"
    s3.client = getattr(s3, "client", None) or boto3.Session().client("s3")
    s3.client.create_bucket(Bucket=s3.bucket)
    s3.location = f"s3://{s3.bucket}/news"
    return s3


@pytest.fixture(params=["disk", "s3"])
def backend(request, tmp_path):
    """The place under a store, for a test to see or spoil what is really there."""
    location = tmp_path / "store" if request.param == "disk" else request.getfixturevalue("s3").location
    return open_store(location)._backend


@pytest.fixture
def store(backend):
    return open_store(backend.location)


@pytest.fixture
def job():
    noon = datetime(2026, 12, 25, 12, tzinfo=UTC)
    return Job(
        id="tides",
        topic="潮力発電の現状",
        options={"length": "1500c", "url": ["https://example.com/tides"]},
        created=noon,
        updated=noon,
        today=noon.date(),
        problems=(Problem("note", "Short."),),
        usage=Usage(model_calls=2, cost_usd=None),
    )


@pytest.fixture
def version():
    body = "出力は500キロワットだ[1]。"
    article = Article(
        id="tides",
        status="ready",
        body=body,
        language="ja",
        model="extractive",
        length=Measure(None, 13, "characters"),
        claims=(Claim(body, 0, len(body), (1,), "supported", evidence=(Evidence(1, "500キロワット"),)),),
    )
    return Version(
        article=article,
        draft=Draft("潮力", body),
        conversation=(Turn("user", "潮力発電の現状"),),
        sources=(Source("出力は500キロワット。\udcff", published=date(2026, 12, 1)),),
        numbers=(1,),
        trace=(Call("search", "潮力", 0.5),),
    )
