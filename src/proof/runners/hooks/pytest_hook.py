"""Keeps a second pytest from overwriting the report of the first. One that a test starts reports to nobody."""
import os
import time

if "RETAKE_JUNIT" in os.environ:
    is_nested = "PYTEST_CURRENT_TEST" in os.environ
    name = "nested" if is_nested else "%020d-%d.xml" % (time.time() * 1e6, os.getpid())
    os.environ["RETAKE_JUNIT"] = os.path.join(os.path.dirname(os.environ["RETAKE_JUNIT"]), name)
