"""What the benchmarks share: throw-away homes and databases, and timing in turns."""
import argparse
import contextlib
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parent.parent
YARDSTICK = pathlib.Path(os.environ.get("YARDSTICK", ROOT.parent / "shared" / "yardstick"))
SMALL_HEAP = "-Xmx256m"


def arguments(description, measures):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("measures", nargs="+", choices=list(measures), metavar="MEASURE",
                        help=", ".join(measures))
    parser.add_argument("--db", choices=["h2", "postgres"], required=True)
    parser.add_argument("--runs", type=int, default=3, help="of each case (default: %(default)s)")
    parser.add_argument("--rows", type=int, default=1_000_000, help="(default: %(default)s)")
    if not (YARDSTICK / "compare").exists():
        parser.error(f"the yardstick is not in {YARDSTICK}; set YARDSTICK")
    parsed = parser.parse_args()
    output(ROOT / "sluice", "--version")  # builds, before any clock runs
    return parsed


def output(*command, env=None):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env,
                          stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}{command[0]} exited with {done.returncode}")
    return done.stdout.strip()


class Home:
    def __init__(self, folder, url):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("SLUICE_")}
        self.env.update(SLUICE_HOME=str(folder), SLUICE_INBOX_QUIET="0s")
        if url:
            self.env["SLUICE_DATABASE_URL"] = url
        self.inbox = folder / "data" / "inbox"
        self.inbox.mkdir(parents=True)

    def deliver(self, *files):
        for file in files:
            shutil.copy(file, self.inbox)

    def sql(self, statement):
        """The rows of the result, as lines of CSV."""
        return output(ROOT / "sluice", "sql", statement, env=self.env).splitlines()[1:]

    def expect(self, query, expected):
        """A time counts only if the work was done."""
        found = self.sql(query)
        if found != [str(expected)]:
            sys.exit(f"{query} gave {found}, not {expected}")

    def run_once(self, java_options=""):
        """The seconds that the whole process takes."""
        env = {**self.env, "JAVA_OPTS": f"{java_options} {self.env.get('JAVA_OPTS', '')}"}
        os.sync()
        start = time.perf_counter()
        output(ROOT / "sluice", "run", "--once", env=env)
        return time.perf_counter() - start


@contextlib.contextmanager
def fresh_home(db, processes):
    """A home with the given folder's process files, on an empty database with default durability."""
    with tempfile.TemporaryDirectory(prefix="sluice-bench-") as name:
        folder = pathlib.Path(name)
        folder.chmod(0o755)  # PostgreSQL may run as another user
        shutil.copytree(processes, folder / "config" / "processes", copy_function=shutil.copyfile)
        if db == "h2":
            yield Home(folder, None)
            return
        url = output(YARDSTICK / "postgres", "start", folder / "postgres")
        try:
            yield Home(folder, url)
        finally:
            output(YARDSTICK / "postgres", "stop", folder / "postgres")


def report(title, runs, one_round):
    """Repeats a round, which gives seconds by case, and prints each case against the first."""
    rounds = [one_round() for _ in range(runs)]
    medians = {case: statistics.median(each[case] for each in rounds) for case in rounds[0]}
    base = next(iter(medians.values()))
    print(f"{title}, median (min-max) of {runs}")
    for case, median in medians.items():
        seconds = [each[case] for each in rounds]
        print(f"  {case:28}{median:8.2f} s ({min(seconds):.2f}-{max(seconds):.2f}){median / base:7.2f}x", flush=True)
