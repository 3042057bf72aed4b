"""Scoring the models as they are served."""
