"""The job's Scorer tab."""
