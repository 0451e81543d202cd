#pragma once

#include <string_view>

namespace xtrain {

constexpr std::string_view kRunPageStyle = R"(
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2230; --soft: #636c7c;
        --rule: #e3e6eb; --good: #13794a; --bad: #d12f3f; --doubt: #b26a00; }
.run0 { color: #2f6fed; } .run1 { color: #e8710a; } .run2 { color: #12a071; }
.run3 { color: #d6409f; } .run4 { color: #8e5cf0; } .run5 { color: #0fa3c2; }
.run6 { color: #b59a00; } .run7 { color: #a8664a; } .rest { color: #8b93a1; opacity: 0.4; }
@media (prefers-color-scheme: dark) {
  :root { --page: #11141a; --card: #1a1e26; --ink: #e4e8ef; --soft: #98a1b1;
          --rule: #2c323d; --good: #56d399; --bad: #ff7580; --doubt: #f0b445; }
  .run0 { color: #6499ff; } .run4 { color: #ab87ff; }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page);
       max-width: 76rem; margin: 2.5rem auto; padding: 0 1.2rem; }
h1 { font-size: 1.8rem; letter-spacing: -0.02em; margin: 0; overflow-wrap: anywhere; }
h2 { font-size: 1.05rem; margin: 0 0 0.7rem; }
small, dt, .key, .note { color: var(--soft); font-size: 0.82rem; font-weight: normal; }
code, pre, .settings td { font: 0.8rem/1.5 ui-monospace, monospace; }
section { background: var(--card); border: 1px solid var(--rule); border-radius: 10px;
          margin: 1.2rem 0; padding: 1.1rem 1.4rem; }
.scroll { overflow-x: auto; }
.note { border-left: 3px solid var(--doubt); margin: 0.6rem 0; padding-left: 0.7rem;
        overflow-wrap: anywhere; }

table { border-collapse: collapse; width: 100%; font-size: 0.9rem; }
th, td { padding: 0.4rem 0.7rem; text-align: left; font-weight: 500; }
th:first-child { padding-left: 0; white-space: nowrap; }
tr + tr { border-top: 1px solid var(--rule); }
tr:first-child { color: var(--soft); font-size: 0.82rem; vertical-align: bottom; }
.scores td, .scores th + th { text-align: right; font-variant-numeric: tabular-nums; }
.scores td { font-weight: normal; }
.scores .top { color: var(--good); font-weight: 600; }
.settings td { min-width: 5rem; overflow-wrap: anywhere; }
.badge i { display: inline-block; width: 0.65em; height: 0.65em; margin-right: 0.5em;
           border-radius: 50%; background: currentColor; }
.pill { color: var(--doubt); border: 1px solid; border-radius: 1em; font-size: 0.72rem;
        margin-left: 0.7em; padding: 0.05em 0.6em; }
.pill.best { color: var(--good); }

.legend { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.2rem 1.2rem;
          font-size: 0.85rem; margin: 0.4rem 0 1rem; }
.key svg { width: 1rem; margin-right: 0.3em; vertical-align: -0.2em; fill: currentColor; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr));
          gap: 1.3rem 1rem; }
.chart { margin: 0; }
.chart figcaption { font-size: 0.88rem; font-weight: 600; margin-bottom: 0.2rem; }
.chart svg { overflow: visible; }
.chart text { font-size: 11px; fill: var(--soft); text-anchor: middle; }
.chart .y { text-anchor: end; dominant-baseline: central; }
.grid { stroke: var(--rule); }
polyline { fill: none; stroke: currentColor; stroke-width: 1.7; stroke-linejoin: round; }
.rest polyline { stroke-width: 1; }
.chart g:hover { opacity: 1; }
.chart g:hover polyline { stroke-width: 3; }
.dot { fill: currentColor; stroke: transparent; stroke-width: 8; }
.event { fill: currentColor; stroke: var(--card); stroke-width: 2; paint-order: stroke; }

summary { cursor: pointer; padding: 0.3rem 0; overflow-wrap: anywhere; }
summary .badge { font-weight: 600; margin: 0 0.4em 0 0.2em; }
summary small { margin-left: 0.4em; }
pre { background: var(--page); border-radius: 6px; margin: 0.3rem 0; padding: 0.7rem 0.9rem;
      white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 16; }
.sample { border-top: 1px solid var(--rule); margin: 0; padding: 0.7rem 0; }
dl { display: grid; grid-template-columns: 6rem 1fr; align-items: baseline; }
dd { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
dd:last-child { font-weight: 600; }
.blocks { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 1rem; }

.tree { display: block; }
.tree text { fill: currentColor; text-anchor: middle; font-size: 11px; }
.tree .word { font-size: 14px; }
.arc, .tag { color: var(--soft); }
.arc path { fill: none; stroke: currentColor; }
.arc .tip { fill: currentColor; }
.arc text { stroke: var(--card); stroke-width: 3; paint-order: stroke; }
.wrong-head { color: var(--bad); font-weight: 600; }
.wrong-head path:not(.tip) { stroke-width: 1.5; stroke-dasharray: 4 2; }
.wrong-label, .wrong-tag { color: var(--doubt); font-weight: 600; }
)";

}  // namespace xtrain
