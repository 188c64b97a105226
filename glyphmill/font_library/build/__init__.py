"""`fonts build`: a folder of fonts in the layout of the OmniPrint paper."""
