"""Scoring collections, finding their hidden gems, and testing those on a new crowd."""
