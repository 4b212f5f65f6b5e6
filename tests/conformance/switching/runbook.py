"""The commands of docs/switching.md, so that the suite runs what an operator would paste."""

import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[3] / "docs" / "switching.md"


def lines_of(language: str) -> list[str]:
    blocks = re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(), re.DOTALL)
    return [line.strip() for block in blocks for line in block.splitlines()]


class Runbook:
    def __init__(self) -> None:
        self.commands = {line for line in lines_of("sh") if line.startswith("nucleon ")}
        self.not_run = set(self.commands)

    def command(self, line: str) -> str:
        """Returns `line`, which the page must have."""
        assert line in self.commands, f"{PAGE.name} does not have the command: {line}"
        self.not_run.discard(line)
        return line

    def sql(self) -> str:
        """The statements that make the read-only account."""
        return "\n".join(lines_of("sql"))
