"""A server whose every answer a test writes itself."""

from byline.testing.loopback import Loopback, respond

HTML = {"Content-Type": "text/html; charset=utf-8"}


class Scripted(Loopback):
    """`script` is given each request but that for robots.txt. `requests` lists them."""

    def __init__(self, script):
        self._script = script
        self.requests = []

    def answer(self, request, body):
        if request.path == "/robots.txt":
            respond(request, 404, b"", {})
        else:
            self.requests.append((request.path, request.headers, body))
            self._script(request)


class Secure(Scripted):
    def __init__(self, script, context):
        super().__init__(script)
        self._context = context

    def __enter__(self):
        super().__enter__()
        accept = self._server.get_request

        def accept_securely():
            connection, address = accept()
            return self._context.wrap_socket(connection, server_side=True), address

        self._server.get_request = accept_securely
        self.url = self.url.replace("http:", "https:")
        return self
