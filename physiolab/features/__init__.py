"""Pure functions of a window of signal."""
