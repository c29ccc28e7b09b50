"""The groups whose commands all belong to one game or another."""

from bot.core.command import group

group("magic", "Spells and powers")
group("improve", "Experience, training and new skills")
group("time", "Rest, travel and the passing of time")
