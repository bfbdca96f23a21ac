"""Choosing features, a classifier and its options, from the rows that it is given."""
