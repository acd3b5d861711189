"""Has unittest's text runner, which Django uses too, leave a result for each test. It waits until that is imported."""
import os
import sys
import time
from importlib.machinery import PathFinder

HERE = os.path.dirname(__file__)
STATUSES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def file_of(test):
    path = getattr(sys.modules.get(type(test).__module__), "__file__", None)
    is_own = path and not type(test).__module__.startswith(("unittest.", "doctest"))
    return os.path.abspath(path) if is_own else None


def leave_out(suite, files):
    tests = getattr(suite, "_tests", None)
    if isinstance(tests, list):
        tests[:] = [test for test in tests if hasattr(test, "_tests") or file_of(test) not in files]
        for test in tests:
            leave_out(test, files)


class Recorder:
    def __init__(self):
        self.events = {}

    def record(self, result, test, status, error=None):
        # A skipped subtest leaves its test running.
        if hasattr(test, "test_case"):
            return
        kind = type(test).__name__
        group, _, title = test.id().rpartition(".")
        event = {"group": group, "titles": [title], "file": file_of(test), "status": status, "message": ""}
        if kind in ("_FailedTest", "_ErrorHolder"):
            name = getattr(test, "_testMethodName", test.id())
            event.update(group=name, titles=[], status="skipped" if status == "skipped" else "error")
            if kind == "_FailedTest":
                event["file"] = name.replace(".", "/") + ".py"
        event = self.events.setdefault(test.id(), event)
        if status == "failed" and event["status"] != "error":
            event["status"] = status
        if error and len(event["message"]) < 1 << 14:
            event["message"] += result._exc_info_to_string(error, test)

    def listen(self, result):
        def wrap(name, on_call):
            original = getattr(result, name)

            def wrapped(test, *args):
                on_call(test, *args)
                return original(test, *args)

            setattr(result, name, wrapped)

        def recording(status):
            return lambda test, detail=None: self.record(result, test, status, detail if status == "failed" else None)

        for name, status in STATUSES.items():
            wrap(name, recording(status))
        wrap("addSubTest", lambda test, subtest, error: error and self.record(result, test, "failed", error))
        return result


def patch(runner_class):
    run = runner_class.run

    def recorded_run(self, suite):
        import json

        # The tests, and any runner that they start, report to nobody.
        folder = None if "PYTEST_CURRENT_TEST" in os.environ else os.environ.pop("RETAKE_REPORTS", None)
        if not folder:
            return run(self, suite)
        with open(os.path.join(HERE, "selection.json"), encoding="utf-8") as selection:
            leave_out(suite, set(json.load(selection)["otherFiles"]))
        recorder, make_result = Recorder(), self._makeResult
        self._makeResult = lambda: recorder.listen(make_result())
        self.failfast = False
        # It stays empty if a test ends the process.
        with open(os.path.join(folder, "%020d-%d.unittest" % (time.time() * 1e6, os.getpid())), "wb") as report:
            result = run(self, suite)
            for event in [{}, *recorder.events.values()]:
                report.write(json.dumps(event, ensure_ascii=False).encode("utf-8", "replace") + b"\n")
        os.environ["RETAKE_REPORTS"] = folder
        return result

    runner_class.run = recorded_run


class RunnerFinder:
    def find_spec(self, name, path=None, target=None):
        spec = PathFinder.find_spec(name, path, target) if name == "unittest.runner" else None
        if spec is not None:
            load = spec.loader.exec_module

            def exec_module(module):
                load(module)
                patch(module.TextTestRunner)

            spec.loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, RunnerFinder())
