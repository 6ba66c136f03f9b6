"""Scanning, decoding, previews and features of image files."""
