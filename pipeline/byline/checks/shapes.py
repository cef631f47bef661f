"""The few shapes that working may have, and how to read an expression as one of them."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations
from typing import Literal

from byline.text.arithmetic import calculate

_MOST_OPERANDS, _MOST_CONSTANTS = 12, 3

_Factor = tuple[ast.expr, int]  # With 1 where it multiplies, and -1 where it divides.
Constant = tuple[Decimal, int]


@dataclass(frozen=True)
class Shape:
    """`numbers` are the operands as the working writes them, and `of` gives the result for their amounts."""

    name: Literal["figure", "sum", "difference", "mean", "product", "ratio", "change"]
    numbers: Sequence[Decimal]
    of: Callable[[Sequence[Decimal]], Decimal]

    @property
    def keeps_unit(self) -> bool:
        return self.name in ("figure", "sum", "difference", "mean")


def shapes_of(working: str) -> Iterator[tuple[Shape, Sequence[Constant], Decimal]]:
    """The ways to read it as a shape with constants, each with the result that it gives as written."""
    calculation = calculate(re.sub("[%％]", "", working).replace("・", "."))
    if not calculation:
        return
    factors = _factors(_without_hundred(ast.parse(calculation.expression, mode="eval").body))
    numbers = [(at, number) for at, (node, _) in enumerate(factors) if (number := _number(node))]
    for count in range(_MOST_CONSTANTS + 1 if len(factors) <= _MOST_CONSTANTS + 2 else 0):
        for chosen in map(dict, combinations(numbers, count)):
            rest = [factor for at, factor in enumerate(factors) if at not in chosen]
            if len(set(chosen.values())) == count:
                constants = [(number, factors[at][1]) for at, number in chosen.items()]
                for shape in _shapes(rest):
                    yield shape, constants, Decimal(calculation.result)


def _without_hundred(node: ast.expr) -> ast.expr:
    """`a / b * 100 - 100` is `(a / b - 1) * 100`."""
    match node:
        case ast.BinOp(ast.BinOp(ratio, ast.Mult(), ast.Constant(100)), ast.Sub(), ast.Constant(100)):
            return ast.BinOp(ast.BinOp(ratio, ast.Sub(), ast.Constant(1)), ast.Mult(), ast.Constant(100))
    return node


def _shapes(factors: Sequence[_Factor]) -> Iterator[Shape]:
    above = [node for node, power in factors if power > 0]
    below = [node for node, power in factors if power < 0]
    match above, below:
        case [ast.BinOp(ast.BinOp(a, ast.Div(), b), ast.Sub(), ast.Constant(1))], []:
            yield from _change(a, b)
        case [ast.BinOp(ast.Constant(1), ast.Sub(), ast.BinOp(a, ast.Div(), b))], []:
            yield from (replace(each, of=lambda x: 1 - x[0] / x[1]) for each in _change(a, b))
        case [only], []:
            if terms := _terms(only, ast.Add):
                yield Shape("sum" if terms[1:] else "figure", terms, _total)
            elif terms := _terms(only, ast.Sub):
                yield Shape("difference", terms, lambda x: x[0] - _total(x[1:]))
        case [a, b], []:
            if (left := _number(a)) and (right := _number(b)):
                yield Shape("product", [left, right], lambda x: x[0] * x[1])
        case [a], [b]:
            yield from _quotients(a, b)


def _change(new: ast.expr, old: ast.expr) -> Iterator[Shape]:
    if (after := _number(new)) and (before := _number(old)):
        yield Shape("change", [after, before], lambda x: x[0] / x[1] - 1)


def _quotients(above: ast.expr, below: ast.expr) -> Iterator[Shape]:
    parts, whole, gap = _terms(above, ast.Add), _terms(below, ast.Add), _terms(above, ast.Sub)
    if len(gap) == 2 and len(whole) == 1 and (base := abs(whole[0])) in map(abs, gap):
        at = 1 if abs(gap[1]) == base else 0
        yield Shape("change", gap, lambda x: (x[0] - x[1]) / abs(x[at]))
    if len(parts) > 1 and whole == [len(parts)]:
        yield Shape("mean", parts, lambda x: _total(x) / len(x))
    if parts and len(whole) == 1:
        yield Shape("ratio", [*parts, *whole], lambda x: _total(x[:-1]) / x[-1])
    if len(parts) == 1 < len(whole) and parts[0] in whole:
        yield Shape("ratio", whole, lambda x: x[whole.index(parts[0])] / _total(x))


def _total(amounts: Sequence[Decimal]) -> Decimal:
    return sum(amounts, Decimal(0))


def _factors(node: ast.expr, power: int = 1) -> list[_Factor]:
    match node:
        case ast.BinOp(left, ast.Mult() | ast.Div() as operator, right):
            return _factors(left, power) + _factors(
                right, power if isinstance(operator, ast.Mult) else -power
            )
    return [(node, power)]


def _terms(node: ast.expr, operator: type[ast.operator]) -> list[Decimal]:
    """The numbers that `operator` joins. Empty if there is anything else."""
    nodes: list[ast.expr] = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, operator):
        nodes.insert(0, node.right)
        node = node.left
    numbers = [number for each in (node, *nodes) if (number := _number(each)) is not None]
    return numbers if len(nodes) + 1 == len(numbers) <= _MOST_OPERANDS else []


def _number(node: ast.expr) -> Decimal | None:
    match node:
        case ast.Constant(int() | float() as value):
            return Decimal(repr(value))
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
            return -Decimal(repr(value))
    return None
