// Makes elements. A string among the children is always text, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// A box that scrolls, also by the arrow keys.
export function scroller(label, content, dir = "ltr") {
  const attributes = { class: "scroll", role: "group", tabindex: 0, "aria-label": label, dir };
  return html("div", attributes, content);
}

// A fold whose content is made when it is first opened.
export function fold(title, makeContent, isOpen = false) {
  const details = html("details", {}, html("summary", {}, title));
  details.open = isOpen;
  if (isOpen) details.append(makeContent());
  else details.addEventListener("toggle", () => details.append(makeContent()), { once: true });
  return details;
}

export function table(headings, body) {
  const cells = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("table", {}, html("thead", {}, html("tr", {}, cells)), body);
}
