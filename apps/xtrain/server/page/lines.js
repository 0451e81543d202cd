// Shows the models that answer line by line: with a graph, a score or labels.
import { copyButton, heading, listing } from "./copying.js";
import { html } from "./dom.js";
import { notesOf, summaryOf } from "./notes.js";
import { paged } from "./paging.js";
import { countOf, passage, scoreText } from "./text.js";
import { bestList } from "./translation.js";

const LINES_PER_PAGE = 100;

function linesView(results, title, button, answerOf) {
  const row = (result) => html("div", { class: "pair" },
    html("p", passage(result.source, "source"), result.source),
    html("div", {}, result.text !== null && answerOf(result), notesOf(result)));
  const list = html("div");
  const more = paged(list, results, row, LINES_PER_PAGE);
  const headings = html("div", { class: "pair headings" }, heading("Text"), heading(title, button));
  return {
    nodes: [html("div", { class: "card" }, headings, list, more)],
    status: summaryOf(countOf(results.length, "line"), results),
  };
}

export function graphsView(results) {
  const button = copyButton("PENMAN", results.map((result) => result.text).join(""));
  const withoutComments = (text) => text.replace(/^(#[^\n]*\n)+/, "").trimEnd();
  return linesView(results, "Graph", button,
    ({ text }) => listing("PENMAN", withoutComments(text)));
}

export function scoresView(results) {
  const button = copyButton("scores", results.map((result) => result.score).join("\n"));
  return linesView(results, "Log-probability", button,
    ({ score }) => html("p", { class: "passage score" }, scoreText(score)));
}

export function labelsView(results) {
  const button = copyButton("output", results.map((result) => result.text).join("\n"));
  return linesView(results, "Output", button, ({ text, candidates }) =>
    html("div", {}, html("p", passage(text, "target"), text), bestList(candidates, false)));
}
