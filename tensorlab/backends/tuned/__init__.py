"""Faster ways to do what `plain.py` does. They are tested against it, so you need never read them."""
