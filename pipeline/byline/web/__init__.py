"""The web: fetching pages, and searching for them."""
