"""Synthetic C projects whose fixes add a check before a copying loop."""

import subprocess

PROJECT_COUNT, FIX_COUNT, OTHER_FUNCTION_COUNT = 6, 5, 40
SECONDS_PER_YEAR = 365 * 24 * 3600


def make_function(name, shape, core=""):
    filler = "  a++;\n" * (shape % 7) + "  if (a) g();\n" * (shape // 7 % 7)
    return f"void {name}(int a) {{\n{core}{filler}{'  int b;\n' * (shape // 49)}}}\n"


def make_source(project, fixed_count):
    text = ""
    for fix in range(FIX_COUNT):
        # Each project has a copy of one function, and of its fix.
        shape = project * FIX_COUNT + fix if fix else 0
        check = "  if (a > 9) return;\n" * (fix < fixed_count)
        text += make_function(f"copy_{shape}", shape, check + "  while (a--) to[a] = from[a];\n")
    shapes = range(project * OTHER_FUNCTION_COUNT, (project + 1) * OTHER_FUNCTION_COUNT)
    return text + "".join(make_function(f"other_{shape}", shape) for shape in shapes)


def make_project(directory, project):
    """Returns the fix commits."""
    stream = ""
    for fixed_count in range(FIX_COUNT + 1):
        message = (
            f"Fix overflow {fixed_count} (CVE-2016-100{fixed_count})" if fixed_count else "Start"
        )
        text = make_source(project, fixed_count)
        time = (45 + fixed_count) * SECONDS_PER_YEAR + SECONDS_PER_YEAR // 2 + project
        stream += f"commit refs/heads/main\ncommitter A <a@example.org> {time} +0000\n"
        stream += f"data {len(message)}\n{message}\n"
        stream += f"M 100644 inline copy.c\ndata {len(text)}\n{text}\n"
    git = ["git", "-C", directory]
    directory.mkdir(parents=True)
    subprocess.run([*git, "init", "--quiet", "--bare", "--initial-branch=main"], check=True)
    subprocess.run([*git, "fast-import", "--quiet"], input=stream, text=True, check=True)
    return subprocess.check_output([*git, "rev-list", "--reverse", "main"], text=True).split()[1:]


def make_projects(clones):
    """Returns the rows of a fix list."""
    return [
        {"repository": f"made/p{project}", "commit": commit}
        for project in range(PROJECT_COUNT)
        for commit in make_project(clones / f"made/p{project}", project)
    ]
