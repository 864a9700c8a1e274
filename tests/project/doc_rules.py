"""The rules by which docs.py compares a block of the docs with a file, or with what a command printed."""
import re
import shlex
from collections.abc import Iterator

GAP = re.compile(r"(?://|#|/\*)? ?\.\.\.(?: \*/)?")
TIME = r"\d+(?:\.\d+)? (?:ns|us|ms|s)\b"
FIGURE = r"[<+-]?\d+(?:\.\d+)?(?: (?:ns|us|ms|s|KiB|MiB|GiB)\b)?"
STATEMENT_LINES_MAX = 4


def filled_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def has_lines(whole: str, patterns: list[str | None]) -> bool:
    """Whether consecutive lines of `whole` match the patterns, where None skips any number of lines."""
    lines = filled_lines(whole)
    places = set(range(len(lines)))  # The lines at which the next pattern may match.
    for pattern in patterns:
        if pattern is None:
            places = set(range(min(places), len(lines) + 1)) if places else set()
        else:
            places = {at + 1 for at in places if at < len(lines) and re.fullmatch(pattern, lines[at])}
    return bool(places) and any(patterns)


def is_excerpt(block: str, source: str) -> bool:
    """Spacing is ignored, and a line of "...", which may be a comment, skips any lines."""
    return has_lines(source, [None if GAP.fullmatch(line) else re.escape(line) for line in filled_lines(block)])


def is_output(block: str, printed: str, measured: bool = False) -> bool:
    """As an excerpt. Also, "..." within a line is any text, and a time is any time; if `measured`, any figure is."""
    varying = FIGURE if measured else TIME

    def pattern(line: str) -> str:
        return ".*".join(varying.join(map(re.escape, re.split(varying, part))) for part in line.split("..."))

    return has_lines(printed, [None if line == "..." else pattern(line) for line in filled_lines(block)])


def anchors(page: str) -> set[str]:
    """The names by which a link can lead to each heading, as GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", page, flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def hunks(diff: str) -> Iterator[tuple[str, str]]:
    """The text that each part of a diff replaces, and the text that it puts there."""
    for hunk in re.split(r"^ ?\.\.\.\n", diff, flags=re.MULTILINE):
        lines = hunk.splitlines()
        yield ("".join(f"{line[1:]}\n" for line in lines if not line.startswith("+")),
               "".join(f"{line[1:]}\n" for line in lines if not line.startswith("-")))


def code_lines(source: str) -> list[str]:
    """A script or test without its comments and docstrings, with adjacent string literals joined."""
    source = re.sub(r'^\s*(?:""".*?"""|/\*.*?\*/)', "", source, flags=re.MULTILINE | re.DOTALL)
    source = re.sub(r"(?:^|\s)(?:#|//)(?:\s.*)?$", "", source, flags=re.MULTILINE)
    return filled_lines(re.sub(r'"[ \t]*\n\s*"', "", source))


def is_expected_by(block: str, test: str) -> bool:
    """Whether the test's code spells out each line of the block."""
    code = "\n".join(code_lines(test))
    return bool(block.strip()) and all(line in code for line in filled_lines(block))


def commands(block: str) -> Iterator[list[str]]:
    """The words of each simple command, less any variables that are set for it. `cd` is left out."""
    for line in block.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|")
        lexer.whitespace_split = True
        words: list[str] = []
        for word in [*lexer, ";"]:
            if word in (";", "&&", "||", "|"):
                if words and words[0] != "cd":
                    yield words
                words = []
            elif words or not re.match(r"\w+=", word):
                words.append(word)


def statements(source: str) -> Iterator[str]:
    """Each line of code, joined with the lines that continue it."""
    lines = code_lines(source)
    for first, statement in enumerate(lines):
        for line in lines[first + 1:first + STATEMENT_LINES_MAX]:
            if statement.endswith((",", "(", "\\")):
                statement += " " + line
        yield statement


def is_run_by(command: list[str], test: str) -> bool:
    """Whether the test's code names the program, and has all its subcommands and flags in one statement.

    Paths and the values of flags may differ, as a test has files of its own. A command that has neither subcommands
    nor flags must begin a statement.
    """
    def words_of(code: str) -> set[str]:
        return set(re.findall(r"[\w.-]+", code))

    program, *arguments = command
    wanted = {flag for word in arguments for flag in re.findall(r"(?<!\S)--?[A-Za-z][\w-]*", word)}
    for word in arguments:
        if not re.fullmatch(r"[a-z][a-z0-9-]*", word):
            break
        wanted.add(word)
    if not wanted:
        return any(statement.split()[0] == program for statement in statements(test))
    return (program.rsplit("/", 1)[-1] in words_of("\n".join(code_lines(test)))
            and any(wanted <= words_of(statement) for statement in statements(test)))


def unknown_flags(command: list[str], script: str) -> list[str]:
    """The long flags, up to a "--", that the script's code never mentions."""
    own = command[:command.index("--")] if "--" in command else command
    known = re.findall(r"--[\w-]+", "\n".join(code_lines(script)))
    return [word for word in own if word.startswith("--") and word.split("=")[0] not in known]
