// The report's style sheet. Its three colours stay apart for colour-blind readers.
#pragma once

namespace evenly::cli {

constexpr const char *report_style = R"css(
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2430; --soft: #5a6575;
  --rule: #e1e5ea; --blue: #1f63b5; --green: #12876a; --orange: #cf6208; --red: #bd2c3b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --card: #1b212a; --ink: #e7ebf0; --soft: #a0abb9; --rule: #303946;
    --blue: #6aa9f4; --green: #46c9a4; --orange: #f5a04c; --red: #f7808c; } }
* { box-sizing: border-box; print-color-adjust: exact; }
body { max-width: 1040px; margin: 0 auto; padding: 36px 24px; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; line-height: 1.25; }
h2 { margin: 0; font-size: 18px; }
h3 { margin: 8px 0 0; font-size: 14px; text-align: center; }
p { margin: 2px 0 10px; color: var(--soft); }
ul { margin: 6px 0 0; padding-left: 20px; }
footer { margin-top: 18px; color: var(--soft); font-size: 13px; }
section { margin-top: 16px; padding: 18px 22px; background: var(--card); break-inside: avoid;
  border: 1px solid var(--rule); border-radius: 10px; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr));
  column-gap: 16px; }
.blue { --colour: var(--blue); } .green { --colour: var(--green); }
.orange { --colour: var(--orange); } .red { --colour: var(--red); }
.verdict { border-left: 6px solid var(--colour); }
.verdict h2 { color: var(--colour); font-size: 24px; }
.verdict h2::first-letter { text-transform: uppercase; }
.verdict p { color: var(--ink); }
.facts { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 10px 28px;
  color: var(--soft); font-size: 13px; }
section .facts { justify-content: flex-start; column-gap: 44px; }
.facts b { display: block; color: var(--ink); font-size: 22px; font-weight: 600; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; overflow-wrap: break-word;
  font-variant-numeric: tabular-nums; }
th, td { padding: 5px 0 5px 14px; text-align: right; }
th:first-child, td:first-child { padding-left: 0; }
th { color: var(--soft); font-size: 13px; font-weight: 600; }
td { border-top: 1px solid var(--rule); }
td b { color: var(--colour); white-space: nowrap; }
.text { text-align: left; }
.classes { display: grid; grid-template-columns: repeat(auto-fill, minmax(175px, 1fr));
  gap: 8px 16px; margin-top: 8px; font-size: 14px; }
.bar { display: flex; align-items: center; gap: 6px; font-size: 12px;
  line-height: 14px; white-space: nowrap; }
.bar i { height: 9px; border-radius: 2px; background: var(--colour); }
.legend { display: flex; flex-wrap: wrap; gap: 0 18px; font-size: 13px; }
.legend i { display: inline-block; width: 11px; height: 11px; margin-right: 6px;
  border-radius: 3px; background: var(--colour); }
svg { display: block; width: 100%; overflow: visible; font-size: 12px; fill: var(--soft); }
.middle { text-anchor: middle; } .end { text-anchor: end; } .title { fill: var(--ink); }
.grid { stroke: var(--rule); } .axis { stroke: var(--soft); }
.mark { stroke: var(--soft); stroke-dasharray: 4 3; }
.curve { fill: none; stroke: var(--colour); stroke-width: 2.2; stroke-linejoin: round;
  stroke-linecap: round; }
.bins { fill: var(--colour); fill-opacity: .13; stroke: var(--colour); stroke-width: 1.6; }
.dots { stroke: var(--colour); stroke-width: 4.5; stroke-linecap: round; }
.large { stroke-width: 9; }
.interval { stroke: var(--colour); stroke-width: 2; opacity: .5; }
.grey { --colour: var(--soft); opacity: .45; }
rect { fill: var(--colour); }
.stacks td[data-name] { white-space: nowrap; }
.stacks td.long { text-align: left; overflow-wrap: anywhere; }
td span { display: block; color: var(--soft); font-size: 12px; }
.narrow { display: none; }
@media (max-width: 760px) {
  body { padding: 18px 8px; } section { padding: 14px; }
  .wide, .stacks tr:first-child { display: none; } .narrow { display: block; }
  .stacks tr { display: flex; flex-wrap: wrap; gap: 0 14px; padding: 8px 0;
    border-top: 1px solid var(--rule); }
  .stacks td { padding: 0; border: 0; }
  .stacks td.long { width: calc(100% - 44px); }
  .stacks .long ~ .long { color: var(--soft); }
  .stacks td[data-name]::before { content: attr(data-name) " "; color: var(--soft); } }
)css";

} // namespace evenly::cli
