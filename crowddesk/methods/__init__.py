"""Estimators and planners: arrays in, arrays out."""
