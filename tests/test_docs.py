"""The examples in the README and the docs. Each page runs from top to bottom in a directory of its own.

Code block           Check
console              Each `$ command` prints the lines below it. It exits with 0, or with what `$ echo $?` shows
pycon                Each `>>> statement` prints the lines below it
python               It runs, in the namespace of the page
sh                   It is not run, since it needs a key or the network. Its steadyscore options must parse
yaml                 If it is a rubric, it loads
LANG title="NAME"    It is written to the file NAME

In expected output, `...` matches any text. STEADYSCORE_UPDATE_DOCS=1 rewrites the output and statuses that differ.
"""

import doctest
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from difflib import get_close_matches, unified_diff
from io import StringIO
from pathlib import Path

import pytest
from support import EXAMPLES
from sybil import Region, Sybil
from sybil.evaluators.doctest import OutputChecker
from sybil.parsers.markdown.lexers import RawFencedCodeBlockLexer

import steadyscore
from steadyscore.cli import USAGE_ERROR, build_app, main
from steadyscore.readers.columns import COLUMN_ALIASES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLE_PAGES = [page for page in PAGES if page.name != "benchmarks.md"]  # its commands take hours

ELLIPSIS = "..."
CODE_BLOCK_LEXER = RawFencedCodeBlockLexer(re.compile(r'(?P<language>\w+)(?: title="(?P<filename>[^"]+)")?\n'))
CONSOLE_STEP = re.compile(
    r"\$ (?P<command>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(?P<status>\d+)\n)?"
)


def matches_output(expected, actual):
    return OutputChecker().check_output(expected, actual, doctest.ELLIPSIS)


def update_output(expected, actual):
    """Return `expected` if it matches, and otherwise the corresponding excerpts of `actual`.

    An excerpt starts at the line most like its first one. It keeps its length, or ends at a blank line if it did.
    """
    if matches_output(expected, actual):
        return expected
    lines = [line.rstrip() + "\n" for line in actual.splitlines()]
    excerpts = re.split(r"(?m)^\.\.\.\n", expected)
    if len(excerpts) == 1:
        return "".join(lines)
    updated, end = [], 0
    for excerpt in filter(None, excerpts):
        excerpt_lines = excerpt.splitlines(keepends=True)
        if not (closest := get_close_matches(excerpt_lines[0], lines[end:], n=1, cutoff=0)):
            break
        start = lines.index(closest[0], end)
        if start > end:
            updated.append(f"{ELLIPSIS}\n")
        end = [*lines, "\n"].index("\n", start) + 1 if excerpt_lines[-1] == "\n" else start + len(excerpt_lines)
        actual_excerpt = "".join(lines[start:end])
        updated.append(excerpt if matches_output(excerpt, actual_excerpt) else actual_excerpt)
    if end < len(lines):
        updated.append(f"{ELLIPSIS}\n")
    return "".join(updated)


def split_command(command):
    return shlex.split(command.replace("\\\n", " ").removeprefix("uv run "), comments=True)


