// Who met whom. The meetings that the search finds stand out, and an agent is a link to its history.

const [SIDE, MARGIN] = [500, 36];
// The most agents that are drawn, that are named, and that a meeting ties each to each.
const [MOST_AGENTS, NAMED, GROUP] = [3000, 40, 10];
const [PIVOTS, PASSES] = [40, 40];
const seatOf = new Map(run.agents.map((name, seat) => [name, seat]));
let spots;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return fill(node, ...children);
}

// A tie is two seats and a count of their meetings. A large meeting ties only its opener to the rest.
function tiesIn(some) {
  const ties = new Map();
  for (const { agents } of some) {
    const seats = agents.map(([name]) => seatOf.get(name));
    seats.slice(0, seats.length > GROUP ? 1 : GROUP).forEach((one, place) => {
      for (const other of seats.slice(place + 1)) {
        const pair = [Math.min(one, other), Math.max(one, other)];
        ties.set(`${pair}`, [...pair, (ties.get(`${pair}`)?.[2] ?? 0) + 1]);
      }
    });
  }
  return [...ties.values()];
}

// Moves pairs of agents towards their distance in the network, less in each pass.
// Only neighbours and a few pivots are paired, so the work grows with the ties.
function layOut(ties) {
  const size = run.agents.length;
  const neighbours = run.agents.map(() => []);
  for (const [one, other] of ties) neighbours[one].push(other), neighbours[other].push(one);
  const pairs = ties.map(([one, other]) => [one, other, 1]);
  let farthest = 1;
  for (let pivot = 0; pivot < size; pivot += Math.ceil(size / PIVOTS)) {
    const steps = new Map([[pivot, 0]]);
    for (const [one, far] of steps) for (const other of neighbours[one]) steps.has(other) || steps.set(other, far + 1);
    const beyond = [...steps.values()].at(-1) + 1;
    farthest = Math.max(farthest, beyond);
    for (let other = 0; other < size; other++) if (other !== pivot) pairs.push([pivot, other, steps.get(other) ?? beyond]);
  }
  // A fixed sequence stands in for chance, so that the page always looks the same.
  let seed = 1;
  const chance = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const at = run.agents.map(() => [chance(), chance()]);
  for (let pass = 0; pass < PASSES; pass++) {
    const rate = farthest ** 2 * (0.02 / farthest ** 2) ** (pass / (PASSES - 1));
    for (let turn = 0; turn < pairs.length; turn++) {
      const [one, other, wanted] = pairs[Math.floor(chance() * pairs.length)];
      const [x, y] = [at[other][0] - at[one][0], at[other][1] - at[one][1]];
      const pull = Math.min(rate / wanted ** 2, 1) * (1 - wanted / (Math.hypot(x, y) || 1)) / 2;
      // A pivot is in so many pairs that it would never settle.
      if (wanted === 1) at[one] = [at[one][0] + pull * x, at[one][1] + pull * y];
      at[other] = [at[other][0] - pull * x, at[other][1] - pull * y];
    }
  }
  const [across, down] = [0, 1].map((axis) => {
    const values = at.map((spot) => spot[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => Math.round(MARGIN + ((SIDE - 2 * MARGIN) * (value - low)) / (high - low || 1)));
  });
  return across.map((x, seat) => [x, down[seat]]);
}

function drawNetwork(found, chosen) {
  const size = run.agents.length;
  // Where dialogues are few, their list says as much.
  if (size < 3 || size > Math.min(MOST_AGENTS, dialogues.length)) return panel("network", "");
  const all = tiesIn(dialogues);
  spots ??= layOut(all);
  const lines = (ties, kind, opacity) => [...Map.groupBy(ties, ([, , times]) => Math.min(times, 5))].map(([times, some]) =>
    shape("path", {
      class: kind, opacity, "stroke-width": (1 + times) / 2,
      d: some.map(([one, other]) => `M${spots[one]}L${spots[other]}`).join(""),
    }));
  const faint = (ties) => Math.min(0.9, 8 / Math.sqrt(ties.length + 1));
  const picked = found.length < dialogues.length ? tiesIn(found) : [];
  const opinions = !view.presenting && run.opinions;
  const colours = new Map(opinions ? opinions.colours : []);
  const radius = Math.max(3.5, Math.min(11, 100 / Math.sqrt(size)));
  // In a crowd the dots overlap, and their rims would hide their colours.
  const rim = size > NAMED ? 0 : 1;
  const dot = (name, seat) => {
    const [[x, y], position] = [spots[seat], opinions && opinions.ends[seat][1]];
    return shape("a", { href: address(null, null, name), class: name === chosen ? "chosen" : "", tabindex: size > NAMED ? -1 : 0 },
      shape("title", {}, position ? `${name}: ${position}` : name),
      shape("circle", { cx: x, cy: y, r: radius, "stroke-width": rim, fill: colours.get(position) ?? "#7b8492" }),
      (size <= NAMED || name === chosen) && shape("text", { x, y: y - radius - 4 }, name));
  };
  const dots = run.agents.map(dot);
  panel("network", "Who met whom",
    shape("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` },
      lines(all, "", faint(all) / (picked.length ? 2 : 1)), lines(picked, "found", faint(picked)),
      dots, dots[seatOf.get(chosen)]),
    el("p.hint", "A thicker line means more meetings.", opinions && " An agent's colour is its last opinion, which is private.",
      el("span.keys", " Click an agent for its history.")));
}
