"""What docs/architecture.md says of the source as a whole. `lint-imports` holds the layers."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

PACKAGES = ("sameface", "lti", "proctoring")
ROOT = Path(__file__).parent.parent
MODULES = [ast.parse(path.read_text()) for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
FUNCTIONS = [
    node for module in MODULES for node in ast.walk(module) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
]


def test_no_modules_import_each_other():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_few_imports_are_inside_functions():
    hidden = {node for each in FUNCTIONS for node in ast.walk(each) if isinstance(node, ast.Import | ast.ImportFrom)}
    assert len(hidden) <= 15


def test_no_class_name_is_used_twice():
    names = Counter(node.name for module in MODULES for node in module.body if isinstance(node, ast.ClassDef))
    assert {name for name, uses in names.items() if uses > 1} == {"Command", "Migration"}


def test_nothing_is_wired_up_by_a_signal_of_our_own_or_at_start_up():
    called = {ast.unparse(node.func) for module in MODULES for node in ast.walk(module) if isinstance(node, ast.Call)}
    assert not {name for name in called if name.endswith("Signal")}
    assert "ready" not in {function.name for function in FUNCTIONS}
