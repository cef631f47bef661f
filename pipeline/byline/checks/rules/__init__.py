"""The rules: what code can tell of a sentence, or of a whole article, with no model."""
