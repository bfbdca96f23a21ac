"""Each of Weka's configurations, with the classifier and options that are the same here."""

CONFIGURATIONS = {
    "lazy.IBk": ("ibk", {}),
    "lazy.IBk -I": ("ibk", {"weighting": "inverse"}),
    "lazy.IBk -F": ("ibk", {"weighting": "similarity"}),
    "lazy.KStar": ("kstar", {}),
    "trees.DecisionStump": ("decision-stump", {}),
    "trees.HoeffdingTree": ("hoeffding-tree", {}),
    "trees.J48": ("j48", {}),
    "trees.RandomTree": ("random-tree", {}),
    "trees.RandomForest": ("random-forest", {}),
    "trees.REPTree": ("rep-tree", {}),
    "trees.LMT": ("lmt", {}),
    "rules.DecisionTable": ("decision-table", {}),
    "rules.JRip": ("jrip", {}),
    "rules.PART": ("part", {}),
    "rules.ZeroR": ("zero-r", {}),
    "rules.OneR": ("one-r", {}),
    "bayes.NaiveBayes": ("naive-bayes", {}),
    "bayes.NaiveBayes -K": ("naive-bayes", {"kernel": True}),
    "bayes.NaiveBayes -D": ("naive-bayes", {"discretise": True}),
    "functions.Logistic": ("logistic", {}),
    "functions.SimpleLogistic": ("simple-logistic", {}),
    "functions.MultilayerPerceptron -H a": ("mlp", {"hidden": "a"}),
    "functions.MultilayerPerceptron -H o": ("mlp", {"hidden": "o"}),
}
TABLES = ("iris", "diabetes", "ionosphere")
