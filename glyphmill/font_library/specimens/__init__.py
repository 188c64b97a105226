"""The page that `fonts audit` writes."""
