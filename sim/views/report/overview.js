// A society's overview: how its dialogues came out, and a way to reach any of thousands.

let wantedKind = null;

function drawOverview() {
  const kinds = new Map();
  for (const { kind } of view.presenting ? [] : dialogues) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ name, about, agents, kind }) => {
    const text = `${name} ${about} ${agents.map(([agent]) => agent).join(" ")}`.toLowerCase();
    return (!kinds.has(wantedKind) || kind === wantedKind) && words.every((word) => text.includes(word));
  };
  const found = dialogues.filter(matches);
  const all = counted(dialogues.length, "dialogue");
  $("all").textContent = found.length < dialogues.length ? `${count(found.length)} of ${all}` : all;
  fill($("tally"), [...kinds].sort((one, other) => other[1] - one[1]).map(([kind, number]) => {
    const pick = () => {
      wantedKind = kind === wantedKind ? null : kind;
      draw();
    };
    return Object.assign(button("", pick, el("b", count(number)), ` ${kind}`), { ariaPressed: kind === wantedKind });
  }));
  const [shown, more] = firstOf("dialogues", found, 100);
  const columns = ["dialogue", "between", "moves", ...(view.presenting ? [] : ["verdict"])];
  const row = (dialogue) => [
    [anchor(address(null, dialogue), dialogue.name), el("span.words", dialogue.about)],
    clipped(dialogue.agents.map(([agent]) => agent).join(", ")),
    count(dialogue.moves.length),
    [el("b", dialogue.verdict), el("p", prose(dialogue.why[0] ?? ""))],
  ].slice(0, columns.length);
  fill($("found"), found.length ? table(columns, shown.map(row)) : el("p.hint", "No dialogue matches."), more);
  fitTables($("found"));
}

function drawSociety() {
  const place = dialogues.indexOf(view.dialogue);
  const to = (dialogue, label) => dialogue && anchor(address(null, dialogue), label);
  $("society").hidden = !view.dialogue.name;
  fill($("society"), anchor(address(null, null), "All dialogues"), el("b", view.dialogue.name),
    el("span.hint", `${count(place + 1)} of ${count(dialogues.length)}`),
    to(dialogues[place - 1], "‹ Previous"), to(dialogues[place + 1], "Next ›"));
}

$("search").oninput = () => draw();
