"""A scripted judge, and the command line as a function."""

import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from steadyscore.cli import main
from steadyscore.core.verdict import Reply, Verdict

EXAMPLES = Path(__file__).parent.parent / "examples"


class ScriptedJudge:
    """Answers from a script: by criterion id, a label, a Verdict, or a list of them for successive draws.

    The script may also be a function of the request and the question.
    """

    def __init__(self, script=None, default="fully_fulfilled", samples=False, identity="scripted"):
        self.script, self.default, self.samples, self.identity = script or {}, default, samples, identity
        self.requests = []

    @property
    def asked(self):
        return [[question.id for question in request.criteria] for request in self.requests]

    async def judge(self, request):
        verdicts = {question.id: self._select_verdict(request, question) for question in request.criteria}
        self.requests.append(request)
        return Reply(verdicts)

    def _select_verdict(self, request, question):
        answer = self.script(request, question) if callable(self.script) else self.script.get(question.id, self.default)
        if isinstance(answer, list):
            answer = answer[sum(question.id in ids for ids in self.asked) % len(answer)]
        if isinstance(answer, str):
            return Verdict(answer, () if answer == "not_stated" else (1,), "Scripted.")
        return answer


@dataclass
class CommandOutput:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run_cli(*arguments):
    out, err = StringIO(), StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return CommandOutput(status, out.getvalue(), err.getvalue())


def write_workload(directory, document_count, criterion_count=2):
    """Return the paths of a rubric with the criteria c0, c1, ... and of rows with the texts "Reply 0.", ..."""
    criteria = [{"id": f"c{index}", "text": f"Has skill {index}."} for index in range(criterion_count)]
    rows = ({"id": str(index), "text": f"Reply {index}."} for index in range(document_count))
    (directory / "rubric.yaml").write_text(json.dumps({"criteria": criteria}))
    (directory / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return directory / "rubric.yaml", directory / "rows.jsonl"
