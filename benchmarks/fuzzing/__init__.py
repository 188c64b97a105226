"""The cases of `parser_fuzz.py`. Each kind is a function from a random generator to what is given and a call."""
