"""Cut demo/mini-imagenet.npz from the features that `fsgraph reproduce table1` leaves in its work folder."""

import sys
from dataclasses import replace

import pandas as pd

from fsgraph import FeatureSet

data = FeatureSet.load(sys.argv[1])
rank = pd.Series(data.labels).groupby(data.labels).cumcount()
data = data[(rank < pd.Series(data.split).map({"base": 50, "val": 80, "novel": 120})).to_numpy()]
replace(data, features=data.features.bfloat16().half(), ids=None).save("demo/mini-imagenet.npz")
