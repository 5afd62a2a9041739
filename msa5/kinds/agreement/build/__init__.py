"""From what a file holds to an agreement study: its categories, its design and its standard."""
