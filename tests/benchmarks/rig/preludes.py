"""What some commands need before they can be accepted. A key is a name, or a (name, game)."""

PRELUDES = {
    "table open": ["/table close"],
    "fight start": ["/fight end"],
}
EXAMPLES = {}
BLANKS = {}
# Their confirmations would destroy the past that the large database is there to hold.
SPARED = ("privacy-erase", "transcript delete")
