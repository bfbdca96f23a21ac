"""The table that is learnt from: made from a study, or read from a file."""
