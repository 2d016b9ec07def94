"""The notebook format: what each cell is for, and how a file is read safely."""
