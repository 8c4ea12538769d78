"""Prepares the examples, trains the adapter, measures it on the documents set aside, and writes its weights.

    uv run --group training python -m training WORK_DIRECTORY [--data DATA_DIRECTORY]

Running the same command again resumes from the last checkpoint in WORK_DIRECTORY.
"""

import argparse
import json
import lzma
import random
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path

from safetensors.numpy import load_file, save_file

from steadyscore.judges.local.models import QUERY_PROJECTION, Embedder, Encoders
from steadyscore.judges.local.ngrams import export_ngram_models
from steadyscore.judges.local.store import DEFAULT_ADAPTER, DEFAULT_MODEL, WEIGHTS
from training import fit
from training.calibrate import calibrate_adapter, extend_adapter
from training.ngrams import fit_ngram_models
from training.prepare import ExampleBuilder, collect_heads, serialize_examples
from training.retrieval import fit_query_projection
from training.sources import read_heading_rows, read_line_rows, read_whole_cvs, select_training_rows

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("output_directory", type=Path, metavar="WORK_DIRECTORY")
parser.add_argument("--data", type=Path, help="the real CVs, real adverts and public sets")
parser.add_argument("--epochs", type=int, default=3, help="0 keeps the network, and refits only the rest")
parser.add_argument("--sample", type=float, default=1, help="the share of each epoch to train on")
parser.add_argument("--validation-rows", type=int, help="the most rows of one source that are measured")
parser.add_argument("--token-budget", type=int, help="for the passages of a training example")
parser.add_argument("--adapter", type=Path, default=DEFAULT_ADAPTER, help="where to write the weights")
fit.add_options(parser)
options = parser.parse_args()
options.output_directory.mkdir(parents=True, exist_ok=True)
options.examples = options.output_directory / "examples.json.xz"
(options.checkpoint,) = DEFAULT_MODEL.fetch([WEIGHTS])

trained, linear, uncalibrated = (
    options.output_directory / f"{name}.safetensors" for name in ("adapter", "linear", "uncalibrated")
)
if not linear.exists():  # these come first, since the network's inputs depend on them
    lines = select_training_rows(read_line_rows(options.data))
    tensors = export_ngram_models(fit_ngram_models([*lines, *read_heading_rows()]))
    cvs = select_training_rows(read_whole_cvs(options.data))
    save_file(tensors | {QUERY_PROJECTION: fit_query_projection(Embedder(), cvs, options.seed)}, linear)
encoders = Encoders(DEFAULT_MODEL, linear)
validation = list(ExampleBuilder(encoders, options.data, "validation", options.seed).build_epoch())
random.Random(options.seed).shuffle(validation)
by_source = groupby(sorted(validation, key=attrgetter("source")), attrgetter("source"))
validation = [example for _, examples in by_source for example in islice(examples, options.validation_rows)]
if options.epochs and not options.examples.exists():
    builder = ExampleBuilder(encoders, options.data, "train", options.seed, options.token_budget)
    epochs = [list(builder.build_epoch()) for _ in range(options.epochs)]
    heads = collect_heads([*validation, *epochs[0]])
    rng = random.Random(options.seed)
    epochs = [rng.sample(examples, round(options.sample * len(examples))) for examples in epochs]
    prepared = {"heads": heads, "epochs": [serialize_examples(examples, heads) for examples in epochs]}
    options.examples.write_bytes(lzma.compress(json.dumps(prepared, separators=(",", ":")).encode(), preset=1))
if options.epochs and not trained.exists():
    fit.fit_adapter(options)
extend_adapter(
    trained if options.epochs else options.initial_adapter or DEFAULT_ADAPTER, uncalibrated, load_file(linear)
)
calibrate_adapter(uncalibrated, validation, options.adapter)
