"""Judge an answer against stored reference outputs. No solution code lives here."""
