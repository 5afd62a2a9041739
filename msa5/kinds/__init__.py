"""The kinds of study. Each builds, analyses, documents and summarises its own."""
