"""A job as one HTML file that needs nothing else and prints well."""
