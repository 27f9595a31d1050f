"""Step 2 of a check: running an answer, and seeing what it does."""
