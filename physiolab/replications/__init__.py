"""Published studies, made of the same parts that any other study can use."""
