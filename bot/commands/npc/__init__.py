"""/npc: the GM's characters."""
