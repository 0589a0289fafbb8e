// The overview of a run: how its dialogues came out, a way to reach any of thousands, and an agent's history.

const lower = (text) => text.toLowerCase();
const agentNamed = new Map(run.agents.map((name) => [lower(name), name]));
const dialogueNamed = new Map(dialogues.map((dialogue) => [lower(dialogue.name), dialogue]));
const seatIn = ({ agents }, name) => agents.findIndex(([agent]) => agent === name);

// The agent whose name is the whole search. Names may differ only in their case.
const chosenAgent = (text = view.search.trim()) => (seatOf.has(text) ? text : agentNamed.get(lower(text)));

// A whole name matches only itself, and any other word matches wherever it occurs.
function searched() {
  const whole = view.search.trim();
  const words = chosenAgent() || dialogueNamed.has(lower(whole)) ? [whole] : whole.split(/\s+/);
  const matches = (dialogue, word) => {
    const { name, about, agents } = dialogue;
    const isNamed = lower(name) === lower(word);
    if (chosenAgent(word)) return isNamed || seatIn(dialogue, chosenAgent(word)) >= 0;
    if (dialogueNamed.has(lower(word))) return isNamed;
    return lower(`${name} ${about} ${agents.map(([agent]) => agent).join(" ")}`).includes(lower(word));
  };
  return dialogues.filter((dialogue) => words.every((word) => !word || matches(dialogue, word)));
}

const ofKind = (some) => some.filter(({ kind }) => view.presenting || !view.kind || kind === view.kind);

function drawOverview() {
  const matching = searched();
  const [found, chosen] = [ofKind(matching), chosenAgent()];
  const all = counted(dialogues.length, "dialogue");
  $("all").textContent = found.length < dialogues.length ? `${count(found.length)} of ${all}` : all;
  const kinds = Map.groupBy(view.presenting ? [] : matching, ({ kind }) => kind);
  if (view.kind && !view.presenting && !kinds.has(view.kind)) kinds.set(view.kind, []);
  fill($("tally"), [...kinds].sort((one, other) => other[1].length - one[1].length).map(([kind, some]) => {
    const pick = () => {
      view.kind = kind === view.kind ? null : kind;
      goTo(0);
    };
    return Object.assign(button("", pick, el("b", count(some.length)), ` ${kind}`), { ariaPressed: kind === view.kind });
  }));
  drawNetwork(found, chosen);
  const ends = !view.presenting && run.opinions?.ends[seatOf.get(chosen)];
  fill($("story"), chosen && ["The history of ", el("b", chosen), ". "],
    ends && ["Its private opinion was ", el("code", ends[0]), " at the start, and ", el("code", ends[1]), " at the end."]);
  const [shown, more] = firstOf("dialogues", found, 100);
  const columns = ["dialogue", "between", "moves", ...(view.presenting ? [] : ["verdict", ...(chosen ? ["history"] : [])])];
  const row = (dialogue) => [
    [anchor(address(null, dialogue), dialogue.name), el("span.words", dialogue.about)],
    dialogue.agents.slice(0, LISTED).flatMap(([name], seat) => [seat > 0 && ", ", anchor(address(null, null, name), name)])
      .concat(dialogue.agents.length > LISTED && " …"),
    count(dialogue.moves.length),
    chosen ? el("b", dialogue.verdict) : [el("b", dialogue.verdict), el("p", prose(dialogue.why[0] ?? "")), changesIn(dialogue)],
    chosen && [firstsIn(dialogue, chosen), changesIn(dialogue, chosen)],
  ].slice(0, columns.length);
  fill($("found"), found.length ? table(columns, shown.map(row)) : el("p.hint", "No dialogue matches."), more);
  fitTables($("found"));
}

// The beliefs that an agent first heard or first said in one dialogue, move by move.
function firstsIn(dialogue, name) {
  const own = dialogue.firsts.filter(([seat]) => seat === seatIn(dialogue, name));
  return [...Map.groupBy(own, ([, , number]) => number)].map(([number, some]) => {
    const [[, verb]] = some;
    const [speaker] = dialogue.agents[dialogue.moves[number - 1].speaker];
    return el("p.first", `First ${verb} `, some.map(([, , , belief], place) => [place > 0 && "; ", el("code", belief)]),
      verb === "heard" && [" from ", el("b", speaker)], " in ", anchor(address(number, dialogue), `move ${count(number)}`));
  });
}

const changesIn = (dialogue, only) => dialogue.changes
  .filter(([name]) => !only || name === only)
  .map(([name, [before, after]]) => el("p.change", el("span.hint", "Private: "), el("b", name),
    " changed its mind here, from ", el("code", before), " to ", el("code", after)));

function drawSociety() {
  const found = ofKind(searched());
  const among = found.includes(view.dialogue) ? found : dialogues;
  const place = among.indexOf(view.dialogue);
  const to = (dialogue, label) => dialogue && anchor(address(null, dialogue), label);
  $("society").hidden = !view.dialogue.name;
  fill($("society"), anchor(address(null, null), found.length < dialogues.length ? "Back to the search" : "All dialogues"),
    el("b", view.dialogue.name), el("span.hint", `${count(place + 1)} of ${count(among.length)}`),
    to(among[place - 1], "‹ Previous"), to(among[place + 1], "Next ›"));
}

$("search").oninput = () => {
  view.search = $("search").value;
  goTo(0);
};
