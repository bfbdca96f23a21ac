"""A training job: from a study or a table to scores, a report and a saved model."""
