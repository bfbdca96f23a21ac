"""The Run tab: before, during and after a session."""
