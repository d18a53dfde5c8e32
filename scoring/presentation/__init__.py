"""Stored figures as the tables and charts of a report, for pages and reports alike."""
