"""The serving kit: everything that the four servers do alike."""
