"""The checks that tell what a font truly draws. They run in a child process: see `inspection_pool`."""
