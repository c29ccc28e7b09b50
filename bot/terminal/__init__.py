"""The same commands with no Discord: at a prompt, or from a script."""
