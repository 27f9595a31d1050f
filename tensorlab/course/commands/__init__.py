"""The command line. `cli.py` parses the arguments, and the floors below do the work."""
