import pytest

from steadyscore.core.citations import Citation, find_citations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yes.[1][^2] No![3]", [("[1]", (1,)), ("[^2]", (2,)), ("[3]", (3,))]),
        ("Yes [1, 3–5].", [("[1, 3–5]", (1, 3, 4, 5))]),
        (
            "Yes [doc2] [Source: 7] [doc-1, doc-4]",
            [("[doc2]", (2,)), ("[Source: 7]", (7,)), ("[doc-1, doc-4]", (1, 4))],
        ),
        ("はい【2】【4:0†faq.pdf】", [("【2】", (2,)), ("【4:0†faq.pdf】", ())]),
        ("Yes [[2]](https://example.com/9).", [("[[2]](https://example.com/9)", (2,))]),
        ("As in [1]: yes.\n\n[1]: https://example.com", [("[1]", (1,))]),
        ("[Step 1] [2024] [ ] ![1](a.png) `a[0]`\n```\nb[1]\n```\n~~~\nc[2]", []),
        ("````\n```\na[0]\n````\nYes [2]", [("[2]", (2,))]),
    ],
)
def test_citation_markers_are_parsed_with_their_chunk_numbers(text, expected):
    assert [(citation.text, citation.chunk_numbers) for citation in find_citations(text)] == expected


def test_offsets_refer_to_the_original_text():
    assert find_citations("Run `ls` [1].") == [Citation("[1]", 9, 12, (1,))]
