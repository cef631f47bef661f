"""From the bytes of a file to its text. HTML, which declares its encoding, is not decoded here."""

import chardet

# Among all encodings, a few words of Japanese can pass for Korean, and a pound sign for a Polish letter.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "iso2022_jp", "cp1252")


class NotText(ValueError):
    pass


def decode(content: bytes) -> str:
    encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise NotText("not text, or in a rare encoding; save it as UTF-8")
    return content.decode(encoding, "replace")
