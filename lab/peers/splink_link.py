"""Links one of the evaluation sets with Splink, configured for that set, on one thread.

Timed: reading both files, deriving columns, training and predicting. Not timed: starting Python, importing, and
choosing among the predictions. u is sampled from the default 1e6 pairs; the 1e7 or more that Splink advises take longer.
"""

import logging

import duckdb
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
from timing import finish, given, timed

THRESHOLDS = [0.01, 0.1, 0.5, 0.9, 0.99]


def plain(column):
    return f"nullif(trim(regexp_replace(lower({column}), '[^a-z0-9]+', ' ', 'g')), '')"


def words(column, shortest):
    return f"list_distinct(list_filter(string_split({plain(column)}, ' '), lambda word: len(word) >= {shortest}))"


def codes(text):
    """The words that look like model numbers."""
    split = f"string_split(regexp_replace(lower({text}), '[^a-z0-9 ]', '', 'g'), ' ')"
    return f"list_distinct(list_filter({split}, lambda word: len(word) >= 4 and regexp_matches(word, '[0-9]')))"


def shared_words(column, shares):
    share = f"len(list_intersect({column}_l, {column}_r)) / sqrt(len({column}_l) * len({column}_r))"
    levels = [{"sql_condition": f"{column}_l is null or {column}_r is null", "is_null_level": True}]
    levels += [{"sql_condition": f"{share} >= {least}"} for least in shares] + [{"sql_condition": "else"}]
    return cl.CustomComparison(levels, output_column_name=column)


def papers():
    columns = f"""{plain("title")} as title, {words("title", 1)} as words, {words("authors", 3)} as authors,
        try_cast(year as double) as year, {plain("venue")} as venue"""
    return {
        "columns": [columns] * 2,
        "comparisons": [shared_words("words", [0.95, 0.8, 0.6, 0.4]), shared_words("authors", [0.6, 0.3]), cl.ExactMatch("year")],
        "blocking": [block_on("substr(title, 1, 12)"), block_on("right(title, 12)"), block_on("authors", arrays_to_explode=["authors"])],
        "sure": [block_on("title", "year")],
        "training": [block_on("title"), block_on("year", "list_min(authors)")],
    }


def products(titles, model="''"):
    columns = [
        f"""{plain(title)} as title, {words(title, 1)} as words, {codes(f"concat_ws(' ', {title}, {model})")} as codes,
        split_part({plain(title)}, ' ', 1) as maker, try_cast(regexp_replace(price, '[^0-9.]', '', 'g') as double) as price"""
        for title in titles
    ]
    price = cl.CustomComparison(
        [{"sql_condition": "coalesce(price_l * price_r, 0) = 0", "is_null_level": True}]
        + [{"sql_condition": f"abs(price_l - price_r) < {gap} * greatest(price_l, price_r)"} for gap in [0.15, 0.4]]
        + [{"sql_condition": "else"}],
        output_column_name="price",
    )
    return {
        "columns": columns,
        "comparisons": [shared_words("words", [0.85, 0.7, 0.55, 0.4, 0.25]), cl.ArrayIntersectAtSizes("codes", [1]), price],
        "blocking": [block_on("maker"), block_on("codes", arrays_to_explode=["codes"])],
        "sure": [block_on("title"), "l.maker = r.maker and len(l.codes) > 0 and l.codes = r.codes"],
        "training": [block_on("maker")],
    }


def people():
    return {
        "columns": ["* exclude (id)"] * 2,
        "comparisons": [
            cl.NameComparison("given_name"),
            cl.NameComparison("surname"),
            cl.DateOfBirthComparison("date_of_birth", input_is_string=True, datetime_format="%Y%m%d", invalid_dates_as_null=True),
            cl.DamerauLevenshteinAtThresholds("soc_sec_id", [1, 2]),
            cl.ExactMatch("street_number").configure(term_frequency_adjustments=True),
            cl.DamerauLevenshteinAtThresholds("postcode", [1, 2]).configure(term_frequency_adjustments=True),
        ],
        "blocking": [block_on(column) for column in ["given_name", "surname", "date_of_birth", "soc_sec_id", "postcode"]],
        "sure": [block_on("soc_sec_id"), block_on("given_name", "surname", "date_of_birth")],
        "training": [block_on("date_of_birth"), block_on("postcode")],
    }


SETS = {
    "dblp-acm": papers,
    "dblp-scholar": papers,
    "abt-buy": lambda: products(["name", "name"]),
    "amazon-google": lambda: products(["title", "name"]),
    "walmart-amazon": lambda: products(["title", "title"], "modelno"),
    "febrl4": people,
}


def predict(files, columns, comparisons, blocking, sure, training):
    connection = duckdb.connect(config={"threads": 1})
    database = DuckDBAPI(connection)
    for side, file, derived in zip("ab", files, columns):
        connection.execute(f"create table {side} as select id, {derived} from read_csv(?, all_varchar = true)", [file])
    settings = SettingsCreator(
        link_type="link_only",
        unique_id_column_name="id",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=blocking,
        retain_matching_columns=False,
    )
    linker = Linker([database.register(side, dataset_display_name=side) for side in "ab"], settings, log_level=logging.ERROR)
    linker.training.estimate_probability_two_random_records_match(sure, recall=0.7)
    linker.training.estimate_u_using_random_sampling(seed=1)
    for rule in training:
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    return linker.inference.predict(threshold_match_probability=min(THRESHOLDS)).as_pandas_dataframe()


job = given()
for _ in range(job["runs"]):
    with timed("link"):
        pairs = predict(job["files"], **SETS[job["set"]]())

# The speed command reports the best of these choices.
pairs = pairs.sort_values("match_probability", ascending=False, kind="stable")
choices = [pairs, pairs.drop_duplicates("id_r"), pairs.drop_duplicates("id_r").drop_duplicates("id_l")]
finish([kept[kept["match_probability"] >= least][["id_l", "id_r"]].values.tolist() for kept in choices for least in THRESHOLDS])
