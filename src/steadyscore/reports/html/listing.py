"""A ranked table of documents that opens quickly however long it is.

The first rows and their documents are ordinary HTML. page.js decompresses the others on demand.
"""

import json
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

PAGE_SIZE = 25

_ROW_TEMPLATE = Markup('<tr data-number="{}"><td class="position">{:,}</td>{}</tr>')


class ListingRow(NamedTuple):
    rank: tuple[float, ...]
    number: int
    """Its position in the input, from 1."""
    cells: Markup
    search_text: str
    tags: list[int]
    compressed_article: bytes


class Listing:
    page_size = PAGE_SIZE

    def __init__(self) -> None:
        self._rows: list[ListingRow] = []
        self._tags: dict[tuple[str, str], int] = {}
        self._tag_counts: Counter[int] = Counter()
        self._compressor = zlib.compressobj()
        self._stream_prefix = b""

    def __len__(self) -> int:
        return len(self._rows)

    def add_row(
        self,
        rank: tuple[float, ...],
        cells: Markup,
        article: Markup,
        search_text: str,
        facets: Mapping[str, Sequence[str]],
    ) -> None:
        """`facets` holds, for each drop-down filter, the choices that match this document."""
        pairs = ((facet, choice) for facet, choices in facets.items() for choice in dict.fromkeys(choices))
        tags = [self._tags.setdefault(pair, len(self._tags)) for pair in pairs]
        self._tag_counts.update(tags)
        if not self._stream_prefix:
            # Each article continues the zlib stream of the first, so the markup that they share is stored once.
            self._stream_prefix = self._compressor.compress(f"{article}\0".encode())
            self._stream_prefix += self._compressor.flush(zlib.Z_SYNC_FLUSH)
        self._rows.append(ListingRow(rank, len(self) + 1, cells, search_text, tags, self._compress(article)))

    @cached_property
    def _ranked_rows(self) -> list[tuple[ListingRow, Markup]]:
        rows = sorted(self._rows, key=lambda row: (row.rank, row.number))
        return [(row, _ROW_TEMPLATE.format(row.number, position, row.cells)) for position, row in enumerate(rows, 1)]

    def build_filters(self) -> dict[str, list[tuple[int, str, int]]]:
        """Return the tag, name and count of each choice, for the facets that can exclude a row."""
        filters: dict[str, list[tuple[int, str, int]]] = {facet: [] for facet, _ in self._tags}
        for (facet, choice), tag in sorted(self._tags.items(), key=lambda item: -self._tag_counts[item[1]]):
            filters[facet].append((tag, choice, self._tag_counts[tag]))
        return {facet: choices for facet, choices in filters.items() if choices[-1][2] < len(self)}

    def get_first_rows(self) -> list[Markup]:
        return [html for _, html in self._ranked_rows[: self.page_size]]

    def iter_first_articles(self) -> Iterator[Markup]:
        for row, _ in self._ranked_rows[: self.page_size]:
            yield Markup(zlib.decompress(self._stream_prefix + row.compressed_article).decode().partition("\0")[2])

    def iter_chunks(self) -> Iterator[tuple[str, Markup]]:
        """Yield the name and the base64 data of each chunk that page.js decompresses."""
        data = [
            {"number": row.number, "searchText": row.search_text, "tags": row.tags, "html": html}
            for row, html in self._ranked_rows
        ]
        yield "prefix", _encode_base64(self._stream_prefix)
        yield "rows", _encode_base64(self._compress(json.dumps(data)))
        yield from (
            (str(row.number), _encode_base64(row.compressed_article)) for row, _ in self._ranked_rows[self.page_size :]
        )

    def _compress(self, text: str) -> bytes:
        compressor = self._compressor.copy()
        return compressor.compress(text.encode()) + compressor.flush()


def _encode_base64(data: bytes) -> Markup:
    return Markup(b64encode(data).decode())
