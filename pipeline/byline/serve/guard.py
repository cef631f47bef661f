"""Who may use the app: whoever has its token, at its own address, from its own pages."""

import secrets

from flask import Flask, Response, abort, request

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "private, no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def guard(app: Flask, token: str, port: int) -> None:
    """The token comes once in the address, and from then on in a cookie. A script may send it as a header."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
    cookie = f"byline-{port}"  # A browser shares cookies among a host's ports.

    def is_token(given: str | None) -> bool:
        return secrets.compare_digest((given or "").strip().encode(errors="replace"), token.encode())

    @app.before_request
    def admit() -> None:
        # Another name for this address is how a page elsewhere would get to read it.
        if request.headers.get("Host", "").lower() not in hosts:
            abort(403)
        own = f"http://{request.host.lower()}"
        if request.headers.get("Origin", own).lower() != own:
            abort(403)
        if request.method == "POST" and request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site"):
            abort(403)
        header = request.headers.get("Authorization", "").rpartition(" ")[2]
        given = (request.args.get("token"), request.cookies.get(cookie), header)
        if request.endpoint != "asset" and not any(map(is_token, given)):
            abort(401)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if is_token(request.args.get("token")) and response.status_code != 403:
            response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response
