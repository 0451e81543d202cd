"""Train and use translators, taggers and parsers."""
