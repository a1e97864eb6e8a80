"""`pytest --focal`: runs the tests under the layer, and fails those in which it finds an error or a warning."""
from __future__ import annotations

from collections.abc import Callable, Generator
from fnmatch import fnmatchcase
from typing import Any, TypeVar

import pytest

from . import label_test
from ._session import NotInstalled, Record, Session

MARKER = "focal_expect"
PLUGIN_NAME = "focal-checker"
EXIT_UNCHECKED = 125  # as for `focal run`

Wrapper = Generator[None, Any, None]
Function = tuple[str, str]  # its file and its name
Hook = TypeVar("Hook")


def hookimpl(**options: bool) -> Callable[[Hook], Hook]:
    """pytest's own has no types before pluggy 1.3."""
    decorator: Callable[[Hook], Hook] = pytest.hookimpl(**options)
    return decorator


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("focal", "Focal, the validation layer for OpenCL")
    group.addoption("--focal", action="store_true", help="fail each test in which Focal finds an error or a warning")
    group.addoption("--focal-level", choices=("default", "full", "kernel"), help="how much to check; implies --focal")


def start(config: pytest.Config, options: Any) -> None:
    if not (options.focal or options.focal_level) or config.pluginmanager.has_plugin(PLUGIN_NAME):
        return
    try:
        layer = Session(options.focal_level)
    except NotInstalled as error:
        raise pytest.UsageError(f"--focal: {error}") from None
    config.add_cleanup(layer.close)
    config.pluginmanager.register(Checker(layer), PLUGIN_NAME)


@hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    """Before a conftest.py can start OpenCL. Also before capturing, or the layer would print into a test's output."""
    start(early_config, early_config.known_args_namespace)
    yield


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{MARKER}(*rules): Focal's rules, families or globs that the test provokes")
    start(config, config.option)  # if a conftest.py has asked for this plugin


def is_serious(record: Record) -> bool:
    return record.get("severity") in ("error", "warning")


def is_expected(finding: Record, patterns: list[str]) -> bool:
    rule = finding["rule"]
    return any(fnmatchcase(name, pattern.lower()) for pattern in patterns for name in (rule, rule.partition("/")[0]))


def function_of(item: pytest.Item) -> Function:
    return str(item.path), getattr(item, "originalname", item.name)


class Checker:
    def __init__(self, layer: Session) -> None:
        self.layer = layer
        self.expected: dict[Function, list[str]] = {}  # for each test function that has been started
        self.unreported: list[Record] = []  # of the test that is running
        self.strays: list[Record] = []  # errors and warnings that came too early or too late to fail a test
        self.remarks: list[Record] = []  # notes, and checks that were left out
        self.problem = ""

    def read_findings(self) -> list[Record]:
        records = self.layer.read()
        self.remarks += [r for r in records if r.get("severity") == "note" or r.get("event") == "unchecked"]
        return list(filter(is_serious, records))

    def sort_findings(self, test: Function) -> None:
        """What a kernel or a command did may come to light after the test that enqueued it has ended."""
        for finding in self.read_findings():
            stack = [(frame.get("file"), frame.get("function")) for frame in finding["stack"]]
            owner = test if test in stack else next((frame for frame in stack if frame in self.expected), test)
            if not is_expected(finding, self.expected[owner]):
                (self.unreported if owner == test else self.strays).append(finding)

    def pytest_report_header(self) -> str:
        return f"focal: {self.layer.layer}"

    @hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self.strays += self.read_findings()
        self.expected[function_of(item)] = [str(rule) for mark in item.iter_markers(MARKER) for rule in mark.args]
        label_test(item.nodeid)
        yield
        label_test(None)

    @hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Wrapper:
        report = (yield).get_result()
        self.sort_findings(function_of(item))
        # The findings of a fixture do not keep the test from running.
        if not self.unreported or (report.when == "setup" and report.passed):
            return
        text = self.layer.format(self.unreported)
        self.unreported = []
        if report.failed and hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("Focal", text)
        else:
            report.longrepr = f"{report.longrepr}\n{text}" if report.failed else text
        report.outcome = "failed"
        vars(report).pop("wasxfail", None)

    @hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.strays += getattr(node, "workeroutput", {}).get(PLUGIN_NAME, [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config = session.config
        last = self.read_findings()
        # The workers of xdist write to its controller's log as well as to their own.
        if not config.pluginmanager.has_plugin("dsession"):
            self.strays += last
        if hasattr(config, "workeroutput"):
            config.workeroutput[PLUGIN_NAME] = self.strays
            return
        if not self.layer.has_loaded and session.testscollected and not config.option.collectonly:
            self.problem = (
                "the layer was never loaded, so nothing was checked. Either no test used OpenCL, or its loader has no "
                "layer support: try `focal doctor`, and `focal run -- pytest --focal`, which can replace the loader"
            )
        elif loss := self.layer.loss():
            self.problem = f"findings may be missing: {loss}"
        if session.exitstatus == pytest.ExitCode.OK and (self.strays or self.problem):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED if self.strays else EXIT_UNCHECKED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for title, records in ("notes", self.remarks), ("findings outside the tests", self.strays):
            if records:
                terminalreporter.section(f"Focal's {title}", red=records is self.strays)
                terminalreporter.line(self.layer.format(records))
        if self.problem:
            terminalreporter.line(f"focal: error: {self.problem}", red=True)
