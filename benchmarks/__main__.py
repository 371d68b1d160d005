"""Run every benchmark, or those named, each in a process of its own.

python -m benchmarks [--corpora ../shared/corpora] [NAME ...]
"""

import argparse
import subprocess
import sys

# Each benchmark, and whether it reads the test corpora.
BENCHMARKS = {
    "speed": True,
    "default_question": True,
    "scaling": True,
    "interfaces": True,
    "experiments": True,
    "workers": True,
    "reading": True,
    "tagging": True,
    "attribution": True,
    "confidence": True,
    "disputes": True,
    "messages": True,
    "spelling": True,
    "verification": True,
    "collaborations": True,
    "plays": True,
    "label_bigrams": True,
    "parsing": True,
    "pages": True,
    "intake": False,
    "faults": False,
    "load": False,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
parser.add_argument("--corpora", help="the folder of test corpora")
arguments = parser.parse_args()
if unknown := set(arguments.names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
failed = []
for name in arguments.names or BENCHMARKS:
    print(f"\n== {name} ==\n", flush=True)
    corpora = [arguments.corpora] if arguments.corpora and BENCHMARKS[name] else []
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *corpora]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
