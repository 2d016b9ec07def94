"""`course build`: text and exercise files to notebooks and reference outputs."""