def run_command(command):
    """Return the exit status, and standard output and standard error as a terminal interleaves them."""
    program, *arguments = split_command(command)
    if program != "steadyscore":
        process = subprocess.run(
            [sys.executable, "-m", program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        return process.returncode, process.stdout
    with redirect_stdout(output := StringIO()), redirect_stderr(output):
        return main(arguments), output.getvalue()


def run_console_block(source):
    """Return the block with the actual output and statuses."""

    def run_step(step):
        status, output = run_command(step["command"])
        assert status != USAGE_ERROR or step["status"] == str(USAGE_ERROR), output  # an update must not record an error
        status_lines = f"$ echo $?\n{status}\n" if status else ""
        return f"$ {step['command']}\n{update_output(step['output'], output)}{status_lines}"

    assert source.startswith("$ "), "A console block must start with `$ `. Use sh for commands that are not run."
    return CONSOLE_STEP.sub(run_step, source)


def run_pycon_block(source, namespace):
    """Return the block with the actual output."""
    steps = []
    for statement in doctest.DocTestParser().get_examples(source):
        with redirect_stdout(output := StringIO()):
            exec(compile(statement.source, "<docs>", "single"), namespace)
        prompted = "... ".join(statement.source.splitlines(keepends=True))
        steps.append(f">>> {prompted}{update_output(statement.want, output.getvalue())}")
    return "".join(steps)


def parse_shell_block(source):
    for line in source.replace("\\\n", " ").splitlines():
        program, *arguments = split_command(line)
        if program == "steadyscore":
            build_app().parse_args(arguments, exit_on_error=False, print_error=False)


def evaluate_block(example):
    """Return a diff if the block differs from what running it gives, and keep the actual text in `example.parsed`."""
    language, filename, source = (example.region.lexemes[name] for name in ("language", "filename", "source"))
    actual = source
    if filename:
        Path(filename).write_text(source, encoding="utf-8")
    elif language == "console":
        actual = run_console_block(source)
    elif language == "pycon":
        actual = run_pycon_block(source, example.namespace)
    elif language == "python":
        exec(compile(source, f"{example.path}:{example.line}", "exec"), example.namespace)
    elif language == "sh":
        parse_shell_block(source)
    elif language == "yaml" and re.search("^criteria:", source, re.MULTILINE):
        Path("example.yaml").write_text(source, encoding="utf-8")
        steadyscore.load_rubric("example.yaml")
    example.parsed = actual
    if not os.environ.get("STEADYSCORE_UPDATE_DOCS"):
        return "".join(unified_diff(source.splitlines(True), actual.splitlines(True), "documented", "actual"))
    return None


def parse_code_blocks(document):
    for region in CODE_BLOCK_LEXER(document):
        yield Region(region.start, region.end, evaluator=evaluate_block, lexemes=region.lexemes)


def run_page(page):
    document = Sybil([parse_code_blocks]).parse(page)
    document.namespace["__name__"] = "__main__"
    examples, text = list(document.examples()), document.text
    for example in examples:
        example.evaluate()
    for example in reversed(examples):
        source = example.region.lexemes["source"]
        start = example.start + source.offset
        text = text[:start] + example.parsed + text[start + len(source) :]
    if text != document.text:
        page.write_text(text, encoding="utf-8")


def get_page_id(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(scope="module")
def shared_cache_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("verdicts")


@pytest.fixture
def working_directory(tmp_path, monkeypatch, shared_cache_directory):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STEADYSCORE_CACHE_DIR", str(shared_cache_directory))
    monkeypatch.setenv("COLUMNS", "100")
    return tmp_path


@pytest.mark.parametrize("page", EXAMPLE_PAGES, ids=get_page_id)
def test_examples_match_their_output_and_exit_status(page, working_directory):
    run_page(page)


CHECK_PAGE = """\
```yaml title="rubric.yaml"
criteria: [{id: short, check: {words: 1}}]
```
```text title="reply.txt"
Two words.
```
```console
$ steadyscore score rubric.yaml reply.txt
%s  reply.txt  score 0, grade D
...
%s```
"""
FAILURE_STATUS = "$ echo $?\n1\n"


@pytest.mark.parametrize(("outcome", "status"), [("PASS", FAILURE_STATUS), ("FAIL", ""), ("FAIL", "$ echo $?\n3\n")])
def test_wrong_output_or_status_fails_until_updated(outcome, status, working_directory, monkeypatch):
    page = working_directory / "page.md"
    page.write_text(CHECK_PAGE % (outcome, status), encoding="utf-8")
    monkeypatch.delenv("STEADYSCORE_UPDATE_DOCS", raising=False)
    with pytest.raises(AssertionError, match="did not evaluate as expected"):
        run_page(page)
    monkeypatch.setenv("STEADYSCORE_UPDATE_DOCS", "1")
    run_page(page)
    assert page.read_text(encoding="utf-8") == CHECK_PAGE % ("FAIL", FAILURE_STATUS)


def test_update_keeps_the_same_excerpts():
    actual = "Gate: x\n# Outcome\n1 undecided\n  (unsure)\n\nDocuments 1\nMean 0 to 100\n"
    updated = "...\n# Outcome\n1 undecided\n  (unsure)\n\n...\nMean 0 to 100\n"
    assert update_output("...\n# Outcome\n1 pass\n\n...\nMean 100\n", actual) == updated


@pytest.mark.parametrize("page", PAGES, ids=get_page_id)
def test_link_targets_exist(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def list_keys(*models):
    return {field.alias or name for model in models for name, field in model.model_fields.items()}


@pytest.mark.parametrize(
    ("filename", "keys"),
    [
        ("rubrics.md", list_keys(steadyscore.Rubric, steadyscore.Criterion, steadyscore.Rule)),
        ("checks.md", list_keys(steadyscore.Check)),
        ("inputs.md", set(COLUMN_ALIASES).union(*COLUMN_ALIASES.values())),
    ],
)
def test_reference_names_every_key(filename, keys):
    text = (ROOT / "docs/reference" / filename).read_text(encoding="utf-8")
    assert {key for key in keys if not re.search(rf"\b{re.escape(key)}[`:]", text)} == set()


def test_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["generate_pages"]().items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale: run `uv run python docs/generate.py`"
