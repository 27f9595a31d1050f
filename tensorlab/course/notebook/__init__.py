"""What a learner calls in a notebook: checks, hints, predictions, drills and data."""
