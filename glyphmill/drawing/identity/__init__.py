"""Whether a character is still itself after the hand and the pen: each is compared with the font's plain glyph."""
