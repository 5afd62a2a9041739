"""What the monthly review and the PPAP cover say, as tables and charts."""
