from fsgraph import LabelGraph


def test_a_chain_5000_deep(write, cli, tmp_path):
    links = "".join(f"{depth},{depth + 1}\n" for depth in range(5000))
    chain = write("t.csv", "parent,child\n" + links)
    facts = cli("graph", chain, "--json", "--plot", tmp_path / "chain.png")
    assert facts["depth"] == 5000
    assert len(LabelGraph.read(chain).select(["5000"]).nodes) == 5001
