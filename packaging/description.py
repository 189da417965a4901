"""The commands and their options, parsed from the executable's --describe output."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    name: str
    """Such as --top, or FILE for a positional argument."""
    keyword: str
    short_name: str
    negated_name: str
    type: str
    placeholder: str
    choices: list[str]
    is_list: bool
    is_required: bool
    accepts_rows: bool
    default: str
    help: str

    @property
    def is_positional(self) -> bool:
        return not self.name.startswith("-")

    def format_help(self) -> str:
        return f"{self.help} (default: {self.default})" if self.default else self.help


@dataclass(frozen=True)
class Command:
    words: list[str]
    """Such as ["corpus", "export"], or empty for the root command."""
    summary: str
    example: str
    options: list[Option]
    commands: list["Command"]

    def walk_commands(self) -> Iterator["Command"]:
        yield self
        for subcommand in self.commands:
            yield from subcommand.walk_commands()


def parse_command(description: dict[str, Any], words: list[str]) -> Command:
    return Command(
        words,
        description["summary"],
        description["example"],
        [Option(**option) for option in description["options"]],
        [
            parse_command(subcommand, [*words, subcommand["name"]])
            for subcommand in description["commands"]
        ],
    )


def load_root_command(program: str) -> Command:
    return parse_command(json.loads(subprocess.check_output([program, "--describe"])), [])
