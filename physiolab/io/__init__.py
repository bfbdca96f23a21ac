"""Other programs' files: reading recordings into a study, and writing a study out."""
