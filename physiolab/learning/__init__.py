"""From a table of features to a model and its held-out scores."""
