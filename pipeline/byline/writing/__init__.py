"""From a brief to a version of an article. Start with pipeline.py."""
