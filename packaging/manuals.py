"""Writes a manual page for each command.

usage: manuals.py PROGRAM VERSION OUTPUT_DIRECTORY
"""

import sys
from pathlib import Path

from description import Command, Option, load_root_command

EXIT_STATUSES = {
    0: "Success.",
    1: "check or --fail-on has findings.",
    2: "Invalid usage or invalid input.",
    3: "Completed, but some inputs were unreadable; warnings name them.",
}


def escape_roff(text: str) -> str:
    """Escapes `text` so that roff finds no request or escape sequence in it."""
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("`", "\\(ga")


def get_page_name(command: Command) -> str:
    return "-".join(["vulnlore", *command.words])


def format_option(option: Option) -> str:
    value = "|".join(option.choices) or option.placeholder
    if option.is_positional:
        return option.name + "..." * option.is_list + f" ({value})" * bool(option.choices)
    names = ", ".join(filter(None, [option.short_name, option.name, option.negated_name]))
    return names if option.type == "flag" else f"{names} {value}"


def format_synopsis(command: Command) -> str:
    words = ["vulnlore", *command.words, "COMMAND" if command.commands else "[OPTION]..."]
    for option in command.options:
        if option.is_positional:
            name = option.name + "..." * option.is_list
            words.append(name if option.is_required else f"[{name}]")
        elif option.is_required:
            words.append(f"{option.name} {option.placeholder}")
    return " ".join(words)


def format_entries(pairs: dict[str, str]) -> str:
    return "\n".join(
        f".TP\n.B {escape_roff(term)}\n{escape_roff(text)}" for term, text in pairs.items()
    )


def render_page(command: Command, version: str) -> str:
    name = get_page_name(command)
    sections = {
        "NAME": f"{name} \\- {escape_roff(command.summary)}",
        "SYNOPSIS": escape_roff(format_synopsis(command)),
        "COMMANDS": format_entries(
            {f"{get_page_name(sub)}(1)": sub.summary for sub in command.commands}
        ),
        "OPTIONS": format_entries(
            {format_option(option): option.format_help() for option in command.options}
        ),
        "EXAMPLE": command.example and f".EX\n{escape_roff(command.example)}\n.EE",
        "EXIT STATUS": format_entries(
            {str(status): text for status, text in EXIT_STATUSES.items()}
        ),
        "SEE ALSO": "vulnlore(1)" if command.words else "The manual in share/doc/vulnlore.",
    }
    body = "".join(f".SH {title}\n{text}\n" for title, text in sections.items() if text)
    return f'.TH {name.upper()} 1 "" "vulnlore {version}"\n.ad l\n{body}'


def main() -> None:
    program, version, output_directory = sys.argv[1:]
    Path(output_directory).mkdir(parents=True, exist_ok=True)
    for command in load_root_command(program).walk_commands():
        Path(output_directory, f"{get_page_name(command)}.1").write_text(
            render_page(command, version)
        )


if __name__ == "__main__":
    main()
