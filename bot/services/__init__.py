"""Flows that commands and front ends share. Nothing here declares a command."""
