"""From stored sessions to features, scores and models."""
