"""Chapter 6: arithmetic, functions of one number, and matrix products."""
