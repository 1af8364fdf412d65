// Making and updating elements. Text only ever becomes text nodes, so nothing that a user wrote is read as markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | unknown[]} Child Lists of children may be nested to any depth. */
/**
 * Attributes, `on…` handlers, and `style` as an object. `key` identifies an element from one `render` to the next,
 * and `keep` stops `render` from touching what is inside it.
 * @typedef {Record<string, any>} Props
 */

/** @type {WeakMap<Element, Props>} */
const PROPS = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props | string} [props] Text stands for the class.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  return filled(document.createElement(tag), props, children);
}

/** @param {string} tag @param {Props | string} [props] @param {Child[]} children */
export function svg(tag, props = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/** @param {(string | false | null | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * Give an element these children, reusing those that it has, so that focus, scrolling and transitions carry on.
 * A handler must therefore find its element through its event.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const wanted = nodes(children);
  const spare = new Set(parent.childNodes);
  const kept = wanted.map((node) => {
    const old = spare.has(node) ? node : twin(node, spare);
    if (!old) return node;
    spare.delete(old);
    if (old !== node) update(old, node);
    return old;
  });
  for (const old of spare) old.remove();
  let next = parent.firstChild;
  for (const node of kept) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {ChildNode} node @param {Set<ChildNode>} spare */
function twin(node, spare) {
  const identity = identityOf(node);
  for (const old of spare) if (identityOf(old) === identity) return old;
  return undefined;
}

/** An element with no key is told from its siblings by its first class. @param {Node} node */
function identityOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${PROPS.get(node)?.key ?? node.classList[0]}`;
}

/** @param {ChildNode} old @param {ChildNode} fresh */
function update(old, fresh) {
  if (old instanceof HTMLElement || old instanceof SVGElement) {
    const props = PROPS.get(/** @type {Element} */ (fresh)) ?? {};
    if (props.keep) return;
    assign(old, props);
    render(old, [...fresh.childNodes]);
  } else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
}

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element @param {Props | string} props @param {Child[]} children
 */
function filled(element, props, children) {
  element.append(...nodes(children));
  assign(element, typeof props === "string" ? { class: props } : props);
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {Props} props */
function assign(element, props) {
  const old = PROPS.get(element) ?? {};
  PROPS.set(element, props);
  for (const name of Object.keys({ ...old, ...props })) {
    const value = props[name] ?? null;
    if (value === (old[name] ?? null) || name === "key" || name === "keep") continue;
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (name === "style") restyle(element, old.style ?? {}, value ?? {});
    else if (value === null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
}

/**
 * Through the object model, since the Content-Security-Policy forbids the attribute.
 * @param {HTMLElement | SVGElement} element @param {Props} old @param {Props} style
 */
function restyle(element, old, style) {
  for (const name of Object.keys({ ...old, ...style })) element.style.setProperty(name, style[name] ?? null);
}

/** @param {Child[]} children @returns {ChildNode[]} */
function nodes(children) {
  return /** @type {Leaf[]} */ (children.flat(Infinity))
    .filter((child) => child || child === 0)
    .map((child) => /** @type {ChildNode} */ (child instanceof Node ? child : document.createTextNode(String(child))));
}
