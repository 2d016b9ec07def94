"""What a student handed in: read it, find the notebook, and rebuild it on the assignment."""
