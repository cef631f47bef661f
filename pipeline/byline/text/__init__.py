"""Sentences, terms, lengths and ranking, for Japanese and English alike."""
