"""Editing the study's protocol."""
