"""`calibrate`: a judge's noise, its thresholds, and the error rate that it can keep."""
