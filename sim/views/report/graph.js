// A game's attack graph. It is laid out once, and each move shows more of it and relabels it.

function drawGraph() {
  const { graph, private: secrets } = view.dialogue;
  if (!graph) return panel("graph", "");
  // The drawing is argusim's own markup, in which users' text is escaped.
  const box = Object.assign(el("div.wide"), { innerHTML: graph.svg.join("") });
  // It shrinks to fit only as far as it can still be read.
  box.firstChild.style.minWidth = view.printing ? "" : `${0.7 * box.firstChild.getAttribute("width")}px`;
  const labels = graph.labels.findLast(([at]) => at <= view.at)?.[1] ?? [];
  const mark = (shape, move, label = "") => {
    const said = move > 0 && move <= view.at;
    shape.setAttribute("class", said ? `${label} ${move === view.at ? "new" : ""}` : secrets ? "unspoken" : "unsaid");
    if (said) shape.onclick = () => goTo(move);
  };
  box.querySelectorAll("[data-node]").forEach((node, place) => mark(node, graph.nodes[place], labels[place]));
  box.querySelectorAll("[data-attacker]").forEach((edge, place) => mark(edge, graph.attacks[place]));
  panel("graph", "Attack graph", box, el("p.hint",
    "What has been said is labelled ✓ in (rounded), ✗ out (square) or ? undecided (six-sided), under the ",
    explained(el("b", graph.semantics)), " semantics.", secrets && " What is dashed has not been spoken.",
    el("span.keys", " Click an argument to go to its move.")));
}
