// Shows the text of a sentence with its entities marked.
import { html } from "./dom.js";
import { paged } from "./paging.js";
import { passage } from "./text.js";

const COLOURS = 6;
const MARKS_PER_PAGE = 500;

// Gives each type of entity a colour, in the order in which they first come.
export function palette() {
  const numbers = new Map();
  return (type) => {
    if (!numbers.has(type)) numbers.set(type, numbers.size % COLOURS);
    return `colour${numbers.get(type)}`;
  };
}

// Divides the text at the entities. Annotated input has no offsets, so its words stand in for it.
function piecesOf(sentence, entities, sliceSource) {
  const hasOffsets = sentence.start !== null;
  const sliceWords = (start, end) =>
    sentence.words.slice(start, end).map((word) => `${word.form} `).join("");
  const slice = hasOffsets ? sliceSource : sliceWords;
  let done = sentence.start ?? 0;
  const pieces = entities.map((entity) => {
    const [start, end] =
      hasOffsets ? [entity.start, entity.end] : [entity.first_word - 1, entity.last_word];
    // Two entities have the same place if they are words of one token that they do not spell.
    const piece = { before: slice(done, start), text: slice(Math.max(done, start), end) };
    done = end;
    return { ...piece, type: entity.type };
  });
  return [...pieces, { before: slice(done, sentence.end ?? sentence.words.length) }];
}

// Puts the entities into lines in which none overlap: one for each column and depth of nesting.
function linesOf(entities) {
  const lines = [];
  const outerFirst = (a, b) => a.first_word - b.first_word || b.last_word - a.last_word;
  for (const column of new Set(entities.map((entity) => entity.column))) {
    const own = [];
    for (const entity of entities.filter((other) => other.column === column).sort(outerFirst)) {
      const free = own.find((line) => line.at(-1).last_word < entity.first_word);
      if (free) free.push(entity);
      else own.push([entity]);
    }
    lines.push(...own);
  }
  return lines;
}

export function markedText(sentence, sliceSource, colourOf) {
  const pieceView = ({ before, text, type }) => html("span", {}, before,
    type !== undefined && html("mark", { class: colourOf(type) },
      text, html("bdi", { class: "type" }, type)));
  const lines = linesOf(sentence.entities);
  return (lines.length > 0 ? lines : [[]]).flatMap((entities) => {
    const line = html("p", passage(sentence.text, "entities"));
    const more = paged(line, piecesOf(sentence, entities, sliceSource), pieceView, MARKS_PER_PAGE);
    return [lines.length > 1 && html("p", { class: "hint" }, entities[0].column), line, more];
  });
}
