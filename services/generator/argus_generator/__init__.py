"""The generator service: flaws to comments."""
