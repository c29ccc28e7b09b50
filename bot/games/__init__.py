"""Each game's own commands and wording. No game knows of another."""
