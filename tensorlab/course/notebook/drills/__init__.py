"""Endless practice questions. They hold no answers: running the code gives those."""

from tensorlab.course.notebook.drills.panel import drill

__all__ = ["drill"]
