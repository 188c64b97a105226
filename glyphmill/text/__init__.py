"""Text without fonts: what makes a label, what Unicode says of it, and where it comes from."""
