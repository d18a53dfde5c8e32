"""From a job's trusted judgments to versions of its scorers."""
