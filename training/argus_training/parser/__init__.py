"""Training and scoring the parser."""
