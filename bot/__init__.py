"""The Discord bot and the terminal table: commands, transcripts and front ends."""
