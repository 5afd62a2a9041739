"""The browser interface. It shows what the other layers compute, and has no logic of its own."""
