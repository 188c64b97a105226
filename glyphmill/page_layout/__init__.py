"""From a template, a record and the recipe's texts to the cells of a page's row."""
