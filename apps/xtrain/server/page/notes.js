// Says when a result is not all that was asked for.
import { html } from "./dom.js";

const STATUS_NOTES = {
  cropped: "Cropped: this text is too long for the model, which saw only its start.",
  skipped: "Skipped: this text, or a part of it, is over the model's limit " +
    "(max_src_len or max_num_sents).",
};

export function note(text) {
  return html("p", { class: "note" }, text);
}

export function notesOf(result) {
  const isCutOff = result.candidates?.[0]?.reached_limit;
  const cutOff = isCutOff && "Cut off: the output reached the search's limit of length.";
  return [STATUS_NOTES[result.status], cutOff].filter(Boolean).map(note);
}

// A result's own note may be pages away, so the status line counts them.
export function summaryOf(done, results) {
  const counts = Object.keys(STATUS_NOTES).map((status) => {
    const count = results.filter((result) => result.status === status).length;
    return count > 0 && `${count} ${status}`;
  });
  return [done, ...counts].filter(Boolean).join(" · ");
}
