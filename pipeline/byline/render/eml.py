"""A message in text and HTML, with no sender or recipient, that a mail program opens as a draft."""

from collections.abc import Iterator
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

from byline.article import Article, Citations
from byline.render.plain import plain_text
from byline.render.templates import fill
from byline.render.view import ArticleView, view_of


def render(article: Article, citations: Citations) -> str:
    view = view_of(article, citations)
    message = MIMEMultipart("alternative")
    message["Subject"] = _subject(view)
    message["X-Mailer"] = "byline"  # So that it is never taken for a source.
    message["X-Unsent"] = "1"  # Outlook's sign of a draft, and then Apple Mail's.
    message["X-Uniform-Type-Identifier"] = "com.apple.mail-draft"
    message.attach(MIMEText("\n\n".join(filter(None, _text(view))) + "\n", "plain", "utf-8"))
    message.attach(MIMEText(fill("mail.html", view), "html", "utf-8"))
    return message.as_bytes(policy=message.policy.clone(linesep="\r\n")).decode()


def _subject(view: ArticleView) -> str:
    subject = view.heading
    if view.needs_warning and subject != view.labels[view.status]:
        subject = f"[{view.labels[view.status]}] {subject}"
    # A title that looks like an encoded word must be encoded, or the reader would decode it.
    is_plain = subject.isascii() and "=?" not in subject and len(subject) < 900
    return subject if is_plain else Header(subject, "utf-8", header_name="Subject").encode()


def _text(view: ArticleView) -> Iterator[str]:
    yield view.title
    if view.shows_status:
        yield view.status_line
    for heading, points in view.point_lists:
        yield heading
        yield from ("\n  ".join([f"- {point.wording}", *view.remarks(point)]) for point in points)
    if view.shows_status and view.text:
        yield "-" * 20
    yield plain_text(view.text)
    if view.sources:
        yield view.labels["sources"]
        yield from ("\n".join(filter(None, (each.line, each.link, *each.uses))) for each in view.sources)
    yield from (view.digest_notice, *view.notes)
