"""The result views of centroid and cluster jobs."""
