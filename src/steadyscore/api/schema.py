"""`schema`: the JSON Schema of rubric files."""

from typing import Any

from steadyscore.core.rubric import Rubric


def schema() -> dict[str, Any]:
    """Return the JSON Schema of rubric files, for editors."""
    document = Rubric.model_json_schema()
    criteria = document["properties"]["criteria"]
    criteria["items"] = {"anyOf": [criteria["items"], {"type": "string"}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **document}
