"""The Devices tab."""
