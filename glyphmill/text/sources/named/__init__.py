"""The named patterns: numbers and dates by language, names, and what prose, forms and signs say."""
