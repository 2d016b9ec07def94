"""`course site`: the built notebooks as a static site that needs no network."""
