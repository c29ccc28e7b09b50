"""Discord's side of the chat service: its messages and channels as neutral values, and back."""
