"""Statistics: counts in, frozen results out. Nothing here knows of files, words or verdicts.

Ratings are small integers that index the categories; `BLANK` is a rating that was not given.
A *column* is one appraiser's ratings of every part in one trial, and arrays of them have the
shape (columns, parts).
"""
