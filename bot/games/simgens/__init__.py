"""SIMGENS at the table: its commands, its cards and its pages of `/rules`."""
