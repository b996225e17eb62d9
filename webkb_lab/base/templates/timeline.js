"use strict";
const byId = (id) => document.getElementById(id);
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const format = (value) => value.toLocaleString("en", { maximumFractionDigits: 3 });
const yearName = (year) => (year < 0 ? `${-year} BC` : year);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const MEASURES = {
  Sum: sum,
  Mean: (values) => sum(values) / values.length,
  Highest: (values) => values.reduce((a, b) => Math.max(a, b)),
};

const periods = [...document.querySelectorAll(".period")].map((node) => ({
  node,
  start: Number(node.dataset.start),
  end: Number(node.dataset.end),
  name: node.querySelector("b").textContent,
  colour: node.style.getPropertyValue("--colour"),
  events: [...node.querySelectorAll(".event")].map((item) => ({
    node: item,
    year: Number(item.dataset.year),
    words: plain([...item.querySelectorAll(".year, .heading, .text")].map((part) => part.textContent).join(" ")),
    values: new Map(Object.entries(JSON.parse(item.dataset.values))),
  })),
}));
const events = periods.flatMap((period) => period.events);
const shownOf = (some) => some.filter((event) => !event.node.hidden);

function countText(all) {
  const shown = shownOf(all).length;
  const part = shown < all.length ? `${format(shown)} of ` : "";
  return `${part}${format(all.length)} ${all.length === 1 ? "event" : "events"}`;
}

function applyFilter() {
  const words = plain(byId("filter").value).split(/\s+/).filter(Boolean);
  for (const event of events) event.node.hidden = !words.every((word) => event.words.includes(word));
  const areFew = shownOf(events).length <= Number(byId("periods").dataset.mostOpen);
  for (const period of periods) {
    period.node.querySelector(".count").textContent = countText(period.events);
    period.node.hidden = shownOf(period.events).length === 0;
    if (areFew) period.node.open = true;
  }
  byId("shown").textContent = words.length ? countText(events) : "";
  drawCharts();
}

// Spaces and signs differ between an event and its page's text, so it is found by its letters.
function markSource(button) {
  const box = button.popoverTargetElement.querySelector("div");
  const text = box.textContent;
  const said = button.closest(".event").querySelector(".text").textContent;
  const letters = said.match(/[\p{L}\p{N}]/gu) ?? [];
  const parts = [letters.slice(0, 300), letters.slice(0, 40), letters.slice(-40), letters.slice(0, 15)];
  const patterns = parts.map((part) => new RegExp(part.join("[^\\p{L}\\p{N}]*"), "u"));
  const found = patterns.map((pattern) => pattern.exec(text)).find(Boolean);
  if (!found) return box.replaceChildren(text);
  const mark = document.createElement("mark");
  mark.textContent = found[0];
  box.replaceChildren(text.slice(0, found.index), mark, text.slice(found.index + found[0].length));
  requestAnimationFrame(() => mark.scrollIntoView({ block: "center" }));
}

byId("periods").addEventListener("click", ({ target }) => {
  if (target.matches("button.source")) markSource(target);
});

function openAt(period, year) {
  period.node.open = true;
  const first = shownOf(period.events).find((event) => event.year === year);
  (first || period).node.scrollIntoView();
}

function add(parent, tag, attributes, text = "") {
  const node = document.createElementNS(byId("overview").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// Round values from low to high: about `count` of them, and never closer than `least`.
function ticks(low, high, count, least) {
  const rough = Math.max((high - low) / count, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((n) => n * power).find((size) => size >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

function byYear(valueOf, measure) {
  const years = new Map();
  for (const event of shownOf(events)) {
    if (valueOf(event) === undefined) continue;
    if (!years.has(event.year)) years.set(event.year, []);
    years.get(event.year).push(valueOf(event));
  }
  return [...years].map(([year, values]) => ({ year, value: measure(values) }));
}

function drawBars(svg, bars, leastStep) {
  svg.replaceChildren();
  const [left, right, top, bottom] = [48, svg.clientWidth - 8, 22, svg.clientHeight - 22];
  const [first, last] = [periods[0].start - 0.5, periods.at(-1).end + 0.5];
  const values = bars.map((bar) => bar.value);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const levels = ticks(low, high > low ? high : 1, 4, leastStep);
  const x = (year) => left + ((right - left) * (year - first)) / (last - first);
  const y = (value) => bottom - ((bottom - top) * (value - levels[0])) / (levels.at(-1) - levels[0]);
  for (const level of levels) {
    add(svg, "line", { x1: left, x2: right, y1: y(level), y2: y(level) });
    const label = Math.abs(level) < 1e5 ? format(level) : level.toLocaleString("en", { notation: "compact" });
    add(svg, "text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, label);
  }
  for (const year of ticks(first, last, (right - left) / 60, 1)) {
    if (year > first && year < last) add(svg, "text", { x: x(year), y: bottom + 16, "text-anchor": "middle" }, yearName(year));
  }
  for (const period of periods) {
    const [from, width] = [x(period.start - 0.5), x(period.end + 0.5) - x(period.start - 0.5)];
    const band = add(svg, "rect", { class: "band", x: from, width, y: 0, height: bottom, fill: period.colour });
    add(band, "title", {}, period.name);
    band.addEventListener("click", () => openAt(period));
    if (width > 8 * period.name.length) add(svg, "text", { class: "name", x: from + width / 2, y: 14, "text-anchor": "middle" }, period.name);
  }
  const width = Math.min(Math.max(0.8 * (x(1) - x(0)), 2), 60);
  for (const { year, value } of bars) {
    const period = periods.find((found) => year <= found.end);
    const place = { x: x(year) - width / 2, width, y: y(Math.max(value, 0)), height: Math.max(Math.abs(y(value) - y(0)), 1) };
    const bar = add(svg, "rect", { class: "bar", ...place, fill: period.colour });
    add(bar, "title", {}, `${yearName(year)}: ${format(value)}`);
    bar.addEventListener("click", () => openAt(period, year));
  }
}

function drawCharts() {
  drawBars(byId("overview"), byYear(() => 1, sum), 1);
  if (!byId("chart")) return;
  const [column, measure] = [byId("column").value, MEASURES[byId("measure").value]];
  const names = [...byId("column").options].map((option) => option.value);
  for (const note of document.querySelectorAll(".doubt")) {
    note.hidden = note.dataset.column !== column && names.includes(note.dataset.column);
  }
  drawBars(byId("chart"), byYear((event) => event.values.get(column), measure), 0.001);
}

const areAllOpen = () => periods.every((period) => period.node.open);
const nameFoldButton = () => { byId("fold").textContent = areAllOpen() ? "Close all" : "Open all"; };

byId("tools").hidden = false;
byId("filter").addEventListener("input", applyFilter);
byId("fold").addEventListener("click", () => {
  const open = !areAllOpen();
  for (const period of periods) period.node.open = open;
});
for (const period of periods) period.node.addEventListener("toggle", nameFoldButton);
for (const choice of document.querySelectorAll("select")) choice.addEventListener("change", drawCharts);
new ResizeObserver(drawCharts).observe(byId("tools"));
nameFoldButton();
applyFilter();
