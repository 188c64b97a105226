"""Finding fonts, and knowing what each one truly draws."""
