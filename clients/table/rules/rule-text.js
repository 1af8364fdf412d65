// Writing a rule that was picked in the builder as a block of a pack's text.

/** @import { Fields } from "../../js/types.js" */
/** @typedef {{ thing: Fields, how: string, value: unknown }} Clause */
/** @typedef {{ verb: string, to?: string, words?: string, lasting?: string, field?: string, amount?: number }} Effect */
/** @typedef {{ name: string, on: string, isAny: boolean, tests: Clause[], changes: Clause[], effects: Effect[], forbid?: string }} Rule */

/** For each type of thing, its comparisons: their words, and their expressions of the thing `$1` and a value `$2`. @type {Record<string, Record<string, string>>} */
export const TESTS = {
  number: {
    "is at least": "$1 >= $2",
    "is at most": "$1 <= $2",
    is: "$1 == $2",
    "is not": "$1 != $2",
    "is more than": "$1 > $2",
    "is less than": "$1 < $2",
  },
  text: { is: "$1 == $2", "is not": "$1 != $2" },
  names: { include: "$2 in $1", "do not include": "!($2 in $1)" },
  truth: { yes: "$1", no: "!$1" },
};
/** The same, for changes. @type {Record<string, Record<string, string>>} */
export const CHANGES = {
  number: {
    add: "$1 + $2",
    subtract: "$1 - $2",
    "multiply by": "$1 * $2",
    "set to": "$2",
    "at most": "min($1, $2)",
    "at least": "max($1, $2)",
  },
  text: { "set to": "$2" },
  truth: { "set to yes": "true", "set to no": "false" },
};

/** @param {Rule} rule */
export function ruleText({ name, on, isAny, tests, changes, effects, forbid }) {
  const when = tests.map((test) => expression(TESTS, test)).join(isAny ? " || " : " && ");
  const set = changes.map((change) => [change.thing.path.slice(1).join("."), tomlText(expression(CHANGES, change))]);
  const lines = [
    "[[rules]]",
    `name = ${tomlText(name)}`,
    `on = ${tomlText(on)}`,
    when && `when = ${tomlText(when)}`,
    effects.length > 0 && `do = [\n${effects.map((effect) => `    ${effectText(effect)},\n`).join("")}]`,
    set.length > 0 && `set = ${inlineTable(set)}`,
    forbid !== undefined && `forbid = ${sentence(forbid)}`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

/** Any text, as a TOML string. JSON's escapes are TOML's too, but for these. @param {string} text */
export function tomlText(text) {
  return JSON.stringify(text.replace(/\p{Cs}/gu, "\ufffd")).replaceAll("\x7f", "\\u007f");
}

/** @param {Effect} effect */
function effectText({ verb, to, words = "", lasting, field = "", amount }) {
  const what =
    verb === "add" ? inlineTable([[field, String(amount)]]) : verb === "say" ? sentence(words) : tomlText(words);
  const pairs = [to && ["to", tomlText(to)], [verb, what], lasting && ["for", tomlText(lasting)]];
  return inlineTable(/** @type {string[][]} */ (pairs.filter(Boolean)));
}

/** @param {typeof TESTS} forms @param {Clause} clause */
function expression(forms, { thing, how, value }) {
  const literal = typeof value === "string" ? `'${value.replace(/['\\]/g, "\\$&")}'` : String(value);
  return forms[thing.type][how].replace(/\$[12]/g, (slot) => (slot === "$1" ? thing.read : literal));
}

/** Words in which braces would otherwise hold an expression. @param {string} words */
function sentence(words) {
  return tomlText(words.replace(/[{}]/g, "$&$&"));
}

/** @param {string[][]} pairs Each key, and its value as TOML. */
function inlineTable(pairs) {
  return `{ ${pairs.map(([key, value]) => `${/^[\w-]+$/.test(key) ? key : tomlText(key)} = ${value}`).join(", ")} }`;
}
