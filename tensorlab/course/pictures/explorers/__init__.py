"""A module for each explorer: its controls, and a function from their values to a scene."""
