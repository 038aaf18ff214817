// Builds elements, and patches them into the page. Strings only ever become
// text nodes, so nothing that a rival, the blog or the model wrote is parsed.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * Makes an HTML element. An attribute or a child that is false or missing is left out.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {Element}
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children.flat());
}

/**
 * Makes an SVG element.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {Element}
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children.flat());
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Element}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) {
    if (child !== false && child != null) element.append(child instanceof Node ? child : visible(String(child)));
  }
  return element;
}

/**
 * Spells out the controls that could hide text or turn it around, as in \u202e.
 * @param {string} text
 * @returns {string}
 */
function visible(text) {
  return text.replace(/(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes the element with this id hold the children. It changes only what
 * differs, so focus, selection and scroll positions survive. A child with a
 * data-key keeps its element when others come and go around it.
 * @param {string} id
 * @param {...(Child | Child[])} children
 * @returns {void}
 */
export function show(id, ...children) {
  const focused = document.activeElement;
  const heading = focused?.closest(".panel")?.querySelector("h2");
  patchChildren(byId(id), h("div", {}, ...children));
  if (!(focused instanceof HTMLElement) || focused === document.activeElement) return;
  // Moving an element, as when a rival changes rank, drops its focus. If it has gone, its panel's
  // heading takes the focus, and not the next button: a second key press must not confirm something unread.
  if (!focused.isConnected) heading?.setAttribute("tabindex", "-1");
  (focused.isConnected ? focused : heading)?.focus({ preventScroll: true });
}

/**
 * @param {Element} current
 * @param {Element} wanted
 * @returns {void}
 */
function patchChildren(current, wanted) {
  const have = identify(current);
  const want = identify(wanted);
  for (const [key, node] of have) {
    if (!want.has(key)) node.remove();
  }
  let next = current.firstChild;
  for (const [key, model] of want) {
    const node = have.get(key) ?? model;
    if (node === next) next = next.nextSibling;
    else current.insertBefore(node, next);
    if (!node.isEqualNode(model)) patch(node, model);
  }
}

/**
 * Names each child by its kind and key, and by its place among those that share both.
 * @param {Element} parent
 * @returns {Map<string, ChildNode>}
 */
function identify(parent) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return new Map([...parent.childNodes].map((node) => {
    const name = `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${name} ${seen.get(name)}`, node];
  }));
}

/**
 * @param {Node} node
 * @param {Node} model
 * @returns {void}
 */
function patch(node, model) {
  if (!(node instanceof Element && model instanceof Element)) {
    node.nodeValue = model.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (name !== "open" && !model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, model);
}

/**
 * Calls back with the data-pick value of whatever is clicked inside an element.
 * @param {string} id
 * @param {(value: string) => void} picked
 * @returns {void}
 */
export function onPick(id, picked) {
  byId(id).addEventListener("click", ({ target }) => {
    const source = target instanceof Element ? target.closest("[data-pick]") : null;
    if (source && source.getAttribute("aria-disabled") !== "true") picked(source.getAttribute("data-pick") ?? "");
  });
}

/**
 * @param {string} id of a checkbox
 * @returns {boolean}
 */
export function isChecked(id) {
  return /** @type {HTMLInputElement} */ (byId(id)).checked;
}
