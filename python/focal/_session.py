"""Puts the layer into this process and its children, and reads what they find. The pytest plugin's `focal run`."""
from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from . import _imports, _layer

PACKAGE = Path(__file__).parent
LOSS_FILE_SIZE = 4096  # room for the struct of layer/report/record/loss.h, which is a pid and then the reason

Record = dict[str, Any]


class NotInstalled(Exception):
    pass


def find_command() -> Path:
    """That of the build folder or the installation which this package is part of, or else the one on PATH."""
    own = os.pathsep.join(os.path.normpath(PACKAGE / way) for way in ("../..", "../../../../bin"))
    command = shutil.which("focal", path=own) or shutil.which("focal")
    if not command:
        raise NotInstalled("the command `focal` is not on PATH; install Focal itself as well as its Python package")
    return Path(command).resolve()


def find_layer(command: Path) -> str:
    for folder in (".", "../lib*", "../lib/*"):
        for layer in command.parent.glob(f"{folder}/{_layer.LIBRARY}"):
            return str(layer.resolve())
    raise NotInstalled(f"there is no {_layer.LIBRARY} with {command}; build or install Focal again")


class Session:
    def __init__(self, level: str | None) -> None:
        self.command = find_command()
        self.layer = _layer.listed_path() or find_layer(self.command)
        self.has_loaded = False
        self.folder = tempfile.TemporaryDirectory(prefix="focal-")
        path = Path(self.folder.name, "log.jsonl").absolute()
        path.touch()
        self.log = path.open("rb")
        self.loss_file = Path(f"{path}.loss")
        self.loss_file.write_bytes(bytes(LOSS_FILE_SIZE))

        self.old_environment: dict[str, str | None] = {}
        if not _layer.listed_path():
            self.extend("OPENCL_LAYERS", last=self.layer)
        if level:
            self.extend("FOCAL_OPTIONS", last=f"level={level}")
        self.extend("FOCAL_RUN_LOGS", first=str(path))
        self.set("FOCAL_RUN_PYTHON", str(PACKAGE))
        _layer.find()
        _imports.watch()

    def extend(self, variable: str, first: str = "", last: str = "") -> None:
        self.set(variable, ":".join(filter(None, (first, os.environ.get(variable), last))))

    def set(self, variable: str, value: str) -> None:
        self.old_environment[variable] = os.environ.get(variable)
        os.environ[variable] = value

    def close(self) -> None:
        for variable, value in self.old_environment.items():
            if value is None:
                os.environ.pop(variable, None)
            else:
                os.environ[variable] = value
        self.log.close()
        self.folder.cleanup()

    def read(self) -> list[Record]:
        """What has been logged since the last call. A line that is still being written is left for the next."""
        whole, _, rest = self.log.read().rpartition(b"\n")
        self.log.seek(-len(rest), os.SEEK_CUR)
        records = [json.loads(line) for line in whole.splitlines() if line]
        self.has_loaded |= bool(records)
        return records

    def loss(self) -> str:
        """Why findings may be missing, if they may."""
        return self.loss_file.read_bytes()[4:].partition(b"\0")[0].decode(errors="replace")

    def format(self, records: list[Record]) -> str:
        log = "".join(json.dumps(record) + "\n" for record in records)
        result = subprocess.run(
            [self.command, "report", "-"], input=log, capture_output=True, encoding="utf-8", errors="replace"
        )
        return (result.stdout + result.stderr).rstrip()
