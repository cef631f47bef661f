"""Auditing a report by its own citations: finding them, in whatever form, and reading what they point at."""
