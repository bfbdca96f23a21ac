"""What a training run found, for people: tables, figures, the methods and the report."""
