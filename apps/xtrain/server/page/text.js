// Directions, offsets and wording.

const LETTERS = /\p{L}/gu;
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

// The direction of most letters. The browser would go by the first, which may be a Latin name's.
export function directionOf(text) {
  const letters = text.slice(0, 2000).match(LETTERS) ?? [];
  const count = letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length;
  return 2 * count > letters.length ? "rtl" : "ltr";
}

// The attributes of an element that holds a user's text, whose language is not known.
export function passage(text, className = "") {
  return { class: `passage ${className}`.trim(), dir: directionOf(text), lang: "" };
}

// Gives a function that slices by code points, as the server counts, not by UTF-16 units.
export function slicerOf(text) {
  const characters = Array.from(text);
  return (start, end) => characters.slice(start, end).join("");
}

export function countOf(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function scoreText(score) {
  return score === null ? "" : score.toFixed(2).replace("-", "−");
}
