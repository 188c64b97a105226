"""Rows: every value that decides a picture is chosen or checked here, and nothing is drawn."""
