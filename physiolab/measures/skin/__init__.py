"""Measures of skin conductance."""
