"""A module for each learning platform: how it names what was handed in, and what it imports."""
