"""What the course keeps on record: its catalogue, a learner's progress, and a submission's manifest."""
