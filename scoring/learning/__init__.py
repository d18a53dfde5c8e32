"""Vectors and labels in, models and honest figures out. Needs no Django.

SciPy and scikit-learn are imported where they are used, so that pages and scoring start quickly.
"""
