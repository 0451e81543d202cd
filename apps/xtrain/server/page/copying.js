// Offers output to copy.
import { fold, html, scroller } from "./dom.js";
import { note } from "./notes.js";

const MOST_CHARACTERS_SHOWN = 50_000;

// Browsers have navigator.clipboard only on localhost and over HTTPS, but this works everywhere.
function copy(text) {
  const provide = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", provide);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", provide);
  return isCopied;
}

export function copyButton(what, text) {
  const label = `Copy ${what}`;
  const button = html("button", { type: "button", class: "copy", "aria-live": "polite" }, label);
  button.addEventListener("click", () => {
    button.textContent = copy(text) ? "Copied" : "The browser refused to copy";
    setTimeout(() => { button.textContent = label; }, 2000);
  });
  return button;
}

export function listing(format, text) {
  const shown = scroller(format, html("pre", { lang: "" }, text.slice(0, MOST_CHARACTERS_SHOWN)));
  const isCut = text.length > MOST_CHARACTERS_SHOWN;
  return html("div", { class: "listing" }, shown,
    isCut && note("Only the start is shown. The button copies all of it."));
}

export function foldedListing(format, text) {
  return html("div", { class: "card raw" }, fold(format, () => listing(format, text)));
}

export function heading(title, button) {
  return html("div", { class: "bar heading" }, html("h2", {}, title), button);
}
