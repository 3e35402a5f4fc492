// The page's style sheet.
#pragma once

namespace gpuproof::report::html {

inline constexpr const char *Style = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f9fafb; --line: #dde1e6; --ink: #1b1f24; --dim: #5c6672;
  --green: #17753a; --red: #c0262d; --amber: #8f5f00; --violet: #7146c7;
  --first: #0b63c9; --second: #b34f00;
  --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1216; --card: #181c22; --well: #13171c; --line: #2e353e; --ink: #e4e8ed; --dim: #98a3b0;
    --green: #56c878; --red: #ff7b7b; --amber: #e3b341; --violet: #b99aff;
    --first: #6cb2ff; --second: #ffa657;
  }
}
* { box-sizing: border-box; --tint: color-mix(in srgb, var(--hue, var(--dim)) 14%, var(--card)); }
.proved, .added { --hue: var(--green); }
.bug, .error, .removed, .nobody { --hue: var(--red); }
.conditional, .warning { --hue: var(--amber); }
.unknown { --hue: var(--violet); }
.note, .excused { --hue: var(--dim); }
.first { --hue: var(--first); }
.second { --hue: var(--second); }

body {
  max-width: 74rem; margin: 0 auto; padding: 1.5rem 1.25rem; overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, sans-serif; background: var(--page); color: var(--ink);
}
code { font: 13px/1.55 var(--mono); }
a { color: inherit; text-decoration-color: var(--dim); text-underline-offset: 3px; }
h1 { margin: 0; font-size: 1.5rem; }
h2, h3 { display: inline; margin: 0; font-size: 1.05rem; }
h3 { font-size: 1rem; }
p, ul, figure { margin: 0; }
ul { padding-left: 1.1rem; }
footer, .place, figcaption, dt, th { color: var(--dim); font-size: 13px; }
.place { font-family: var(--mono); }
.badge {
  padding: 1px .6em; border-radius: 1em; font-size: 13px; font-weight: 600; white-space: nowrap;
  background: var(--tint); color: var(--hue);
}
.title { display: flex; flex-wrap: wrap; align-items: baseline; gap: .25rem .6rem; }
.title .place { margin-left: auto; }
header .title { margin: .5rem 0 .75rem; }
.bar { display: flex; gap: 2px; height: 8px; border-radius: 4px; overflow: hidden; }
.bar span { min-width: 4px; background: var(--hue); }

section {
  margin: 1.25rem 0; padding: 1rem 1.25rem;
  border: 1px solid var(--line); border-radius: 8px; background: var(--card);
}
section.kernel { border-left: 4px solid var(--hue); }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .3rem .75rem .3rem 0; text-align: left; vertical-align: baseline; }
td { border-top: 1px solid var(--line); }
th:first-child { width: 7.25rem; }
th.wide { width: 42%; }
dl { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr); gap: .3rem .75rem; margin: .75rem 0 0; }
.changes dl { margin: 0; }
dt { padding-top: 2px; }
dd { margin: 0; }
.paste { display: block; width: fit-content; padding: 2px .5rem; background: var(--tint); user-select: all; }
details { margin-top: 1rem; padding-top: .75rem; border-top: 1px solid var(--line); }
summary { cursor: pointer; }
.quiet { color: var(--dim); font-size: 13px; }
summary .title { display: inline-flex; width: calc(100% - 1.4rem); }

.timeline, .patch {
  margin: .75rem 0; overflow: hidden;
  border: 1px solid var(--line); border-radius: 6px; background: var(--well);
}
.patch { margin: .3rem 0; }
.row { display: flex; color: var(--dim); }
.row.hit { color: var(--ink); background: var(--card); }
.source { display: flex; flex: 1; min-width: 0; }
.number {
  flex: none; width: 3.2rem; padding-right: .75rem; text-align: right;
  font: 12px/22px var(--mono); color: var(--dim); user-select: none;
}
.text { flex: 1; min-width: 0; padding-right: .5rem; line-height: 22px; }
.text > code { white-space: pre-wrap; }
.row:not(.aside) .text > code { display: block; padding-left: 6ch; text-indent: -6ch; line-height: inherit; }
.nested { margin-left: calc(var(--depth) * 1.25rem); padding-left: .6rem; border-left: 2px solid var(--line); }
.aside { font-size: 12px; }
mark { --hue: var(--red); border-bottom: 2px solid var(--hue); background: var(--tint); color: inherit; }
.remark { width: fit-content; margin: 1px 0 4px 1rem; padding: 0 .5rem; border-left: 2px solid var(--dim); font-size: 13px; }
.patch .source { background: var(--tint); }

.lane { position: relative; flex: 0 0 13.5rem; min-width: 0; padding: 0 .4rem 0 1.6rem; color: var(--hue); font-size: 13px; }
.source + .lane { border-left: 1px solid var(--line); }
.lane.running::before, .lane.away::before {
  content: ""; position: absolute; top: 0; bottom: 0; left: 12px; border-left: 2px solid var(--hue);
}
.lane.away::before { border-left-style: dotted; }
.lane.last::before { bottom: auto; height: 11px; }
.lane span { position: relative; display: block; width: fit-content; line-height: 20px; margin: 1px 0; }
.lane span::before {
  content: ""; position: absolute; top: 5px; left: calc(8px - 1.6rem); box-sizing: border-box;
  width: 10px; height: 10px; border: 2px solid var(--hue); border-radius: 50%; background: var(--well);
}
.lane .step { padding: 0 .45rem; border-radius: 4px; background: var(--tint); font-weight: 600; }
.lane .step::before { background: var(--hue); box-shadow: 0 0 0 3px var(--tint); }
.heads { border-bottom: 1px solid var(--line); }
.heads .lane { padding: .3rem .4rem .3rem .6rem; }
.heads .lane::before { display: none; }

.evidence { display: flex; flex-wrap: wrap; align-items: flex-start; gap: .75rem 2rem; }
.evidence dl { flex: 1 1 26rem; min-width: 0; margin: 0; }
.cells { max-width: 100%; }
.cells svg { display: block; max-width: 100%; }
.cells text { font: 13px var(--mono); text-anchor: middle; dominant-baseline: central; fill: var(--dim); }
.cells rect { fill: var(--well); stroke: var(--line); }
.cells .touched { --hue: var(--red); }
.cells rect.touched { fill: var(--tint); stroke: var(--hue); stroke-width: 1.5; }
.cells rect.missing { fill: none; stroke-dasharray: 4 3; }
.cells text.touched { font-weight: 700; }
.cells text.touched, .cells g text, .cells path { fill: var(--hue); }

@media (max-width: 52rem) {
  body { padding: 1rem .5rem; }
  section { padding: .75rem .6rem; }
  dl { grid-template-columns: minmax(0, 1fr); gap: 0; }
  dt { margin-top: .4rem; }
  .title .place { flex-basis: 100%; }
  .wide, .heads .source, .lane:empty, .lane::before { display: none; }
  .row { flex-wrap: wrap; }
  code { font-size: 12px; }
  .source { flex-basis: 100%; }
  .number { width: 2.3rem; padding-right: .5rem; }
  .nested { margin-left: calc(var(--depth) * .5rem); }
  .lane { flex-basis: 50%; padding-bottom: 3px; }
  .source + .lane { border-left: none; }
  .lane.second { margin-left: auto; }
}
@media print { details, .kernel.proved { break-inside: avoid; } }
)css";

} // namespace gpuproof::report::html
