"""The Python calls: one module for each command. `steadyscore/__init__.pyi` lists the public names."""
