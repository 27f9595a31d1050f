"""Chapter 7: reducing, ranking, counting and comparing."""
