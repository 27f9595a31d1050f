"""Finding an answer in a file, and running it in isolation."""
