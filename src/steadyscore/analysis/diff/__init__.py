"""`diff`: the paired comparison of two saved runs."""
