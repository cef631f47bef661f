"""A message in text and HTML, with no sender or recipient, that a mail program opens as a draft."""

from collections.abc import Iterator, Sequence
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

from byline.article import DOUBTFUL, Article, Citations
from byline.render.outline import Paragraph, Table, outline
from byline.render.prose import TextRun, blocks_of
from byline.render.templates import fill
from byline.render.view import ArticleView, view_of


def render(article: Article, citations: Citations) -> str:
    view = view_of(article, citations)
    message = MIMEMultipart("alternative")
    message["Subject"] = _subject(view)
    message["X-Unsent"] = "1"  # Outlook's sign of a draft, and then Apple Mail's.
    message["X-Uniform-Type-Identifier"] = "com.apple.mail-draft"
    message.attach(MIMEText("\n\n".join(filter(None, _text(view))) + "\n", "plain", "utf-8"))
    message.attach(MIMEText(fill("mail.html", view, doubtful=DOUBTFUL), "html", "utf-8"))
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
    if view.needs_warning:
        yield view.status_line
    yield from (f"- {view.wording(claim)}\n  {view.finding(claim)}" for claim in view.doubts)
    yield from (f"- {problem}" for problem in view.problems)
    if view.needs_warning and view.text:
        yield "-" * 20
    yield from map(_part, outline(blocks_of(view.text)))
    if view.sources:
        yield view.labels["sources"]
        yield from (f"{source.line}\n{source.link}".rstrip() for source in view.sources)
    yield from (view.digest_notice, *view.notes)


def _part(part: Paragraph | Table) -> str:
    if isinstance(part, Table):
        return "\n".join(" | ".join(map(_words, row)) for row in part.rows)
    if part.kind == "item":
        marker = "-" if part.number is None else f"{part.number}."
        return f"{'  ' * (part.level - 1)}{marker} {_words(part.runs)}"
    return ("> " if part.kind == "quote" else "") + _words(part.runs)


def _words(runs: Sequence[TextRun]) -> str:
    return "".join(f"{run.text} <{run.link}>" if run.link not in ("", run.text) else run.text for run in runs)
