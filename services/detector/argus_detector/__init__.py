"""The detector service: argument graph to flaws."""
