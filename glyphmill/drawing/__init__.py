"""The parts of `data_generator.py`, which turns rows into pictures."""
