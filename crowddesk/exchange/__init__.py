"""Imports, exports and the report."""
