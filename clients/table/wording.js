// The server's messages, as people at the table read them.
//
// A refusal arrives in plain words. A form's faults arrive in the terms of the request, such as
// "skills.first_aid.value should be less than or equal to 100 (got 120)", and only those set phrases are reworded:
// anywhere else, a dot or an underscore may be part of what somebody typed.

const QUOTED = String.raw`'(?:[^'\\]|\\.)*'(?!\w)|"(?:[^"\\]|\\.)*"`;
const PATH = String.raw`[a-z][a-z_]*(?:\.[^\s.:;][^.:;]*?)*`;
// Quoted text is taken whole, since it may hold a semicolon.
const CLAUSE = new RegExp(String.raw`(?:(?:^| )(?:${QUOTED})|[^;]|;(?! ))+`, "g");
const FAULT = new RegExp(`^(${PATH})(: | is required$| is wrong: | should )(.*)`, "s");
const INSIDE = new RegExp(`^in (${PATH}), there is no (\\w+)`);
const TYPED = new RegExp(`^(|cannot read |for |.*?\\bthere is no [\\w ]+? )(${QUOTED})`);

/** @param {string} message */
export function forPeople(message) {
  const words = message.replace(CLAUSE, (clause) => clause.replace(/\S.*/s, inPlainWords));
  // Only a plain word takes a capital, and so "d20" stays as it is.
  return words.replace(/^[a-z](?=[a-z']*(?:[ ,:;]|$))/, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** @param {string} clause @returns {string} */
function inPlainWords(clause) {
  const [, path, verb, rest] = FAULT.exec(clause) ?? [];
  if (path) return field(path) + verb + (verb === " should " ? wanted(rest) : inPlainWords(rest));
  return clause
    .replace(INSIDE, (_, at, what) => (what === "param" ? "there is no field" : `in ${field(at)}, there is no ${what}`))
    .replace(TYPED, (_, lead, text) => lead + curled(text))
    .replace(/(^|, )did you mean (['"].*['"])\?$/, (_, lead, name) => `${lead}did you mean ${curled(spoken(name))}?`)
    .replace(/^choose from .*/, spoken)
    .replace(/ \(got (\d+)\)$/, " (you gave $1)");
}

/** "skills.guns.value" is "value (in skills, guns)". Rows are counted from 1. @param {string} path */
function field(path) {
  const steps = path.split(".").map((step) => (/^\d+$/.test(step) ? `row ${Number(step) + 1}` : spoken(step)));
  const last = steps.pop();
  return steps.length ? `${last} (in ${steps.join(", ")})` : `${last}`;
}

/** What a field should be, and what it was unless that is JSON. @param {string} words */
function wanted(words) {
  const [, rule = words, given = "null"] = /^(.*?) \(got (.*)\)$/s.exec(words) ?? [];
  const plain = rule
    .replace(/'(\w+)'/g, (_, option) => spoken(option))
    .replaceAll("greater than or equal to", "at least")
    .replaceAll("less than or equal to", "at most")
    .replaceAll(" after validation", "");
  return /^(null$|''$|[[{])/.test(given) ? plain : `${plain} (you gave ${curled(given)})`;
}

/** @param {string} name */
function spoken(name) {
  return name.replaceAll("_", " ");
}

/** @param {string} text As Python quotes it. */
function curled(text) {
  return text.replace(/^(['"])(.*)\1$/s, (_, __, inner) => `“${inner.replace(/\\(['\\])/g, "$1")}”`);
}
