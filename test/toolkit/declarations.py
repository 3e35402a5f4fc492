"""Finds the declarations in preprocessed C++, as far as the toolkit's headers and ours need."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, partial
from pathlib import Path

TOKEN = re.compile(r"""[A-Za-z_]\w*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.']*|::|->|\.\.\.|\S""")
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
# Words whose parentheses say nothing of what is declared.
NOISE = {"__attribute__", "__declspec", "alignas", "noexcept", "throw", "asm", "__asm__", "__asm"}
SPECIFIERS = {"extern", "static", "inline", "__inline__", "constexpr", '"C"', '"C++"'}
CLASS_KEYS = {"struct", "class", "union", "enum"}


class Kind(Enum):
    MACRO = auto()
    TYPE = auto()
    ENUMERATOR = auto()
    FUNCTION = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Declaration:
    kind: Kind
    name: str
    file: str
    namespaces: tuple[str, ...] = ()
    is_member: bool = False
    is_template: bool = False
    is_device: bool = False
    # The body of a macro or the result of a function.
    text: str = ""
    parameters: tuple[str, ...] = ()

    @property
    def qualified(self) -> str:
        return "::".join((*self.namespaces, self.name))


@dataclass
class Head:
    """A declaration up to its semicolon or brace, less attributes and template parameters."""

    words: list[str] = field(default_factory=list)
    is_template: bool = False
    is_device: bool = False


def end_of_group(words: list[str], start: int) -> int:
    """The place after the bracket that closes the one at `start`."""
    opener, at = words[start], start + 1
    while at < len(words) and words[at] != CLOSERS[opener]:
        nests = words[at] in "([{" or (words[at] == opener and words[at - 1].isidentifier())
        if opener == "<" and words[at] == ";":
            return start + 1
        at = end_of_group(words, at) if nests else at + 1
    return at + 1


def outermost(words: list[str]) -> Iterator[int]:
    at = 0
    while at < len(words):
        yield at
        opens = words[at] in CLOSERS and "operator" not in words[max(at - 2, 0) : at]
        at = end_of_group(words, at) if opens else at + 1


def split_list(words: list[str]) -> list[list[str]]:
    commas = [-1, *(at for at in outermost(words) if words[at] == ","), len(words)]
    return [words[a + 1 : b] for a, b in zip(commas, commas[1:], strict=False) if b > a + 1]


@cache
def path_under(folder: Path, file: str) -> str | None:
    path = Path(file).resolve()
    return str(path.relative_to(folder)) if path.is_relative_to(folder) else None


class Reader:
    def __init__(self, text: str, folder: Path) -> None:
        """Takes the output of `-E -dD`, and reads only the files under `folder`."""
        self.found: list[Declaration] = []
        self.words: list[str] = []
        self.files: list[str] = []
        file = None
        for line in text.splitlines():
            if marker := re.match(r'# \d+ "(.*)"', line):
                file = path_under(folder, marker[1])
            elif file and (macro := re.match(r"#define (\w+)(.*)", line)):
                self.found.append(Declaration(Kind.MACRO, macro[1], file, text=macro[2]))
            elif file and not line.lstrip().startswith("#"):
                self.words += TOKEN.findall(line)
                self.files += [file] * (len(self.words) - len(self.files))
        self.read_scope(0, len(self.words), (), is_class=False)

    def add(self, head, file, namespaces, is_member, kind, name, **more) -> None:
        self.found.append(
            Declaration(kind, name, file, namespaces, is_member, head.is_template, head.is_device, **more)
        )

    def read_head(self, at: int) -> tuple[Head, int]:
        head, words = Head(), self.words
        while words[at] not in ";{}":
            if words[at] == "template" and words[at + 1] == "<":
                head.is_template, at = True, end_of_group(words, at + 1)
            elif words[at] in NOISE and words[at + 1] == "(":
                start, at = at, end_of_group(words, at + 1)
                head.is_device |= "device" in words[start:at]
            elif words[at] == words[at + 1] == "[":
                at = end_of_group(words, at)
            elif words[at] in ("public", "protected", "private") and words[at + 1] == ":":
                at += 2
            else:
                start, at = at, end_of_group(words, at) if words[at] == "(" else at + 1
                head.words += [word for word in words[start:at] if word not in SPECIFIERS]
        return head, at

    def read_scope(self, at: int, end: int, namespaces: tuple[str, ...], is_class: bool) -> None:
        is_in_typedef = False
        while at < end:
            start = at
            head, at = self.read_head(at)
            words, has_body = head.words, self.words[at] == "{"
            after = end_of_group(self.words, at) if has_body else at + 1
            add = partial(self.add, head, self.files[at], namespaces, is_class)
            names_type = is_in_typedef or "typedef" in words
            is_in_typedef = False
            if has_body and words[:1] in ([], ["namespace"]) and not is_class:
                inner = tuple(word for word in words[1:] if word != "::")
                if self.words[start] == "inline" or inner == ("__v1",):
                    inner = ()
                for name in inner:
                    add(Kind.OTHER, name)
                self.read_scope(at + 1, after - 1, namespaces + inner, is_class=False)
            elif has_body and CLASS_KEYS & set(words[:2]):
                rest = [word for word in words if word not in CLASS_KEYS | {"typedef"}]
                if rest and rest[0].isidentifier():
                    add(Kind.TYPE, rest[0])
                if "enum" in words[:2]:
                    kind = Kind.OTHER if "class" in words else Kind.ENUMERATOR
                    for enumerator in split_list(self.words[at + 1 : after - 1]):
                        add(kind, enumerator[0])
                else:
                    self.read_scope(at + 1, after - 1, namespaces, is_class=True)
                is_in_typedef = names_type
            else:
                for declarator in split_list(words):
                    self.read_declarator(declarator, names_type, add)
            at = after

    @staticmethod
    def read_declarator(words: list[str], names_type: bool, add) -> None:
        if "operator" in words or words[0] in ("static_assert", "friend"):
            return
        end = next(
            (at for at in outermost(words) if words[at] in ("(", "[", "=", ":") and words[at - 1] != "decltype"),
            len(words),
        )
        if words[end + 1 : end + 2] == ["*"]:
            end += 3  # A pointer to a function.
        if end == 0 or not words[end - 1].isidentifier():
            return
        if words[end : end + 1] != ["("] or names_type:
            add(Kind.TYPE if names_type else Kind.OTHER, words[end - 1])
            return
        if words[end - 2 : end - 1] == ["::"]:
            return  # A member that is defined outside its class.
        parameters = split_list(words[end + 1 : end_of_group(words, end) - 1])
        add(
            Kind.FUNCTION,
            words[end - 1],
            text=" ".join(words[: end - 1]),
            parameters=tuple(" ".join(each).split(" = ")[0] for each in parameters),
        )


def declarations_in(text: str, folder: Path) -> list[Declaration]:
    return Reader(text, folder).found
