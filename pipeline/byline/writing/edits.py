"""Changing a sentence or a paragraph of a draft, and leaving its list, heading or paragraph in order."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from byline.article import Claim
from byline.checks import Defence
from byline.draft import Draft
from byline.text.citations import without_citations
from byline.text.scripts import join
from byline.writing.answer import tidy, tidy_title
from byline.writing.faults import Paragraph, RepairItem, RepairRequest

_MARKER = re.compile(r"(?:(?:[-*+>]|#+|\d{1,3}[.)]) +)*")  # Of a list's item, a quotation or a heading.
_EDIT = re.compile(
    r"<(?P<tag>replace|keep|insert) (?P<attributes>[^<>]{1,1000}?)"
    r"(?:/>|>(?P<text>(?:(?!</?(?:replace|keep|insert)\b).)*)</(?P=tag)>)",
    re.IGNORECASE | re.DOTALL,
)
_NUMBER = re.compile(r"""\b(?:id|after) ?= ?["']?(\d{1,4})""", re.IGNORECASE)
_WORKING = re.compile(r"""\bworking ?= ?(["'])(.*?)\1""", re.IGNORECASE | re.DOTALL)
_LONGEST_DEFENCE = 1000


@dataclass(frozen=True)
class Edits:
    """A writer's tags: replacements and defences by id, and new paragraphs with the one that they follow."""

    replaced: Mapping[int, str]
    kept: Mapping[int, Defence]
    inserted: Sequence[tuple[int, str]]


def edits_in(reply: str) -> Edits:
    """Of two tags with one id, the later counts."""
    replaced: dict[int, str] = {}
    kept: dict[int, Defence] = {}
    inserted = []
    for edit in _EDIT.finditer(reply):
        if not (found := _NUMBER.search(edit["attributes"])):
            continue
        tag, number, text = edit["tag"].lower(), int(found[1]), tidy(edit["text"] or "")
        if tag == "insert":
            inserted.append((number, text))
        elif tag == "replace":
            replaced[number] = text
            kept.pop(number, None)
        else:
            working = _WORKING.search(edit["attributes"])
            kept[number] = Defence(text[:_LONGEST_DEFENCE], html.unescape(working[2]) if working else "")
            replaced.pop(number, None)
    return Edits(replaced, kept, [each for each in dict.fromkeys(inserted) if each[1]])


def apply_edits(draft: Draft, request: RepairRequest, edits: Edits) -> Draft:
    """A tag that names nothing in the request is passed over."""
    title, body = draft.title, draft.body
    sentences: dict[Claim, str] = {}
    for id, fault in request.faults.items():
        if id in edits.replaced and fault.claim:
            sentences |= _replacements(fault, fault.claim, edits.replaced[id], edits, body)
        elif id in edits.replaced:
            title = tidy_title(edits.replaced[id]) or title
    # From the end, so that the places of the earlier paragraphs and sentences hold.
    for paragraph in reversed(request.paragraphs):
        is_last = paragraph is request.paragraphs[-1]
        for after, text in reversed(edits.inserted):
            if after == paragraph.number or (is_last and after > paragraph.number):
                body = _with_block(body, paragraph.end, paragraph.end, text)
        body = _edited(body, paragraph, sentences, edits)
    opening = (text for after, text in edits.inserted if after == 0)
    return Draft(title, re.sub(r"\n{3,}", "\n\n", "\n\n".join([*opening, body])).strip())


def _edited(body: str, paragraph: Paragraph, sentences: Mapping[Claim, str], edits: Edits) -> str:
    if paragraph.id and paragraph.id in edits.replaced:
        return _with_block(body, paragraph.start, paragraph.end, edits.replaced[paragraph.id])
    for claim in sorted(sentences, key=lambda claim: -claim.start):
        if paragraph.start < claim.end <= paragraph.end:
            body = spliced(body, claim, sentences[claim])
    return body


def _with_block(body: str, start: int, end: int, text: str) -> str:
    return f"{body[:start].rstrip()}\n\n{text}\n\n{body[end:]}"


def _replacements(
    fault: RepairItem, claim: Claim, text: str, edits: Edits, body: str
) -> Iterator[tuple[Claim, str]]:
    """A model may repeat the neighbours that it was shown, or break the paragraph around its sentence."""
    if fault.before:
        text = text.removeprefix(fault.before.text).strip()
    if fault.after:
        text = text.removesuffix(fault.after.text).strip()
    line = body[: claim.start].rpartition("\n")[2] + body[claim.end :].partition("\n")[0]
    yield claim, join(text.splitlines()) if line.strip() else text
    # The next sentence is sound, so it changes only to read on from a new one, and is never deleted.
    is_changed = without_citations(text) != without_citations(claim.text)
    if fault.after and fault.after_id and is_changed and edits.replaced.get(fault.after_id):
        yield fault.after, join(edits.replaced[fault.after_id].splitlines())


def spliced(body: str, claim: Claim, text: str) -> str:
    """Empty text deletes the sentence. All that stands before it keeps its place."""
    before, after = body[: claim.start], body[claim.end :]
    marker = claim.text.removesuffix(_MARKER.sub("", claim.text, count=1))
    if text:
        return before + marker + _MARKER.sub("", text, count=1) + after if marker else before + text + after
    if after.partition("\n")[0].strip():
        return before + marker + after.lstrip(" ")
    before = before.rstrip(" ")
    if before.endswith("\n\n") or not before:
        return before + after.lstrip("\n")
    return before + (after.removeprefix("\n") if before.endswith("\n") else after)
