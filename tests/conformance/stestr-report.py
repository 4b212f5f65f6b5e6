"""Test selection and scoring for suite-lib.sh; runs in the results directory."""
import collections
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import subunit
import testtools

STATUS = {"success": "pass", "skip": "skip", "xfail": "skip"}


class Outcome(NamedTuple):
    status: str
    reason: str


def bare(test_id: str) -> str:
    return test_id.strip().split("[")[0]


def text(details: dict[str, Any], prefix: str) -> str:
    parts = (part for key, part in sorted(details.items()) if key.startswith(prefix))
    return "\n".join(b"".join(part.iter_bytes()).decode(errors="replace") for part in parts)


def first_exception(traceback: str) -> str:
    """Later exceptions are mostly those of a cleanup that the first one upset."""
    match = re.search(r"^  .*\n(\S.*)", traceback, re.MULTILINE)
    return match[1] if match else ""


def read_run() -> dict[str, Outcome]:
    """Map each reported id to its outcome, and write failures.txt."""
    seen: dict[str, Outcome] = {}
    with open("run.subunit", "rb") as stream, open("failures.txt", "w") as failures:
        def record(test: dict[str, Any]) -> None:
            if test["status"] == "exists":
                return
            name = bare(test["id"])
            status = STATUS.get(test["status"], "fail")
            traceback = text(test["details"], "traceback")
            reason = first_exception(traceback) or text(test["details"], "reason")
            seen[name] = Outcome(status, reason.partition("\n")[0])
            if status == "fail":
                print(f"== {name}\n{traceback}", file=failures)

        sink = testtools.StreamToDict(record)
        sink.startTestRun()
        subunit.ByteStreamToStreamResult(stream, non_subunit_name="stdout").run(sink)
        sink.stopTestRun()
    return seen


def outcome(name: str, seen: dict[str, Outcome]) -> Outcome:
    group = name.rpartition(".")[0]
    # A test with no result of its own takes that of its class's setup; with none, it failed.
    result = seen.get(name) or seen.get(f"setUpClass ({group})") or Outcome("fail", "no result")
    # A class that cannot delete what it made has not passed.
    teardown = seen.get(f"tearDownClass ({group})", result)
    return teardown if (result.status, teardown.status) == ("pass", "fail") else result


def report(regex: str, passes: str | None = None) -> int:
    seen = read_run()
    results = {name: outcome(name, seen) for name in sorted(map(bare, open("selected.txt")))}
    with open("results.txt", "w") as out:
        out.writelines(f"{result.status} {name}\n" for name, result in results.items())
    if passes:
        wanted = [name for name in map(bare, open(passes)) if re.search(regex, name)]
        bad = [name for name in wanted if name not in results or results[name].status != "pass"]
    else:
        bad = [name for name, result in results.items() if result.status == "fail"]
    for name in bad:
        status, reason = results.get(name, Outcome("absent", "not in the suite"))
        print(f"{status} {name}: {reason}")
    if passes:
        print(f"{len(wanted) - len(bad)} of {len(wanted)} that Neutron passes, {len(bad)} missed")
    count = collections.Counter(result.status for result in results.values())
    print(f"{count['pass']} passed, {count['fail']} failed, {count['skip']} skipped")
    return 1 if bad else 0


def select(regex: str) -> int | str:
    chosen = [line for line in sys.stdin if re.search(regex, bare(line))]
    sys.stdout.writelines(chosen)
    return 0 if chosen else "no test matches"


COMMANDS: dict[str, Callable[..., int | str]] = {"select": select, "report": report}
sys.exit(COMMANDS[sys.argv[1]](*sys.argv[2:]))
