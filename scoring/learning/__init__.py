"""Vectors and labels in, models and honest figures out. Needs no Django."""
