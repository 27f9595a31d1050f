"""Chapters 3 and 8: picking elements by position or by mask, and writing to them."""
