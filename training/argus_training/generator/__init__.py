"""Training and scoring the generator."""
