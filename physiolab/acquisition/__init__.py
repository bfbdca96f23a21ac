"""Sensors, and the recorder that saves what they send."""
