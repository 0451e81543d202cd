// Shows a long list a page at a time, so that the browser stays responsive.
import { html } from "./dom.js";

// Fills `list` with what `render` makes of the items, and returns the button for the next page,
// which hides after the last. The costs of a page's items add up to about `budget`.
export function paged(list, items, render, budget, cost = () => 1) {
  const button = html("button", { type: "button", class: "more" });
  let shown = 0;
  const showPage = () => {
    const nodes = [];
    for (let spent = 0; shown < items.length && spent < budget; ++shown) {
      spent += cost(items[shown]);
      nodes.push(render(items[shown], shown));
    }
    list.append(...nodes);
    button.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    button.hidden = shown === items.length;
    return nodes[0];
  };
  button.addEventListener("click", () => {
    const first = showPage();
    if (!first.hasAttribute("tabindex")) first.tabIndex = -1;
    first.focus();
  });
  showPage();
  return button;
}
