from steadyscore.api import cache as api
from steadyscore.cli.terminal import print_json
from steadyscore.core.sanitizing import sanitize_text


def cache(action: api.CacheAction = "info", /, *, json: bool = False) -> None:
    """Show the location and size of the verdict cache, or clear it.

    Args:
        action: `clear` deletes every cached verdict and the journal of pending batches. Downloaded models stay.
        json: Print the same facts as JSON.
    """
    info = api.cache(action)
    path = sanitize_text(str(info.path))
    if json:
        print_json(info.as_data())
    elif action == "clear":
        print(f"Cleared {path}")
    else:
        print(f"Path      {path}\nVerdicts  {info.verdicts:,}\nSize      {info.bytes / 1e6:.1f} MB")
