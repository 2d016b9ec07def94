"""What the site and the slides share."""
