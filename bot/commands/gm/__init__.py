"""/gm: the GM's side of the screen."""
