"""What a participant is taken through, and the runner that does it."""
