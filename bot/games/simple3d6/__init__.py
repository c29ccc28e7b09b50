"""The commands of the Simple 3d6 System."""
