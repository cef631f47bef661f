"""Ties each sentence of a draft to a passage: rules first, then a judge."""

from byline.checks.checker import Check, Checker, Report
from byline.checks.judge import Judge

__all__ = ["Check", "Checker", "Judge", "Report"]
