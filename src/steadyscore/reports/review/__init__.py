"""The review page: a saved run, served on loopback with controls that write an answers file."""
