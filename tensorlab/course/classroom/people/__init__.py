"""Who is who: what files and rosters say about a person, and which of them are the same person."""
