"""A hook for MkDocs, which writes the tables of rules from the refusals in the source.

A refusal is a call of `IllegalMove(rule, reason)`, or of a function that only returns one.
"""

import ast
import re
from collections import defaultdict
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[1]
MARKER = "*The built manual lists the rules here.*"


def on_page_markdown(markdown, **_):
    if MARKER not in markdown:
        return markdown
    tables = defaultdict(list)
    for rule, reasons in sorted(rules().items()):
        tables[rule.partition(".")[0]].append(f"| `{rule}` | {'<br>'.join(reasons)} |")
    head = "| rule | what the refusal says |\n|---|---|\n"
    sections = (f"## {name}\n\n{head}" + "\n".join(rows) for name, rows in tables.items())
    return markdown.replace(MARKER, "\n\n".join(sections))


def rules():
    """Each rule's name, with the reasons that are given for it."""
    found = defaultdict(dict)
    files = (path for top in ("protocols", "agents", "sim") for path in (ROOT / top).rglob("*.py"))
    for folder in sorted({path.parent for path in files}):
        for rule, reason in Folder(folder).refusals():
            # A call that has no words of its own passes on a refusal that was made elsewhere.
            if "." in rule and not re.fullmatch(r"\{\w+\}", reason):
                rule = re.sub(r"\{(\w+)\}", lambda field: field[1].upper(), rule)
                found[rule][tidy(reason)] = None
    return found


def tidy(reason):
    """Put each field in italics, and drop one that is joined on to the end, which is a hint."""
    return re.sub(r"`?\{(\w+)\}`?", r"*\1*", re.sub(r"(?<=[^ ])\{\w+\}$", "", reason))


class Folder:
    """The modules of one folder, which may share their ways of refusing a move."""

    def __init__(self, path):
        self.modules = [ast.parse(file.read_text("utf-8")) for file in sorted(path.glob("*.py"))]
        self.classes = [each for module in self.modules for each in within(module, ast.ClassDef)]
        self.makers = {
            function.name: function
            for module in self.modules
            for function in within(module, ast.FunctionDef)
            if isinstance(last := function.body[-1], ast.Return)
            and called(last.value) == "IllegalMove"
        }

    def refusals(self):
        for module in self.modules:
            functions = within(module, ast.FunctionDef)
            for function in (each for each in functions if each.name not in self.makers):
                for call in within(function, ast.Call):
                    if called(call) in ("IllegalMove", *self.makers):
                        yield from self.refusals_at(call, function, module)

    def refusals_at(self, call, function, module):
        earlier = [each for each in within(function, ast.Assign) if each.lineno < call.lineno]
        variables = assigned(sorted(earlier, key=lambda each: each.lineno))
        arguments = [variables.get(ast.unparse(each), each) for each in call.args]
        values = {}
        if maker := self.makers.get(called(call)):
            parameters = [each.arg for each in maker.args.args if each.arg != "self"]
            values = dict(zip(parameters, arguments, strict=False))
            arguments = maker.body[-1].value.args
        rule, reason = arguments[:2]
        cases = [{"self.name": name} for name in self.protocols_with(function)] or [{}]
        for lookup in within(reason, ast.Subscript):  # A table of reasons has a rule for each key.
            if isinstance(table := assigned(module.body).get(ast.unparse(lookup.value)), ast.Dict):
                cases = [
                    case | {ast.unparse(lookup.slice): key, ast.unparse(lookup): value}
                    for case in cases
                    for key, value in zip(table.keys, table.values, strict=True)
                ]
        for case in cases:
            yield from product(texts(rule, values | case), texts(reason, values | case))

    def protocols_with(self, method):
        """The `name` of each class that has this method, or has it from its base."""
        owners = {each.name for each in self.classes if method in each.body}
        heirs = (each for each in self.classes if owners & {each.name, *map(name_of, each.bases)})
        return [keys["name"] for heir in heirs if "name" in (keys := assigned(heir.body))]


def texts(node, values):
    """Each text that an expression can give. What is known only in a run is a `{field}`."""
    match values.get(ast.unparse(node), node):
        case ast.Constant(value=str(text)):
            return [text]
        case ast.IfExp(body=one, orelse=other):
            return texts(one, values) + texts(other, values)
        case ast.FormattedValue(value=field):
            return texts(field, values)
        case ast.JoinedStr(values=parts):
            return ["".join(each) for each in product(*(texts(part, values) for part in parts))]
    return [f"{{{name_of(node)}}}"]


def name_of(node):
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name.strip("_")
        case ast.Call(args=[*_, part]) | ast.Subscript(value=part) | ast.BoolOp(values=[part, *_]):
            return name_of(part)
    return "value"


def called(node):
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else None


def assigned(statements):
    """The value of each name that these statements set."""
    values = {}
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=parts)):
                values |= zip(map(ast.unparse, names), parts, strict=False)
            case ast.Assign(targets=[name], value=value):
                values[ast.unparse(name)] = value
    return values


def within(node, kind):
    return [each for each in ast.walk(node) if isinstance(each, kind)]
