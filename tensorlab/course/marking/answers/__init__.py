"""From the files that a learner has to the code of each answer. Nothing here runs any of it."""
