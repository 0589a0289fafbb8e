"""Fuzz one reader with atheris: `python tests/fuzz.py READER FOLDER [libFuzzer's options]`."""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["argusim"]):
    import readers

    from argusim.agents.registry import FAMILIES, family_of

    for name in FAMILIES:
        family_of(name)


def main(program, reader, corpus, *options):
    def mutated(data, size, seed):
        def scramble(text):
            return atheris.Mutate(text, len(text) + 40)

        return readers.damaged(reader, data, Random(seed), scramble)[:size]

    with TemporaryDirectory() as folder:
        Path(corpus).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(readers.seeds(reader, folder)):
            Path(corpus, f"seed-{number}").write_text(text, "utf-8")
        atheris.Setup(
            [program, corpus, *options],
            lambda data: readers.accepts(reader, data, folder),
            custom_mutator=mutated,
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv)
