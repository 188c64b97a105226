"""A folder for Hugging Face's `datasets` and Hub: Parquet files, a dataset card and Croissant metadata."""
