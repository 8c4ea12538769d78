"""Read the exports of other evaluation and tracing tools."""
