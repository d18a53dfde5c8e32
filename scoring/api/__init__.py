"""The scorer's endpoints."""
