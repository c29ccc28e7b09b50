"""Keeping the bot running: logs, backups, purges and check-ups. None of it imports discord."""
