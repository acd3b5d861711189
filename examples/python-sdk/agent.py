"""Runs one task through DSH's Python SDK. Put `retake record` or `retake replay` around it."""

from deepseek_harness import DeepSeekHarness

# By default the SDK gives the host only a second to exit, and the host closes the cassette as it does.
with DeepSeekHarness(shutdown_timeout_seconds=10) as harness:
    print(harness.run("Write hello to greeting.txt.").final_response)
