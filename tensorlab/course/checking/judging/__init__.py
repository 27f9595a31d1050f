"""Step 3 of a check: what a right answer does, and how this one differs."""
