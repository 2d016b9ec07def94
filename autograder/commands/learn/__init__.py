"""The commands that a student's copy has too."""
