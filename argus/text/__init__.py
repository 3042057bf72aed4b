"""Text as people paste it, made into the clean paragraphs that the models read."""
