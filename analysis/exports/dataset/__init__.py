"""The `dataset` zip: a dated snapshot of a job's final labels, ready to publish."""
