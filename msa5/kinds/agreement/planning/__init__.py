"""Before an agreement study: its design, its chance to pass, and the blind worksheet to collect it in."""
