"""Build the package's WordNet tables: build_wordnet.py DATABASE OUT

DATABASE is a folder with WordNet 3.0; another version gives other ids, and nothing checks for that.
On Debian it is /usr/share/wordnet, from the packages wordnet-base and wordnet-sense-index.
"""

import gzip
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import nltk

from fsgraph.basics.storage import atomic, write_text
from fsgraph.graphs.senses import PLURALS_NAME, SENSES_NAME
from fsgraph.graphs.wordnet import TABLE_NAME

LEXICOGRAPHER_FILES = 45  # the number of rows that `lexnames` has in WordNet 3.0


def synset_id(synset: Any) -> str:
    return f"n{synset.offset():08}"


def synset_line(synset: Any) -> str:
    hypernyms = synset.hypernyms() + synset.instance_hypernyms()
    parents = " ".join(sorted(synset_id(hypernym) for hypernym in hypernyms))
    lemmas = "|".join(synset.lemma_names()).replace("_", " ")
    return "\t".join([synset_id(synset), parents, synset.name(), lemmas, synset.definition()])


def synset_lines(database: Path) -> list[str]:
    """Each noun's id, parents, sense, lemmas and gloss."""
    with tempfile.TemporaryDirectory() as home, warnings.catch_warnings(action="ignore"):
        # NLTK insists on this folder, and on a file that Debian lacks. No name in it is used.
        corpus = Path(home) / "corpora/wordnet"
        shutil.copytree(database, corpus, ignore_dangling_symlinks=True)
        stand_ins = [f"{number:02}\tfile{number}\t1\n" for number in range(LEXICOGRAPHER_FILES)]
        (corpus / "lexnames").write_text("".join(stand_ins))

        nltk.data.path.insert(0, home)
        return sorted(synset_line(synset) for synset in nltk.corpus.wordnet.all_synsets("n"))


def sense_lines(database: Path) -> list[str]:
    """The word, synset, rank and count of each sense of a noun that has several."""
    senses = []
    for line in (database / "index.sense").read_text().splitlines():
        key, offset, rank, count = line.split()
        word, _, place = key.partition("%")
        if place.startswith("1:"):  # a noun
            senses.append([word.replace("_", " "), f"n{offset}", rank, count])

    senses_of_word = Counter(word for word, *_ in senses)
    return ["\t".join(sense) for sense in senses if senses_of_word[sense[0]] > 1]


def plural_lines(database: Path) -> list[str]:
    """Each irregular plural, and then its singulars."""
    lines = (database / "noun.exc").read_text().splitlines()
    return ["\t".join(line.split()).replace("_", " ") for line in lines]


def licence(database: Path) -> str:
    """Princeton's notice, which must travel with the tables."""
    lines = (database / "data.noun").read_text().splitlines()
    margin = len("  29")  # two spaces and the line's number
    notice = [line[margin:].strip() for line in lines if line.startswith("  ")]
    return "\n".join(notice) + "\n"


def build(database: Path, out: Path) -> None:
    if not (database / "data.noun").is_file():
        sys.exit(f"{database} has no data.noun. Point WORDNET at a WordNet 3.0 database.")
    tables = {
        TABLE_NAME: synset_lines(database),
        SENSES_NAME: sense_lines(database),
        PLURALS_NAME: plural_lines(database),
    }
    for name, lines in tables.items():
        with atomic(out / name) as draft:
            # With no time stamp, building twice gives the same bytes.
            draft.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    write_text(out / "WORDNET_LICENSE", licence(database))


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
