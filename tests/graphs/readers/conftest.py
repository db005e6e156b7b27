import pytest

from fsgraph import LabelGraph


@pytest.fixture
def paths(write):
    """Reads a text as a file of this name. Gives every path of names from a root to a node."""

    def paths(name, text, **options):
        taxonomy = LabelGraph.read(write(name, text), **options).taxonomy
        paths_to = {}
        for row in taxonomy.top_down:
            own = taxonomy.nodes[row].name
            above = [path for parent in taxonomy.parents[row] for path in paths_to[parent]]
            paths_to[row] = [f"{path} > {own}" for path in above] or [own]
        return sorted(path for paths in paths_to.values() for path in paths)

    return paths
