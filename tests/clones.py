"""Real git repositories, built one commit at a time."""

import os
import subprocess
from itertools import count

ADA = "Ada Example <ada@example.com>"
BOB = "Bob Sample <bob@example.com>"

_timestamps = count(1_700_000_000, 60)


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self.git("init", "-b", "main")
        self.commit("Start", "README.md", by=BOB)

    def git(self, *arguments, by=BOB):
        name, _, address = by.removesuffix(">").partition(" <")
        identity = {"NAME": name, "EMAIL": address, "DATE": f"{next(_timestamps)} +0000"}
        environment = {
            f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        environment |= {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-C", self.path, "-c", "maintenance.auto=false", *arguments]
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, message, *paths, by=ADA, lines=3, content=None):
        for path in paths:
            file = self.path / path
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a") as stream:
                stream.write(f"{path!a} at {next(_timestamps)}\n" * lines if content is None else content)
        self.git("add", "-A", "-f")
        self.git("commit", "--allow-empty", "-m", message, by=by)

    def rename(self, message, old_path, new_path, by=ADA):
        (self.path / new_path).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old_path, new_path)
        self.commit(message, by=by)

    def branch(self, name):
        self.git("checkout", "-b", name)

    def merge(self, name, message, into="main"):
        self.git("checkout", into)
        self.git("merge", "--no-ff", name, "-m", message)

    def clone(self, path, *options):
        self.git("clone", *options, self.path.as_uri(), path)
        return path
