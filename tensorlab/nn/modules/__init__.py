"""Layers as objects that hold their parameters. `module.py` is their base class."""
