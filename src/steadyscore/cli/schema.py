import json

from steadyscore.api import schema as api


def schema() -> None:
    """Print the JSON Schema of rubric files, for editors."""
    print(json.dumps(api.schema(), indent=2))
