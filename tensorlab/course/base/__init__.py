"""The ground floor: the two libraries and their settings, wording, syntax trees, and safe writes to disk."""
