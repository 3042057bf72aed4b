"""Training and evaluation. Serving code never imports this package."""
