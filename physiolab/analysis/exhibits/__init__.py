"""The tables and figures of a training run."""
