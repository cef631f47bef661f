"""The signs that the Symbol and Wingdings fonts draw in place of letters."""


def _from(code: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, code))


_SYMBOL = (
    _from(
        0x20,
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    )
    | _from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…")
    | _from(0xC4, "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑")
    | {0xF1: "〉", 0xF2: "∫"}
)
_WINGDINGS = (
    _from(0x6C, "●○■□☐☐☐")
    | _from(0x81, "①②③④⑤⑥⑦⑧⑨⑩")
    | _from(0xDF, "←→↑↓")
    | _from(0xE7, "←→↑↓")
    | _from(0xFB, "✗✓☒☑")
    | {0x20: " ", 0x78: "☒", 0xA8: "☐"}
)
_PRIVATE = 0xF000  # Word adds it to such a font's codes.


def is_private(character: str) -> bool:
    return _PRIVATE <= ord(character) <= _PRIVATE + 0xFF


def in_font(text: str, font: str) -> str:
    """What `text` looks like in `font`. An ornament that has no character becomes a bullet."""
    name = font.rpartition("+")[2].lower().removesuffix("-regular").removesuffix("mt")
    if name != "symbol" and not name.startswith(("wingdings", "webdings")):
        return text
    signs = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}.get(name, {0x20: " "})
    return "".join(
        signs.get(ord(each) & 0xFF, "•") if is_private(each) or each <= "ÿ" else each for each in text
    )
