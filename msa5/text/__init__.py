"""Words and values: messages and errors in each language, and numbers, dates and names as people type them."""
