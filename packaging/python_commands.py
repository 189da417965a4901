"""Generates the Python package's functions, one per command, from the command registry.

usage: python_commands.py PROGRAM OUTPUT
"""

import keyword
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from description import Command, Option, load_root_command

MODULE_HEADER = '''\
"""Generated from the command registry."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from vulnlore._arguments import Paths, Rows, StrPath, Texts, convert_flag
from vulnlore._call import Result, run_command
from vulnlore._corpus import Matrix, export_matrix, export_table
from vulnlore._learners import Estimator

if TYPE_CHECKING:
    import pyarrow
    from distributed import Client
'''


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    help: str
    default: str | None = "None"

    def format_declaration(self) -> str:
        if self.default is None:
            return f"{self.name}: {self.type}"
        return f"{self.name}: {self.type}{' | None' * (self.default == 'None')} = {self.default}"


CLIENT = Parameter("client", "Client", "Distribute the work over this Dask client's workers")
LEARNERS = Parameter(
    "learners", "Mapping[str, Estimator]", "Custom estimators, by their names in the design"
)
REPRESENTATION = Parameter("representation", "Literal['ngrams', 'metrics']", "", "'ngrams'")
EXTRA_PARAMETERS = {"mine": [CLIENT], "study": [CLIENT, LEARNERS]}
SCALAR_ANNOTATIONS = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "path": "StrPath",
    "text": "str",
}
LIST_ANNOTATIONS = {"path": "Paths", "text": "Texts"}


@dataclass(frozen=True)
class Function:
    name: str
    summary: str
    command: Command
    extra_parameters: list[Parameter] = field(default_factory=list)
    excluded_options: frozenset[str] = frozenset()
    runner: str = "run_command"
    return_type: str = "Result"


def get_parameter_name(option: Option) -> str:
    return option.keyword + "_" * keyword.iskeyword(option.keyword)


def get_annotation(option: Option) -> str:
    if option.choices:
        literal = f"Literal{option.choices}"
        return f"{literal} | Iterable[{literal}]" if option.is_list else literal
    if option.placeholder == "DIR" and not option.is_list:  # A directory or a bundled model's name.
        return "StrPath"
    annotation = (LIST_ANNOTATIONS if option.is_list else SCALAR_ANNOTATIONS)[option.type]
    return annotation + " | Rows" * option.accepts_rows


def make_parameter(option: Option) -> Parameter:
    name, annotation = get_parameter_name(option), get_annotation(option)
    if option.type == "flag":
        return Parameter(name, annotation, option.help, "None" if option.negated_name else "False")
    if name == "format":
        return Parameter(name, annotation, "'jsonl' returns rows; others set `text`", "'jsonl'")
    return Parameter(name, annotation, option.format_help(), None if option.is_required else "None")


def format_arguments(options: list[Option]) -> str:
    """Returns the source of a dict that maps each option's keyword to its parameter."""
    items = []
    for option in options:
        name = get_parameter_name(option)
        value = f"convert_flag({name})" if option.type == "flag" else name
        items.append(f"{option.keyword!r}: {value}")
    return "{" + ", ".join(items) + "}"


def render_function(function: Function) -> str:
    options = [o for o in function.command.options if o.name not in function.excluded_options]
    positionals = [make_parameter(option) for option in options if option.is_positional]
    keywords = [make_parameter(option) for option in options if not option.is_positional]
    keywords += function.extra_parameters
    declarations = [
        *map(Parameter.format_declaration, positionals),
        "*",
        *map(Parameter.format_declaration, keywords),
    ]
    help_lines = "".join(f"{p.name}: {p.help}\n" for p in positionals + keywords if p.help)
    docstring = f"{function.summary}.\n\nArgs:\n{textwrap.indent(help_lines, '    ')}"
    quoted_docstring = textwrap.indent('r"""' + docstring + '"""', "    ")
    arguments = [repr(function.command.words), format_arguments(options)]
    arguments += [f"{extra.name}={extra.name}" for extra in function.extra_parameters]
    return (
        f"def {function.name}(\n{''.join(f'    {line},\n' for line in declarations)}"
        f") -> {function.return_type}:\n"
        f"{quoted_docstring}\n"
        f"    return {function.runner}({', '.join(arguments)})\n"
    )


def list_functions(root: Command) -> Iterator[Function]:
    for command in root.walk_commands():
        name = "_".join(command.words).replace("-", "_")
        if not command.commands and name != "completion":
            yield Function(name, command.summary, command, EXTRA_PARAMETERS.get(name, []))
        if name == "corpus_export":
            output_options = frozenset({"--format", "--output"})
            yield Function(
                "corpus_table",
                "A corpus's rows as an Arrow table",
                command,
                excluded_options=output_options,
                runner="export_table",
                return_type="pyarrow.Table",
            )
            yield Function(
                "corpus_matrix",
                "A corpus's functions as a SciPy matrix",
                command,
                [REPRESENTATION],
                excluded_options=output_options | {"--snapshots", "--metrics", "--ngrams"},
                runner="export_matrix",
                return_type="Matrix",
            )


def main() -> None:
    program, output = sys.argv[1:]
    functions = list(list_functions(load_root_command(program)))
    exported = f"__all__ = {[function.name for function in functions]}\n"
    Path(output).write_text(
        "\n\n".join([MODULE_HEADER, exported, *map(render_function, functions)])
    )


if __name__ == "__main__":
    main()
