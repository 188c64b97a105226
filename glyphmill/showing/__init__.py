"""Many samples as one picture, for `preview`, notebooks and the docs."""
