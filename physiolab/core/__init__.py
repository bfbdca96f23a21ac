"""What every other part builds on: the log, processes, the clock, TOML files and the registry."""
