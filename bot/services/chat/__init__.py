"""Recording chat. A front end gives `Recorder` its events, and answers its `Platform` calls."""
