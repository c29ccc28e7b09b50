"""Commands for dice of any game: /roll, /odds, /saved, /random and /stats."""
