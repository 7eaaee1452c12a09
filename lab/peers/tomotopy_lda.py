"""Fits LDA with tomotopy on one thread, and infers the topics of new documents. Other settings are its defaults."""

import json
from pathlib import Path

import numpy as np
import tomotopy
from timing import finish, given, timed

job = given()
words = json.loads(Path(job["words"]).read_text())
model = tomotopy.LDAModel(k=job["topics"], seed=1)
with timed("add documents"):
    for document in words["training"]:
        model.add_doc(document)

# Each step goes on from the one before, so the time to reach a number of iterations is a sum of steps.
done = 0
for iterations in job["training"]:
    with timed(f"train to {iterations}"):
        model.train(iterations - done, workers=1)
    done = iterations
    counts = np.stack([model.get_topic_word_dist(topic, normalize=False) for topic in range(model.k)], axis=1)
    np.maximum(counts - model.eta, 0).astype("<f4").tofile(f"{job['out']}-counts-{iterations}")

# Inferring the documents together saves a copy of the model for each. Apart is the default.
for iterations in job["inference"]:
    for way in job["ways"]:
        with timed(f"infer {way}, {iterations}"):
            documents = [model.make_doc(seen) for seen in words["seen"]]
            shares, _ = model.infer(documents, iterations=iterations, workers=1, together=way == "together")
        np.array(shares, dtype="<f4").tofile(f"{job['out']}-shares-{way}-{iterations}")

finish(list(model.used_vocabs))
