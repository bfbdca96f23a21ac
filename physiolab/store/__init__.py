"""Studies and sessions on disk."""
