"""The kinds of block. Every file here is imported, and names its kinds with `@kind`."""
