"""One file a transform. See docs/writing-a-transform.md."""
