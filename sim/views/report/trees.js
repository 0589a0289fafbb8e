// The trees at the present move, with what has changed since the move before.

const MARKS = new Map([["U", "undefeated"], ["D", "defeated"]]);
const SIDE_BY_SIDE = 3;
const TOP_DOWN = 6;

// A node is known from one move to the next by the path that leads to it.
const paths = new Map();

function nodesOf(frame) {
  const line = [];
  return (frame?.nodes ?? []).map(([depth, content, mark, relation, stands]) => {
    const parent = line[depth - 1];
    const path = `${parent?.path}/${content}`;
    if (!paths.has(path)) paths.set(path, paths.size);
    // A game's marks say which moves were answered, and would pass for the arguments' labels.
    const marked = view.dialogue.graph ? { mark: "", stands: null } : { mark, stands };
    line[depth] = { depth, content, relation, ...marked, path: paths.get(path), children: [] };
    parent?.children.push(line[depth]);
    return line[depth];
  });
}

// A small tree is drawn from the top down, and any other as an outline.
function isSmall(nodes) {
  const leaves = nodes.filter((node) => !node.children.length).length;
  return leaves <= SIDE_BY_SIDE && nodes.every((node) => node.depth < TOP_DOWN);
}

function drawTrees(room = true) {
  const frame = frameAt(view.at);
  const nodes = nodesOf(frame);
  const earlier = frameAt(view.at - 1);
  const before = new Map(nodesOf(earlier ?? frame).map((node) => [node.path, node.mark]));
  const card = (node) => nodeCard(node, before.get(node.path));
  const small = room && isSmall(nodes) && isSmall(nodesOf(view.dialogue.frames.at(-1)));
  const branch = (node) => el("li",
    node.relation && explained(el("span.relation", node.relation)),
    card(node),
    node.children.length > 0 && el("ul", node.children.map(branch)));
  const indented = (node) => {
    const row = el("div.indented", card(node));
    if (node.relation) row.firstChild.append(explained(el("span.relation", node.relation)));
    row.style.paddingLeft = `calc(${Math.min(node.depth, 12)} * min(1.1rem, 3%))`;
    if (node.depth) row.prepend(el("span.relation", "↳"));
    return row;
  };
  const roots = nodes.filter((node) => !node.depth);
  const outlines = [];
  for (const node of small ? [] : nodes) {
    if (!node.depth) outlines.push(el("div.outline"));
    outlines.at(-1).append(indented(node));
  }
  const drawn = small ? el("ul.tree", roots.map(branch)) : outlines;
  const dialectical = nodes.some((node) => MARKS.has(node.mark));
  const found = frame?.arguments ?? [];
  const title = found.length ? "Arguments" : dialectical ? "Dialectical tree" : view.dialogue.graph ? "Game tree" : "Tree";
  panel("trees", title + (roots.length > 1 ? "s" : ""),
    nodes.length > 0 && el("div.wide", drawn),
    frame?.size > nodes.length &&
      el("p.hint", `These are the first ${nodes.length} of ${count(frame.size)} nodes.`),
    frame?.pruned && el("p.hint", "Only the trees and branches that decide the verdict are drawn."),
    found.length > 0 && listOf("found", found, (item) => el("li", withWords(item))),
    found.length > 0 && frame.found > found.length &&
      el("p.hint", `These are the first ${found.length} of ${count(frame.found)} arguments.`),
    dialectical && el("p.hint", "An argument is undefeated if every defeater below it is " +
      "defeated.", nodes.some((node) => textOf(node.content).support) &&
      el("span.keys", " Click one to see who contributed its support.")));
  if (small && nodes.length && overflows($("trees").querySelector(".wide"))) drawTrees(false);
}

function nodeCard({ content, mark, stands }, was) {
  const { support, claim } = textOf(content);
  const named = (name) => MARKS.get(name) ?? name;
  const change = was === undefined ? "new" : was !== mark && `was ${named(was) || "open"}`;
  const standing = stands === null ? "open" : stands ? "stands" : "falls";
  const sign = { stands: "✓ ", falls: "✗ ", open: "" }[standing];
  const top = el("span.mark", sign + named(mark), change && el(was === undefined ? "span.tag.new" : "span.tag", change));
  const kind = `.node.${standing}`;
  if (!support) return el(`div${kind}`, top, withWords(content));
  if (claim === null) return button(kind, () => showArgument(content), top, el("code", textOf(content).text));
  const beliefs = support.slice(0, 6).map((item) => el("code", textOf(item).text));
  return button(kind, () => showArgument(content), top,
    el("span.claim", withWords(claim)),
    el("span.support", beliefs, support.length > 6 && `and ${count(support.length - 6)} more`));
}
