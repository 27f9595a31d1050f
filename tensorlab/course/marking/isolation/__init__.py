"""Observing an answer in another process. The judge and the expected values never go there."""
