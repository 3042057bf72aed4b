"""The gateway: the public API, and the pipeline behind it."""
