"""From the facts to every score. Nothing here reads a file, a clock or the computer's zone."""
