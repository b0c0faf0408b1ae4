"""A graph as GraphML, in the very text that NetworkX gives.

Its own writer builds an XML tree first, which takes ten times as long, and was a quarter of the time of a whole run.
"""

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import networkx as nx

_OPENING = (
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
    'xsi:schemaLocation="http://graphml.graphdrawing.org/xmlns http://graphml.graphdrawing.org/xmlns/1.0/graphml.xsd">'
)
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


def graphml_text(graph: "nx.Graph") -> str:
    """Write an undirected graph whose nodes have plain names, and whose attributes keep one type each."""
    keys = _Keys()
    own = keys.data("graph", graph.graph)
    nodes = [
        f'    <node id="{node}">\n{keys.data("node", values)}    </node>\n' for node, values in graph.nodes(data=True)
    ]
    edges = [
        f'    <edge source="{source}" target="{target}">\n{keys.data("edge", values)}    </edge>\n'
        for source, target, values in graph.edges(data=True)
    ]
    opening = [f"{_OPENING}\n", *reversed(keys.declarations), '  <graph edgedefault="undirected">\n']
    text = "".join([*opening, *nodes, *edges, own, "  </graph>\n</graphml>"])
    return text.encode("ascii", "xmlcharrefreplace").decode()


class _Keys:
    """Declares each attribute when it is first met, and keeps a template for each set of attributes."""

    def __init__(self) -> None:
        self.declarations: list[str] = []
        self.ids: dict[tuple[str, str], str] = {}
        self.templates: dict[tuple[str, ...], str] = {}

    def data(self, scope: str, values: Mapping[str, Any]) -> str:
        """Write the attributes of one graph, node or edge."""
        shape = (scope, *values)
        if shape not in self.templates:
            indent = " " * (4 if scope == "graph" else 6)
            ids = (self._id(scope, name, value) for name, value in values.items())
            self.templates[shape] = "".join(f'{indent}<data key="{key}">%s</data>\n' for key in ids)
        texts = [escape(value, quote=False) if type(value) is str else value for value in values.values()]
        return self.templates[shape] % tuple(texts)

    def _id(self, scope: str, name: str, value: object) -> str:
        if (scope, name) not in self.ids:
            key = self.ids[scope, name] = f"d{len(self.ids)}"
            kind = _TYPES[type(value)]
            self.declarations.append(f'  <key id="{key}" for="{scope}" attr.name="{name}" attr.type="{kind}" />\n')
        return self.ids[scope, name]
