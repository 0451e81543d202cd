// For each kind of model: what it is called, how text becomes its inputs, and which view shows it.
import { graphsView, labelsView, scoresView } from "./lines.js";
import { sentencesView } from "./sentences.js";
import { translationView } from "./translation.js";

const allLines = (text) => text.split("\n");
const byLine = {
  advice: "Put each sentence on a line of its own.",
  inputsOf: (text) => allLines(text).filter((line) => line.trim()),
};

function annotatingTask({ parses, columns, segments }) {
  const [name, verb] = parses || columns.includes("parse") ? ["parser", "Parse"]
    : columns.length > 0 ? ["tagger", "Tag"]
    : ["segmenter", "Segment"];
  const advice = segments
    ? "The model finds the sentences and words itself."
    : "Put each sentence on a line, with spaces between words and punctuation.";
  return { name, verb, advice, inputsOf: (text) => [text], view: sentencesView };
}

export function taskOf(model) {
  if (model.output === "sentences") return annotatingTask(model);
  if (model.output === "graph")
    return { ...byLine, name: "graph parser", verb: "Parse", view: graphsView };
  if (model.output === "scores")
    return { ...byLine, name: "language model", verb: "Score", view: scoresView, takesTag: true };
  if (!model.translates)
    return { ...byLine, name: "text model", verb: "Run", view: labelsView, takesTag: true };
  return {
    name: "translator",
    verb: "Translate",
    advice: "Each line is a paragraph, which is translated sentence by sentence.",
    inputsOf: allLines,
    view: translationView,
    takesTag: true,
  };
}
