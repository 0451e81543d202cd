// Draws a dependency tree as arcs over a row of words. Lengths are in pixels.
import { svg } from "./dom.js";

const WORD_GAP = 20;
const LEVEL_HEIGHT = 22;
const CORNER = 9;
// An arc leaves its head this far from the middle, where the head's own arrow arrives.
const FOOT = 7;
const LONG_ARC = 160;
const WORD_HEIGHT = 26;
const TAG_HEIGHT = 21;

// Text has a width only while it is in the document.
function widthsOf(texts) {
  const ruler = svg("svg", { class: "tree ruler" }, texts);
  document.body.append(ruler);
  const widths = new Map(texts.map((text) => [text, text.getBBox().width]));
  ruler.remove();
  return widths;
}

// Each arc stands one level above all the shorter ones that it overlaps.
function arcsOf(words) {
  const arcs = words.flatMap(({ head }, word) => {
    if (!head) return [];
    const ends = [word, head - 1];
    return { word, head: head - 1, first: Math.min(...ends), last: Math.max(...ends) };
  });
  arcs.sort((a, b) => a.last - a.first - (b.last - b.first));
  const levelAfterWord = words.map(() => 0);
  for (const arc of arcs) {
    arc.level = 1 + Math.max(0, ...levelAfterWord.slice(arc.first, arc.last));
    levelAfterWord.fill(arc.level, arc.first, arc.last);
  }
  return arcs;
}

// The middles of the words in reading order, far enough apart for them and for the arcs' labels.
function middlesOf(widths, arcs, labelWidthOf) {
  const middles = [];
  let edge = 0;
  for (const [i, width] of widths.entries()) {
    const needs = arcs.filter((arc) => arc.last === i && arc.first < i)
      .map((arc) => middles[arc.first] + labelWidthOf(arc) + FOOT + 2 * CORNER + 4);
    middles.push(Math.max(edge + (WORD_GAP + width) / 2, ...needs));
    edge = middles[i] + (WORD_GAP + width) / 2;
  }
  return { middles, width: Math.ceil(edge) };
}

function place(text, x, y) {
  text.setAttribute("x", x);
  text.setAttribute("y", y);
  return text;
}

function arcPath(from, to, top, bottom) {
  const turn = Math.sign(to - from) * CORNER;
  return `M${from} ${bottom}V${top + CORNER}q0 ${-CORNER} ${turn} ${-CORNER}` +
    `H${to - turn}q${turn} 0 ${turn} ${CORNER}V${bottom - 4}`;
}

// The middle of a long arc may be scrolled out of view, so its label stays by the dependent.
function labelMiddle(from, to, width) {
  if (Math.abs(from - to) < LONG_ARC + width) return (from + to) / 2;
  return to + Math.sign(from - to) * (CORNER + 4 + width / 2);
}

function describe(words) {
  const relation = ({ form, head, deprel }) =>
    head ? `${form}: ${deprel ?? "dependent"} of ${words[head - 1].form}` : `${form}: root`;
  return words.map(relation).join("; ");
}

export function drawTree(words, direction) {
  const parts = words.map((word) => ({
    form: svg("text", { class: "form", direction, lang: "" }, word.form),
    tag: svg("text", { class: "tag" }, word.upos ?? word.xpos),
    label: svg("text", { class: "label" }, word.deprel),
  }));
  const widths = widthsOf(parts.flatMap(Object.values));
  const arcs = arcsOf(words);
  const columnWidths = parts.map(({ form, tag, label }, i) =>
    Math.max(widths.get(form), widths.get(tag), words[i].head ? 0 : widths.get(label)));
  const labelWidthOf = (arc) => widths.get(parts[arc.word].label);
  const { middles, width } = middlesOf(columnWidths, arcs, labelWidthOf);
  const xs = middles.map((middle) => (direction === "rtl" ? width - middle : middle));
  const rootLevel = 1 + Math.max(0, ...arcs.map((arc) => arc.level));
  const bottom = (rootLevel + 1) * LEVEL_HEIGHT;
  const topOf = (level) => bottom - level * LEVEL_HEIGHT - 6;

  const lines = svg("g");
  const groups = parts.map(({ form, tag, label }, i) => {
    const arc = arcs.find(({ word }) => word === i);
    const to = xs[i];
    const from = arc ? xs[arc.head] + Math.sign(to - xs[arc.head]) * FOOT : to;
    const top = topOf(arc?.level ?? rootLevel);
    const line = svg("g", { class: "arc" },
      svg("path", { d: arc ? arcPath(from, to, top, bottom) : `M${to} ${top}V${bottom - 4}` }),
      svg("path", { class: "tip", d: `M${to} ${bottom}l-3.5 -7h7z` }));
    lines.append(line);
    // The labels come after all the lines, each on a patch that hides any line behind it.
    const patchWidth = widths.get(label) && widths.get(label) + 6;
    const middle = labelMiddle(from, to, patchWidth);
    const group = svg("g", { class: "word" },
      svg("rect", { x: middle - patchWidth / 2, y: top - 8, width: patchWidth, height: 16 }),
      place(label, middle, top + 4),
      place(form, to, bottom + WORD_HEIGHT - 4),
      place(tag, to, bottom + WORD_HEIGHT + TAG_HEIGHT - 4));
    for (const [type, isOn] of [["pointerenter", true], ["pointerleave", false]]) {
      group.addEventListener(type, () => {
        for (const node of [line, group]) node.classList.toggle("marked", isOn);
      });
    }
    return group;
  });
  const height = bottom + WORD_HEIGHT + TAG_HEIGHT + 4;
  const attributes = { class: "tree", width, height, role: "img", "aria-label": describe(words) };
  return svg("svg", attributes, lines, groups);
}
