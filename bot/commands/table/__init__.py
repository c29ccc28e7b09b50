"""/table: the game in a channel, who runs it and by what rules."""
