"""What an instructor makes from the course's sources and gives to others."""
