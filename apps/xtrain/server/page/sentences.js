// Shows what a segmenter, tagger or parser found in each sentence.
import { copyButton, foldedListing, heading, listing } from "./copying.js";
import { fold, html, scroller, table } from "./dom.js";
import { markedText, palette } from "./entities.js";
import { note, notesOf, summaryOf } from "./notes.js";
import { paged } from "./paging.js";
import { countOf, directionOf, slicerOf } from "./text.js";
import { drawTree } from "./tree.js";

const WORDS_PER_PAGE = 500;
// What a sentence costs to show besides its words, counted in words.
const SENTENCE_COST = 15;
const MOST_WORDS_IN_A_TREE = 400;

function wordTable(words) {
  const isShown = (column) =>
    column !== "start" && column !== "end" && words.some((word) => word[column] !== null);
  const columns = Object.keys(words[0]).filter(isShown);
  const cell = (value) => html("td", {}, html("bdi", { lang: "" }, value ?? "_"));
  const row = (word) => html("tr", {}, columns.map((column) => cell(word[column])));
  const body = html("tbody");
  const more = paged(body, words, row, WORDS_PER_PAGE);
  return html("div", {}, scroller("Table of words", table(columns, body)), more);
}

function treeView({ words, text }) {
  if (words.length > MOST_WORDS_IN_A_TREE)
    return note(`A tree of ${countOf(words.length, "word")} is too large to draw; see the table.`);
  const direction = directionOf(text);
  return scroller("Dependency tree", drawTree(words, direction), direction);
}

// Begins a line for each phrase. Brackets within words are escaped, so all that are left count.
function indented(tree) {
  let depth = 0;
  return tree.replace(/ \((?=[^ ()]* \()|[()]/g, (bracket) => {
    depth += bracket === ")" ? -1 : 1;
    return bracket === " (" ? `\n${"  ".repeat(depth - 1)}(` : bracket;
  });
}

export function sentencesView([result], model) {
  const sentences = result.sentences ?? [];
  const sliceSource = slicerOf(result.source);
  const colourOf = palette();
  const hasOnlyTables =
    !model.parses && sentences.every(({ entities, tree }) => entities.length === 0 && !tree);
  const sentenceView = (sentence, index) => html("article",
    { class: "sentence", "aria-label": `Sentence ${index + 1}` },
    markedText(sentence, sliceSource, colourOf),
    model.parses && treeView(sentence),
    sentence.tree && listing("Brackets", indented(sentence.tree)),
    fold(`Table of ${countOf(sentence.words.length, "word")}`, () => wordTable(sentence.words),
      hasOnlyTables));
  const list = html("div");
  const more = paged(list, sentences, sentenceView, WORDS_PER_PAGE,
    ({ words }) => words.length + SENTENCE_COST);
  const { conllu } = result;
  const card = html("div", { class: "card" },
    heading("Sentences", conllu ? copyButton("CoNLL-U", conllu) : null),
    notesOf(result), list, more);
  return {
    nodes: conllu ? [card, foldedListing("CoNLL-U", conllu)] : [card],
    status: summaryOf(countOf(sentences.length, "sentence"), [result]),
  };
}
