// Builds elements, and updates the page in place. A string only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = [
  "onclick", "oninput", "onchange", "onsubmit", "onkeydown",
  "onpointermove", "onpointerleave", "onblur",
];

/** `h("p.note", {title: "…"}, "text", child)`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag || "div"), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, rest);
}

function fill(element, classes, rest) {
  const { class: more, ...attributes } = rest[0]?.constructor === Object ? rest.shift() : {};
  const names = [...classes, more].filter(Boolean).join(" ");
  if (names) element.setAttribute("class", names);
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (present(value)) set(element, name, value === true ? "" : value);
  }
  element.append(...nodes(rest));
  return element;
}

const present = (value) => value !== false && value !== null && value !== undefined;

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => present(child) && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

function set(element, name, value) {
  // The content security policy refuses a style attribute, but not the style object.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/**
 * Makes `parent` hold `children`, keeping the nodes that are there, and so the focus, selection,
 * scroll and typed text. Siblings are matched by tag, first class and `data-key`, then in order.
 */
export function patch(parent, ...children) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const pairs = nodes(children).map((wanted) => [wanted, spare.get(identity(wanted))?.shift()]);
  for (const unwanted of [...spare.values()].flat()) unwanted.remove();
  let cursor = parent.firstChild;
  for (const [wanted, kept] of pairs) {
    if (kept) update(kept, wanted);
    // Moving a node drops its focus, so the others are moved around that one.
    if (kept && (kept === cursor || kept.contains(document.activeElement))) {
      cursor = kept.nextSibling;
    } else {
      parent.insertBefore(kept ?? wanted, cursor);
    }
  }
}

const identity = (node) => `${node.nodeName} ${node.classList?.[0]} ${node.dataset?.key}`;

function update(node, wanted) {
  if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (name !== "open" && !wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) set(node, name, value);
  }
  for (const name of HANDLERS) node[name] = wanted[name];
  patch(node, [...wanted.childNodes]);
}
