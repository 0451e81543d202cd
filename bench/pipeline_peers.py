"""Runs a peer of pipeline.py, and prints the seconds that it took from text to CoNLL-U.

usage: pipeline_peers.py spacy|udpipe MODEL TEXT OUTPUT
       pipeline_peers.py train-udpipe MODEL TREEBANK
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import spacy
from ufal import udpipe

type Annotate = Callable[[str], str]


def load_spacy(name: str) -> Annotate:
    nlp = spacy.load(name, exclude=["ner"])

    def annotate(text: str) -> str:
        lines = []
        for document in nlp.pipe(text.strip().split("\n\n")):
            for sentence in document.sents:
                for number, word in enumerate(sentence, 1):
                    head = 0 if word.head == word else word.head.i - sentence.start + 1
                    tags = f"{word.lemma_}\t{word.pos_}\t{word.tag_}\t{word.morph or '_'}"
                    misc = "_" if word.whitespace_ else "SpaceAfter=No"
                    lines.append(f"{number}\t{word.text}\t{tags}\t{head}\t{word.dep_}\t_\t{misc}\n")
                lines.append("\n")
        return "".join(lines)

    return annotate


def load_udpipe(file: str) -> Annotate:
    model = udpipe.Model.load(file) or sys.exit(f"{file} is no model of UDPipe 1")
    default = udpipe.Pipeline.DEFAULT
    return lambda text: str(
        udpipe.Pipeline(model, "tokenize", default, default, "conllu").process(text)
    )


def train_udpipe(model: Path, treebank: Path) -> None:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(treebank.read_text())
    sentences = udpipe.Sentences()
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    error = udpipe.ProcessingError()
    once = ("epochs=1", "iterations=1", "iterations=1")  # Tokenizer, tagger and parser.
    trained = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), *once, error
    )
    if error.occurred():
        sys.exit(error.message)
    model.write_bytes(trained)


def main(name: str, model: str, source: str, output: str = "") -> None:
    if name == "train-udpipe":
        train_udpipe(Path(model), Path(source))
        return
    annotate = load_spacy(model) if name == "spacy" else load_udpipe(model)
    annotate("It starts.\n")
    started = time.perf_counter()
    Path(output).write_text(annotate(Path(source).read_text()))
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
