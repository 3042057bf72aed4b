"""The second look at pairs of statements: restatement, contradiction, digression and vagueness."""
