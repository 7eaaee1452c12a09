"""De-duplicates the two de-duplication sets with Splink, configured for each, and prints pairwise quality.

Install Splink and pandas in an environment of their own, set CROSSMATCH_DATA, and run this file.
"""

import os
from pathlib import Path

import pandas as pd
import splink
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

THRESHOLDS = [0.5, 0.9, 0.99]

# For each set: comparisons, blocking rules, rules that find sure duplicates, and the blocks that EM trains on.
SETS = {
    "historical-50k": (
        [
            cl.NameComparison("first_name").configure(term_frequency_adjustments=True),
            cl.NameComparison("surname").configure(term_frequency_adjustments=True),
            cl.DateOfBirthComparison("dob", input_is_string=True),
            cl.PostcodeComparison("postcode_fake"),
            cl.ExactMatch("birth_place").configure(term_frequency_adjustments=True),
            cl.ExactMatch("occupation").configure(term_frequency_adjustments=True),
        ],
        [
            block_on("substr(first_name, 1, 3)", "substr(surname, 1, 4)"),
            block_on("surname", "dob"),
            block_on("first_name", "dob"),
            block_on("postcode_fake"),
            block_on("dob", "birth_place"),
            block_on("substr(postcode_fake, 1, 3)", "dob"),
            block_on("substr(postcode_fake, 1, 3)", "first_name"),
            block_on("substr(postcode_fake, 1, 3)", "surname"),
            block_on("substr(first_name, 1, 2)", "substr(surname, 1, 2)", "substr(dob, 1, 4)"),
        ],
        [block_on("first_name", "surname", "dob"), block_on("dob", "postcode_fake")],
        [block_on("first_name", "surname"), block_on("dob")],
    ),
    "review-citations": (
        [
            cl.JaroWinklerAtThresholds("title", [0.97, 0.92, 0.85]),
            cl.JaroWinklerAtThresholds("author", [0.92, 0.8]),
            cl.JaroWinklerAtThresholds("journal", [0.9, 0.75]),
            cl.ExactMatch("year"),
            cl.ExactMatch("volume"),
            cl.LevenshteinAtThresholds("pages", [2]),
        ],
        [block_on("substr(title, 1, 15)"), block_on("year", "volume"), block_on("pages"), block_on("substr(author, 1, 8)")],
        [block_on("title", "year")],
        [block_on("title"), block_on("year", "volume")],
    ),
}


def pair_count(sizes):
    return int((sizes * (sizes - 1) // 2).sum())


def measure(name, comparisons, blocking, sure, training):
    folder = Path(os.environ["CROSSMATCH_DATA"], "linking", name)
    rows = pd.read_csv(folder / "left.csv.gz", dtype=str).apply(lambda column: column.str.lower())
    gold = pd.read_csv(folder / "matches.csv", dtype=str)
    settings = SettingsCreator(
        link_type="dedupe_only",
        unique_id_column_name="id",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=blocking,
    )
    linker = Linker(DuckDBAPI().register(rows), settings)
    linker.training.estimate_probability_two_random_records_match(sure, recall=0.6)
    linker.training.estimate_u_using_random_sampling(max_pairs=2e6, seed=1)
    for rule in training:
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    predictions = linker.inference.predict(threshold_match_probability=min(THRESHOLDS))
    for threshold in THRESHOLDS:
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(predictions, threshold)
        cluster = clusters.as_pandas_dataframe().set_index("id")["cluster_id"]
        right = int((gold["left_id"].map(cluster) == gold["right_id"].map(cluster)).sum())
        found = pair_count(cluster.value_counts())
        figures = [right / found, right / len(gold), 2 * right / (found + len(gold))]
        print(f"| {name} | {threshold} | " + " | ".join(f"{100 * figure:.1f}" for figure in figures) + " |")


print(f"Splink {splink.__version__}\n\n| Set | Threshold | Precision | Recall | F1 |\n|---|---|---|---|---|")
for name, configuration in SETS.items():
    measure(name, *configuration)
