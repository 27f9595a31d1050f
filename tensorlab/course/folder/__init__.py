"""A learner's copy of the course: making, updating, resetting and submitting it."""
