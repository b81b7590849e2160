// Builds the report from the data that report.cpp puts in the page. All text is set as text.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const lineColours = ["#1f6fb4", "#d9662b", "#2f9461", "#8a5cb8", "#b8373f", "#6b7783"];
const viridis = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const noValue = 255;
const daySeconds = 86400;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addSection(title) {
  const section = add(document.body, "section");
  add(section, "h2", {textContent: title});
  return section;
}

function addNote(parent, textContent) {
  return add(parent, "p", {className: "note", textContent});
}

function addTable(parent, {header, rows}) {
  const table = add(parent, "table");
  for (const cells of [header, ...rows]) {
    const row = add(table, "tr");
    for (const cell of cells) add(row, cells === header ? "th" : "td", {textContent: cell ?? ""});
  }
}

const brief = (value) => (value === null ? "none" : String(Number(value.toPrecision(3))));
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const timeText = (seconds, letters) =>
  new Date(seconds * 1000).toISOString().slice(0, letters).replace("T", " ");

function colourOf(share) {
  const place = Math.min(Math.max(share, 0), 1) * (viridis.length - 1);
  const low = Math.min(Math.floor(place), viridis.length - 2);
  return viridis[low].map((from, n) => from + (place - low) * (viridis[low + 1][n] - from));
}

