"""The result views of a label job."""
