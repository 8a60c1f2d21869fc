"""pyproject.toml declares the libraries that the source imports, and no others."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
REQUIRED = list(map(Requirement, sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"])))
DECLARED = {canonicalize_name(each.name) for each in REQUIRED}
# These may not be installed here, and are not named as their modules are.
ELSEWHERE = {"Xlib": "python-xlib", "pipecat": "pipecat-ai"} | dict.fromkeys(
    ("pywintypes", "win32api", "win32con", "win32job"), "pywin32"
)
ONLY_BOUNDED = {"cryptography"}  # another library's, held to a version that has wheels
PUBLIC_IN_PYTHON = {"_exit", "_replace", "_asdict", "_fields"}


@pytest.fixture(scope="module")
def source():
    files = (file for folder in ("app", "agent", "audio", "ui") for file in (ROOT / folder).rglob("*.py"))
    return {file.relative_to(ROOT): list(ast.walk(ast.parse(file.read_bytes()))) for file in files}


@pytest.fixture(scope="module")
def libraries(source):
    """The distributions that each file imports."""
    installed = {module: names[0] for module, names in packages_distributions().items()} | ELSEWHERE

    def imported(nodes):
        modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        packages = {module.partition(".")[0] for module in modules} - {"saywell", *sys.stdlib_module_names}
        return {canonicalize_name(installed.get(package, package)) for package in packages}

    return {file: imported(nodes) for file, nodes in source.items()}


def private_names_of_others(nodes):
    """The attributes that a file uses with a leading underscore, but does not define or take from `self`."""
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    private = [each for each in attributes if each.attr.startswith("_") and not each.attr.endswith("__")]
    own = {each.attr for each in private if ast.unparse(each.value) in ("self", "cls", "super()")}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    return {each.attr for each in private} - own - PUBLIC_IN_PYTHON


def test_the_libraries_that_are_imported_are_those_that_are_declared(libraries):
    assert set().union(*libraries.values()) == DECLARED - ONLY_BOUNDED


def test_a_file_that_uses_a_private_name_imports_only_libraries_with_an_upper_bound(source, libraries):
    bounded = DECLARED - {canonicalize_name(each.name) for each in REQUIRED if "<" not in str(each.specifier)}
    at_risk = {
        file: (names, libraries[file] - bounded)
        for file, nodes in source.items()
        if (names := private_names_of_others(nodes)) and libraries[file] - bounded
    }
    assert at_risk == {}
