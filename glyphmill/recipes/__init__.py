"""Recipes: the options, their layers, and the loading of transforms and plug-ins."""
