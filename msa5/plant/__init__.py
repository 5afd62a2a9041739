"""A folder of studies over time: the monthly review and the PPAP package."""
