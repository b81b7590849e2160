// The report of a sweep, with the helpers of page.js.
const bestColour = "#d9342b";
const isNumber = (value) => typeof value === "number";

function addChoice(parent, label, names, redraw) {
  const choice = add(addNote(parent, `${label} `), "select");
  for (const textContent of names) add(choice, "option", {textContent});
  const grid = add(parent, "div", {className: "charts"});
  choice.onchange = () => {
    for (const canvas of grid.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
    grid.replaceChildren();
    redraw(grid, choice.value);
  };
  choice.onchange();
}

// A chart whose datasets keep the colours that are given here.
function addColouredChart(grid, title, datasets, colours, scales) {
  const beforeUpdate = ({config}) => {
    config.options.plugins.legend.display = false;
    config.data.datasets.forEach((set, n) => (set.borderColor = set.backgroundColor = colours[n]));
  };
  return addChart(grid, title, datasets, scales, [{beforeUpdate}]);
}

// Where each member's value of a key lies among all of them: by size, or for words by order.
function keyScale(values) {
  const given = values.filter((value) => value !== "");
  const words = given.every(isNumber) ? null : [...new Set(values.map(String))];
  const places = values.map((value) => (words ? words.indexOf(String(value)) : value === "" ? null : value));
  const known = places.filter(isNumber).sort((a, b) => a - b);
  return {words, places, least: known[0], most: known.at(-1)};
}

// Members may cover different times.
function sweepTimeAxis(curves) {
  const ends = curves.flatMap(({times_s}) => [times_s[0], times_s.at(-1)]);
  return timeAxis(Math.min(...ends), Math.max(...ends));
}

function showSweepCurves({keys, curves, best}, column) {
  const section = addSection("Over time");
  addChoice(section, "Colour by", keys, (grid, key) => {
    const {words, places, least, most} = keyScale(column(key));
    const colours = curves.map(({member}) => member === best ? bestColour :
      `rgb(${colourOf((places[member - 1] - least) / (most - least || 1)).map(Math.round)})`);
    for (const name of new Set(curves.flatMap(({values}) => Object.keys(values)))) {
      const lines = curves.map(({member, times_s, values}) => ({
        ...line(`member ${member}`, (values[name] ?? []).map((y, n) => ({x: times_s[n], y}))),
        borderWidth: member === best ? 2.5 : 1,
        order: member === best ? 0 : 1,
      }));
      const box = addColouredChart(grid, name, lines, colours, {x: sweepTimeAxis(curves)});
      if (words) addNote(box, `From dark to light: ${words.join(", ")}`);
      else addScale(box)(least, most, "");
    }
  });
  addNote(section, `Area means of ${curves.length} members.${best ? " The best is red." : ""}`);
}

function showSweepResponse({keys, log_keys, results, best}, column) {
  addChoice(addSection("Against each key"), "Result", results, (grid, result) => {
    const ys = column(result);
    for (const key of keys) {
      const {words, places} = keyScale(column(key));
      const points = places.map((x, n) => ({x, y: ys[n]}));
      const sets = [{...dots("best", best ? [points[best - 1]] : []), pointRadius: 5}, dots("members", points)];
      const ticks = {stepSize: 1, callback: (place) => words[place]};
      const x = words ? {min: -0.5, max: words.length - 0.5, ticks} : {};
      if (log_keys.includes(key)) x.type = "logarithmic";
      addColouredChart(grid, key, sets, [bestColour, lineColours[0]], {x});
    }
  });
}

function showSweep(sweep) {
  const {name, about, spread, members} = sweep;
  const column = (heading) => {
    const at = members.header.indexOf(heading);
    return members.rows.map((row) => row[at]);
  };
  const briefly = ({header, rows}, first) => ({
    header, rows: rows.map((row) => row.map((cell, n) => (n >= first && isNumber(cell) ? brief(cell) : cell))),
  });
  document.title = `${name} - nivis`;
  add(document.body, "h1", {textContent: name});
  for (const text of about) addNote(document.body, text);
  if (sweep.curves.length) {
    showSweepCurves(sweep, column);
    showSweepResponse(sweep, column);
    addTable(addSection("Spread"), briefly(spread, 1));
  }
  const mostRows = 1000;
  const section = addSection("Members");
  addTable(section, briefly({...members, rows: members.rows.slice(0, mostRows)}, 2 + sweep.keys.length));
  if (members.rows.length > mostRows) addNote(section, "The rest are in members.csv.");
}
