"""Chapter 2: making tensors from data, from patterns and at random."""
