"""A model's estimate over time, from live chunks or from a stored session."""
