"""Running as a process of its own: logging in, registering the commands, serving and stopping."""
