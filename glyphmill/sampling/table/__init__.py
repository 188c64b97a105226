"""The rows of a recipe with --table: what the table gives, and the rest chosen."""
