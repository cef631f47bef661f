"""Arithmetic on Decimals. Python's parser reads the sum, and nothing is ever evaluated as code."""

import ast
import operator
import re
import unicodedata
from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, localcontext

from byline.draft import Calculation

_LONGEST = 300
_CONTEXT = Context(prec=28, Emax=60, Emin=-60)
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "$": "", "¥": "", "€": "", "£": ""})
_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def calculate(typed: str) -> Calculation | None:
    """None for anything but plain arithmetic with a finite result."""
    if len(typed) > _LONGEST:
        return None
    expression = " ".join(unicodedata.normalize("NFKC", typed).translate(_SIGNS).split()).rstrip("= ")
    expression = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", expression)
    expression = re.sub(r"([\d.]+) ?%(?! ?[\d(])", r"(\1/100)", expression)
    if not re.fullmatch(r"[0-9.+\-*/() ]+", expression):
        return None
    try:
        with localcontext(_CONTEXT):
            result = _value(ast.parse(expression, mode="eval").body, expression)
            rounded = result if result == result.to_integral() else Context(prec=12).plus(result)
            return Calculation(expression, f"{rounded.normalize():f}") if result.is_finite() else None
    except (SyntaxError, LookupError, DecimalException):
        return None


def _value(node: ast.expr, expression: str) -> Decimal:
    match node:
        case ast.Constant():
            # From the text, since the parser's float has lost digits.
            return Decimal(expression[node.col_offset : node.end_col_offset])
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_value(operand, expression))
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_value(left, expression), _value(right, expression))
    raise SyntaxError
