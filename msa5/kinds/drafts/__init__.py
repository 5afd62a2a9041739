"""A study that is still being worked on: its file, and all that was typed or handed in beside it."""
