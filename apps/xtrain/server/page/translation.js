// Shows each paragraph beside its translation, with the sentences of both linked.
import { copyButton, heading } from "./copying.js";
import { fold, html } from "./dom.js";
import { notesOf, summaryOf } from "./notes.js";
import { paged } from "./paging.js";
import { countOf, passage, scoreText, slicerOf } from "./text.js";

const SENTENCES_PER_ROW = 50;
const SENTENCES_PER_PAGE = 200;

// The sentences of a paragraph, each with what stands before it on either side.
function pairsOf({ source, text, segments }) {
  const slice = slicerOf(source);
  let sourceDone = 0;
  let targetDone = 0;
  const pairs = segments.map((segment) => {
    const sourceGap = slice(sourceDone, segment.start);
    // The server keeps a gap, except that it adds or drops a space as the script requires.
    const fits = (gap) => text.startsWith(gap + segment.text, targetDone);
    const targetGap = [sourceGap, " ", ""].find(fits) ?? " ";
    sourceDone = segment.end;
    targetDone += targetGap.length + segment.text.length;
    const own = slice(segment.start, segment.end);
    return { sourceGap, targetGap, source: own, target: segment.text, score: segment.score };
  });
  return { pairs, rest: slice(sourceDone) };
}

// A very long paragraph takes several rows, so that it too can be shown a page at a time.
function rowsOf(result) {
  const { pairs, rest } = pairsOf(result);
  const rows = [];
  do {
    const start = rows.length * SENTENCES_PER_ROW;
    rows.push({ result, pairs: pairs.slice(start, start + SENTENCES_PER_ROW), rest: "" });
  } while (rows.length * SENTENCES_PER_ROW < pairs.length);
  rows[0].isFirst = true;
  Object.assign(rows.at(-1), { rest, isLast: true });
  return rows;
}

function linkedSentences({ source, target, score }) {
  const spans = [source, target].map((text) => html("span", { class: "segment" }, text));
  spans[0].tabIndex = 0;
  if (score !== null) spans[1].title = `Log-probability ${scoreText(score)}`;
  const marks = { pointerenter: true, focus: true, pointerleave: false, blur: false };
  for (const [type, isOn] of Object.entries(marks)) {
    const mark = () => spans.forEach((span) => span.classList.toggle("marked", isOn));
    for (const span of spans) span.addEventListener(type, mark);
  }
  // A finger cannot hover, so a tap on the translation gives its source the focus.
  spans[1].addEventListener("click", () => {
    if (getSelection().isCollapsed) spans[0].focus({ preventScroll: true });
  });
  return spans;
}

export function bestList(candidates, isOpen) {
  const item = ({ text, score }) => html("li", {}, html("div", { class: "bar" },
    html("span", passage(text), text), html("span", { class: "score" }, scoreText(score))));
  const list = () => html("ol", { class: "candidates" }, candidates.map(item));
  return candidates.length > 1 && fold(`The ${candidates.length} best`, list, isOpen);
}

function rowView({ result, pairs, rest, isFirst, isLast }, isOnly) {
  const source = html("p", passage(result.source, "source"));
  const target = html("p", passage(result.text, "target"));
  for (const pair of pairs) {
    const spans = linkedSentences(pair);
    source.append(pair.sourceGap, spans[0]);
    target.append(pair.targetGap, spans[1]);
  }
  source.append(rest);
  target.append(rest);
  return html("div", { class: "pair" }, source, html("div", {},
    target, isFirst && notesOf(result), isLast && bestList(result.candidates, isOnly)));
}

export function translationView(results) {
  const rows = results.filter((result) => result.source.trim()).flatMap(rowsOf);
  const list = html("div");
  const more = paged(list, rows, (row) => rowView(row, rows.length === 1), SENTENCES_PER_PAGE,
    (row) => row.pairs.length + 1);
  const whole = results.map((result) => result.text).join("\n");
  const headings = html("div", { class: "pair headings" },
    heading("Source"), heading("Translation", copyButton("translation", whole)));
  const count = results.reduce((sum, result) => sum + result.segments.length, 0);
  return {
    nodes: [html("div", { class: "card" }, headings, list, more)],
    status: summaryOf(countOf(count, "sentence"), results),
  };
}
