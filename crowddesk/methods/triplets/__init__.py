"""What centroid and cluster jobs share: questions whose options are images, and who answers them well."""
