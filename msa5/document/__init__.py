"""One document model and one set of charts, and their writers. Nothing here knows a kind of study."""
