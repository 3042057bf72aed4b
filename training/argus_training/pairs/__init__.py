"""Training the pair model."""
