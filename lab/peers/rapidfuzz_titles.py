"""Gives each left title its nearest right title with RapidFuzz: all pairs at once, on one thread."""

import csv

import numpy as np
from rapidfuzz import fuzz, process
from timing import finish, given, timed


def titles(path):
    with open(path, newline="", encoding="utf-8") as file:
        return [row["title"] for row in csv.DictReader(file)]


job = given()
left, right = map(titles, job["files"])
for _ in range(job["runs"]):
    with timed("link"):
        scores = process.cdist(left, right, scorer=fuzz.ratio, dtype=np.uint8, workers=1)
        nearest = scores.argmax(axis=1)
finish([[str(row), str(other)] for row, other in enumerate(nearest)])
