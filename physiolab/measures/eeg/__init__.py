"""Measures of EEG."""
