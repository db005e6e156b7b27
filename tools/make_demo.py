"""Cut demo/mini-imagenet.npz from the features that `fsgraph reproduce table1` leaves behind."""

import sys
from dataclasses import replace

import pandas as pd

from fsgraph import FeatureSet

EXAMPLES_PER_CLASS = {"base": 50, "val": 80, "novel": 120}

data = FeatureSet.load(sys.argv[1])
rank_in_class = pd.Series(data.labels).groupby(data.labels).cumcount()
wanted = pd.Series(data.split).map(EXAMPLES_PER_CLASS)
data = data[(rank_in_class < wanted).to_numpy()]

# Rounded to bfloat16, the file compresses to under 5 MB.
rounded = data.features.bfloat16().half()
replace(data, features=rounded, ids=None).save("demo/mini-imagenet.npz")
