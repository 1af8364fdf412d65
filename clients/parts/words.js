// The server's names and plain values, as people read them.

/** `left_arm` is "left arm". @param {string} name */
export function spaced(name) {
  return name.replace(/[_.]/g, " ");
}

/** `left_arm` is "Left arm". @param {string} name */
export function titled(name) {
  const text = spaced(name);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Any value, on one line. @param {unknown} value @returns {string} */
export function inWords(value) {
  if (isBlank(value)) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return /^[a-z0-9_]+$/.test(value) ? spaced(value) : value;
  if (Array.isArray(value)) return value.map(inner).join(", ");
  if (typeof value !== "object") return String(value);
  return Object.entries(value ?? {})
    .filter(([, each]) => !isBlank(each) && each !== false)
    .map(([name, each]) => (each === true ? spaced(name) : `${spaced(name)} ${inner(each)}`))
    .join(", ");
}

/** @param {unknown} value */
function inner(value) {
  return typeof value === "object" && !isBlank(value) ? `(${inWords(value)})` : inWords(value);
}

/** For a name that a user or a plugin chose, which may be `constructor`. @param {any} record @param {string} name */
export function ownValue(record, name) {
  return Object.hasOwn(record ?? {}, name) ? record[name] : undefined;
}

/** @param {unknown} value */
export function isBlank(value) {
  return (value ?? "") === "" || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
}
