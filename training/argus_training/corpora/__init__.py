"""Readers for the corpora."""
