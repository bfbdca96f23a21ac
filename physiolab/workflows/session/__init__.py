"""A running session, from the checks before it to the verdicts after it."""
