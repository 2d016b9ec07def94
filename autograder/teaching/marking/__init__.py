"""The answers that a person marks, and the marks that come back."""
