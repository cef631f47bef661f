"""What tokens cost, in dollars. An unknown price is None, never zero."""

from collections.abc import Callable, Sequence
from dataclasses import astuple

from byline.article import Usage
from byline.errors import UsageError

Price = Callable[[Usage], float | None]

_CACHE_READ, _CACHE_WRITE = 0.1, 1.25  # Times the price of input, where the user gives neither.


def free(usage: Usage) -> float:
    return 0.0


def price_of(name: str, provider: str | None, listed_as: str, typed: Sequence[str] = ()) -> Price:
    """The user's own price for the model, from `--price`, or else that in genai-prices."""
    own = dict(map(_parse, typed))
    if rates := own.get(name) or own.get(listed_as):
        return _at(rates)

    def price(usage: Usage) -> float | None:
        listed = _listed(usage, provider, listed_as)
        return _at(own[""])(usage) if listed is None and "" in own else listed

    return price


def _at(rates: Sequence[float]) -> Price:
    def price(usage: Usage) -> float | None:
        if usage.cost_usd is None and any(rates):
            return None  # The provider counted no tokens.
        tokens: tuple[int, ...] = astuple(usage)[1:5]
        return sum(count * rate for count, rate in zip(tokens, rates, strict=True)) / 1e6

    return price


def _listed(usage: Usage, provider: str | None, model: str) -> float | None:
    import genai_prices

    if usage.cost_usd is None:
        return None
    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    try:
        return float(genai_prices.calc_price(tokens, model, provider_id=provider).total_price)
    except LookupError:
        return None


def _parse(typed: str) -> tuple[str, list[float]]:
    model, _, figures = typed.rpartition("=")
    try:
        rates = [float(figure.strip().lstrip("$")) for figure in figures.split("/")]
    except ValueError:
        rates = []
    if len(rates) not in (2, 4) or not all(0 <= rate < 1e6 for rate in rates):
        raise UsageError(
            f"Cannot read the price {typed!r}. Give dollars per million tokens as [MODEL=]IN/OUT or "
            "[MODEL=]IN/OUT/CACHE_READ/CACHE_WRITE, such as 2/10."
        )
    return model.strip(), [*rates, rates[0] * _CACHE_READ, rates[0] * _CACHE_WRITE][:4]
