"""python -m benchmarks [--before PYTHON] [TOPIC ...]"""

import os
import platform
import subprocess
import sys
from argparse import ArgumentParser
from importlib import import_module

TOPICS = (
    "queries",
    "records",
    "caseload",
    "tables",
    "messages",
    "live",
    "dialogues",
    "populations",
    "peers",
    "commands",
    "turns",
    "playthroughs",
    "parsons",
    "speech_acts",
    "planning",
    "frameworks",
    "aspic",
    "views",
    "experiments",
)

if __name__ == "__main__":
    parser = ArgumentParser(description=f"The topics are {', '.join(TOPICS)}.")
    parser.add_argument("topics", nargs="*", default=TOPICS)
    parser.add_argument("--before", help="a Python with an earlier argusim, to time beside this")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        sys.exit(f"no benchmark {min(unknown)}; choose from {', '.join(TOPICS)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for topic in options.topics:
        if options.before:
            print("\nBefore:", flush=True)
            subprocess.run([options.before, "-m", "benchmarks", topic], check=False)
            print("\nNow:")
        print(f"\n## {topic}", flush=True)
        for label, figure in import_module(f"benchmarks.{topic}").measure():
            print(f"{label}: {figure}", flush=True)
