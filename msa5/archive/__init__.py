"""The data inside a PDF, its signature, and checking one against the other."""
