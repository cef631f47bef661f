"""A message in text and HTML, with no sender or recipient, that a mail program opens as a draft."""

from collections.abc import Iterator, Sequence
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

from byline.article import DOUBTFUL, Article, Citations
from byline.render.edition import Edition, edition_of
from byline.render.outline import Paragraph, Table, outline
from byline.render.prose import Run, blocks_of
from byline.render.templates import fill


def render(article: Article, citations: Citations) -> str:
    edition = edition_of(article, citations)
    message = MIMEMultipart("alternative")
    message["Subject"] = _subject(edition)
    message["X-Unsent"] = "1"  # Outlook's sign of a draft, and then Apple Mail's.
    message["X-Uniform-Type-Identifier"] = "com.apple.mail-draft"
    message.attach(MIMEText("\n\n".join(filter(None, _text(edition))) + "\n", "plain", "utf-8"))
    message.attach(MIMEText(fill("mail.html", edition, doubtful=DOUBTFUL), "html", "utf-8"))
    return message.as_bytes(policy=message.policy.clone(linesep="\r\n")).decode()


def _subject(edition: Edition) -> str:
    subject = edition.heading
    if edition.needs_warning and subject != edition.labels[edition.status]:
        subject = f"[{edition.labels[edition.status]}] {subject}"
    # A title that looks like an encoded word must be encoded, or the reader would decode it.
    is_plain = subject.isascii() and "=?" not in subject and len(subject) < 900
    return subject if is_plain else Header(subject, "utf-8", header_name="Subject").encode()


def _text(edition: Edition) -> Iterator[str]:
    yield edition.title
    if edition.needs_warning:
        yield edition.status_line
    yield from (f"- {edition.wording(claim)}\n  {edition.finding(claim)}" for claim in edition.doubts)
    yield from (f"- {problem}" for problem in edition.problems)
    if edition.needs_warning and edition.text:
        yield "-" * 20
    yield from map(_part, outline(blocks_of(edition.text)))
    if edition.sources:
        yield edition.labels["sources"]
        yield from (f"{source.line}\n{source.link}".rstrip() for source in edition.sources)
    yield from (edition.digest_notice, *edition.notes)


def _part(part: Paragraph | Table) -> str:
    if isinstance(part, Table):
        return "\n".join(" | ".join(map(_words, row)) for row in part.rows)
    if part.kind == "item":
        marker = "-" if part.number is None else f"{part.number}."
        return f"{'  ' * (part.level - 1)}{marker} {_words(part.runs)}"
    return ("> " if part.kind == "quote" else "") + _words(part.runs)


def _words(runs: Sequence[Run]) -> str:
    return "".join(f"{run.text} <{run.link}>" if run.link not in ("", run.text) else run.text for run in runs)