function paint(canvas, colourAt) {
  const image = new ImageData(canvas.width, canvas.height);
  for (let n = 0; n < canvas.width * canvas.height; ++n) image.data.set([...colourAt(n), 255], 4 * n);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// Returns a function that labels the scale's two ends.
function addScale(parent) {
  const line = addNote(parent, "");
  const low = add(line, "span");
  paint(add(line, "canvas", {className: "scale", width: 64, height: 1}), (n) => colourOf(n / 63));
  const high = add(line, "span");
  return (least, most, unit) => {
    low.textContent = brief(Math.abs(least) < (most - least) / 1000 ? 0 : least);
    high.textContent = `${brief(most)} ${unit === "1" ? "" : unit}`;
  };
}

function timeAxis(min = Date.parse(data.summary.start) / 1000, max = Date.parse(data.summary.reached) / 1000) {
  const letters = max - min < 6 * daySeconds ? 16 : 10;
  const ticks = {maxRotation: 0, includeBounds: false};
  const unit = letters === 16 ? 3600 : daySeconds;
  ticks.stepSize = unit * Math.ceil((max - min) / unit / 5);
  ticks.callback = (seconds) => timeText(seconds, letters);
  return {type: "linear", min, max, ticks};
}

function addChart(parent, title, datasets, scales, plugins = []) {
  const box = add(parent, "div");
  add(box, "h3", {textContent: title});
  datasets.forEach((set, n) => {
    set.borderColor = set.backgroundColor = lineColours[n % lineColours.length];
  });
  const legend = {display: datasets.length > 1, labels: {boxWidth: 12}};
  const options = {animation: false, aspectRatio: 2.3, scales, events: ["click"], plugins: {legend}};
  new Chart(add(add(box, "div"), "canvas"), {type: "scatter", data: {datasets}, options, plugins});
  return box;
}

const line = (label, points) => ({label, data: points, showLine: true, pointRadius: 0, borderWidth: 1.5});
const dots = (label, points) => ({label, data: points, pointRadius: points.length > 100 ? 1.2 : 3});

function showHeading({summary, picture, thermal, animation}) {
  document.title = `${summary.scenario} - nivis`;
  add(document.body, "h1", {textContent: summary.scenario});
  addNote(document.body, `${summary.start} to ${summary.reached}; steps: ${summary.steps}; ` +
    `sites: ${summary.sites}; nivis ${summary.nivis_version}. Times are UTC.`);
  const views = [["The scene", "png", picture], ["Surface temperature", "png", thermal], ["Over the run", "webp", animation]]
    .filter(([, , base64]) => base64);
  if (!views.length) return;
  const buttons = add(document.body, "p", {id: "views"});
  const image = add(document.body, "img", {id: "view"});
  for (const [alt, format, base64] of views) {
    const onclick = () => Object.assign(image, {alt, src: `data:image/${format};base64,${base64}`});
    add(buttons, "button", {textContent: alt, onclick});
  }
  buttons.firstChild.click();
}

function showMaps({width, height, width_m, shade, fields}) {
  const section = addSection("Maps");
  const maps = fields.filter(Boolean).map((map) => ({...map, bytes: bytesOf(map.bytes)}));
  const light = bytesOf(shade);
  const choice = add(section, "select", {id: "map-field"});
  for (const map of maps) add(choice, "option", {textContent: map.title});
  const slider = add(section, "input", {id: "map-time", type: "range", min: 0});
  const play = add(section, "button", {id: "map-play", textContent: "Play"});
  const label = add(section, "span", {id: "map-label"});
  const canvas = add(section, "canvas", {id: "map", className: "map", width, height});
  canvas.style.width = `${Math.min(1100, (620 * width) / height)}px`;
  const labelScale = addScale(section);
  addNote(section, `Grid north is up, and the map is ${brief(width_m)} m wide. Grey has no value. ` +
    "The top colour also holds the few values above the scale.");
  const draw = () => {
    const map = maps[choice.selectedIndex];
    slider.max = map.labels.length - 1;
    label.textContent = map.labels[slider.value];
    labelScale(map.least, map.most, map.unit);
    paint(canvas, (n) => {
      const byte = map.bytes[slider.value * width * height + n];
      const colour = byte === noValue ? [215, 215, 215] : colourOf(byte / (noValue - 1));
      return colour.map((part) => part * (0.65 + (0.45 * light[n]) / 255));
    });
  };
  choice.oninput = slider.oninput = draw;
  let timer = null;
  play.onclick = () => {
    const advance = () => {
      slider.value = (Number(slider.value) + 1) % (Number(slider.max) + 1);
      draw();
    };
    timer = timer ? clearInterval(timer) : setInterval(advance, 400);
    play.textContent = timer ? "Pause" : "Play";
  };
  // It opens at the time with the most to show.
  const totals = maps[0].labels.map((_, n) =>
    maps[0].bytes.subarray(n * width * height, (n + 1) * width * height).reduce((sum, byte) => sum + byte));
  slider.max = totals.length - 1;
  slider.value = totals.indexOf(Math.max(...totals));
  draw();
}

// A chart for each pattern that some column's name ends in.
function addCurves(title, charts) {
  const grid = add(addSection(title), "div", {className: "charts"});
  const {times_s, columns} = data.curves;
  for (const [heading, ending] of charts) {
    const chosen = columns.filter(({name}) => new RegExp(`(^|\\.)(${ending})$`).test(name));
    const lines = chosen.map(({name, values}) => line(name, values.map((y, n) => ({x: times_s[n], y}))));
    if (lines.length) addChart(grid, heading, lines, {x: timeAxis()});
  }
  return grid;
}

function addWaterTemperature(grid, {times_s, depths_m, water_C}) {
  const least = Math.min(...water_C.map((row) => Math.min(...row)));
  const most = Math.max(...water_C.map((row) => Math.max(...row)));
  const width = times_s.length;
  const image = Object.assign(document.createElement("canvas"), {width, height: depths_m.length});
  paint(image, (n) => colourOf((water_C[Math.floor(n / width)][n % width] - least) / (most - least || 1)));
  const beforeDatasetsDraw = ({ctx, chartArea: area}) =>
    ctx.drawImage(image, area.left, area.top, area.width, area.height);
  const y = {reverse: true, min: 0, max: depths_m.at(-1) + depths_m[0]};
  const title = "Water temperature by depth (m), at the deepest place";
  addScale(addChart(grid, title, [], {x: timeAxis(), y}, [{beforeDatasetsDraw}]))(least, most, "°C");
}

function showScores(scores) {
  const grid = add(addSection("Against observations"), "div", {className: "charts"});
  for (const {title, measures, plot, points} of scores) {
    const xy = (pointOf) => points.map(pointOf).filter(({y}) => y !== null);
    const named = (text) => ({title: {display: true, text}});
    let box;
    if (plot === "series") {
      const style = points.length > 200 ? line : dots;
      const sets = [style("model", xy(([x, , y]) => ({x, y}))), dots("measured", xy(([x, y]) => ({x, y})))];
      box = addChart(grid, title, sets, {x: timeAxis()});
    } else if (plot === "dates") {
      const late = xy(([x, measured, model]) => ({x, y: model === null ? null : model - measured}));
      const y = {...named("days late"), beginAtZero: true};
      box = addChart(grid, title, [dots("model", late)], {x: timeAxis(), y});
    } else {
      const measured = points.map((point) => point[1]);
      const ends = [Math.min(...measured), Math.max(...measured)].map((x) => ({x, y: x}));
      const sets = [dots("pairs", xy(([, x, y]) => ({x, y}))), line("equal", ends)];
      box = addChart(grid, title, sets, {x: named("measured"), y: named("model")});
    }
    addNote(box, measures.map(([name, x]) => `${name} ${name === "count" ? x : brief(x)}`).join(", "));
  }
}

function showAccounts({summary, budgets, assumptions, scenario}) {
  const costs = addSection("Budgets and cost");
  const rows = [["water", "mm"], ["energy", "MJ/m², from 0 °C"]].map(([name, unit]) => [
    `${name} (${unit})`,
    ...budgets[name].map((amount) => amount.toFixed(1)),
    summary[`${name}_budget_error`].toExponential(1),
  ]);
  addTable(costs, {header: ["budget", "at the start", "came in", "went out", "at the end", "unaccounted share"], rows});
  const seconds = Object.entries(summary.seconds).sort((a, b) => b[1] - a[1]);
  addTable(costs, {
    header: ["process", ...seconds.map(([name]) => name)],
    rows: [["seconds", ...seconds.map(([, value]) => value.toFixed(2))]],
  });
  const inputs = addSection("What was assumed");
  const list = add(inputs, "ul");
  for (const textContent of assumptions) add(list, "li", {textContent});
  const details = add(inputs, "details");
  add(details, "summary", {textContent: "The scenario, with every default"});
  add(details, "pre", {textContent: scenario});
}

function showRun() {
  showHeading(data);
  if (data.maps?.fields.some(Boolean)) showMaps(data.maps);
  addCurves("Weather", [
    ["Air temperature (°C)", "air_temperature_C"],
    ["Precipitation (mm/h)", "snowfall_mm_h|rainfall_mm_h"],
    ["Wind speed (m/s)", "wind_speed_m_s"],
    ["Radiation from sun and sky (W/m²)", "shortwave_W_m2|longwave_W_m2"],
  ]);
  addCurves("Snow and ground", [
    ["Snow depth (m)", "snow_depth_m"],
    ["Snow water equivalent (mm)", "swe_mm"],
    ["Surface temperature (°C)", "surface_temperature_C"],
    ["Runoff (mm/h)", "runoff_mm_h"],
    ["Temperature at depth (°C)", "temperature_C@[^@]*"],
  ]);
  if (data.curves.water_C) {
    const grid = addCurves("Lakes", [
      ["Ice (m)", "ice_thickness_m|white_ice_m"],
      ["Frozen share of the area", "ice_fraction"],
      ["Water surface temperature (°C)", "water_surface_temperature_C"],
    ]);
    addWaterTemperature(grid, data.curves);
    addTable(grid.parentNode, data.ice_dates);
  }
  if (data.loads.rows.length) addTable(addSection("Snow loads on roofs"), data.loads);
  if (data.scores.length) showScores(data.scores);
  showAccounts(data);
}
