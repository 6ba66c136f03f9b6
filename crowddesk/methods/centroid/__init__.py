"""Centroid jobs: which image is the most typical?"""
