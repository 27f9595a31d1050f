"""Chapters 3 to 5: views, stretching, joining and cutting."""
