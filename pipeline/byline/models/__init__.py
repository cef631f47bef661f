"""Language models: one way to ask, whoever serves them."""

from byline.models.meter import Meter
from byline.models.model import Caller, Limiter, Model
from byline.models.opening import is_on_bedrock, judge_for, open_model
from byline.models.reply import Reply

__all__ = ["Caller", "Limiter", "Meter", "Model", "Reply", "is_on_bedrock", "judge_for", "open_model"]
