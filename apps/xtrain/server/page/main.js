// Connects the forms to the server, and shows the answer to the latest request.
import { KeyError, listModels, predict, useKey } from "./api.js";
import { html } from "./dom.js";
import { taskOf } from "./tasks.js";

const ui = Object.fromEntries(Array.from(document.querySelectorAll("[id]"), (n) => [n.id, n]));
let models = [];
let latest = new AbortController();

const chosenModel = () => models[ui.model.selectedIndex];

function show({ nodes = [], status = "", error = "", isBusy = false }) {
  if (!isBusy) ui.results.replaceChildren(...nodes);
  ui.results.setAttribute("aria-busy", isBusy);
  ui.status.textContent = status;
  ui.error.textContent = error;
}

function fail(error) {
  show({ error: error.message });
  if (!(error instanceof KeyError)) return;
  ui.unlock.hidden = false;
  ui.key.focus();
}

function chooseModel() {
  latest.abort();
  const task = taskOf(chosenModel());
  ui.run.textContent = task.verb;
  ui.advice.textContent = task.advice;
  ui["tag-field"].hidden = !task.takesTag;
  ui.tag.value = "";
  show({});
}

async function loadModels() {
  try {
    models = await listModels();
  } catch (error) {
    fail(error);
    return;
  }
  const options = models.map((model) =>
    html("option", { value: model.name }, `${model.name} · ${taskOf(model).name}`));
  ui.model.replaceChildren(...options);
  ui.unlock.hidden = true;
  ui.ask.hidden = false;
  chooseModel();
  ui.text.focus();
}

async function run() {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  if (!ui.text.value.trim()) {
    show({ status: "Type or paste some text first." });
    ui.text.focus();
    return;
  }
  const model = chosenModel();
  const task = taskOf(model);
  const inputs = task.inputsOf(ui.text.value);
  show({ status: "Working…", isBusy: true });
  try {
    const request = { model: model.name, inputs, src_tag: ui.tag.value.trim() || null };
    const results = await predict(request, signal);
    // The server leaves out the source of what comes after max_num_sents.
    for (const result of results) result.source ||= inputs[result.index];
    if (!signal.aborted) show(task.view(results, model));
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
}

ui.model.addEventListener("change", chooseModel);
ui.ask.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
ui.text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
  event.preventDefault();
  run();
});
ui.unlock.addEventListener("submit", (event) => {
  event.preventDefault();
  useKey(ui.key.value);
  ui.key.value = "";
  loadModels();
});
loadModels();
