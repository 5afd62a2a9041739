"""Showing results: one table model and one set of charts for PDF, HTML, Excel, terminal and browser."""
