"""Run psychophysiology experiments, record their signals and train models on them."""

__version__ = "0.1.0"
