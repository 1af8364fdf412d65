// The overlay's options, and how what a person types for them is read: in its address, or in the Stream dialog.

/**
 * @typedef {object} Options
 * @property {string[]} widgets
 * @property {string} theme
 * @property {string} position
 * @property {number} delay
 * @property {number} hold
 * @property {number} scale
 */
/**
 * @typedef {object} Option
 * @property {any} initial
 * @property {string} wanted What would do, in words.
 * @property {(text: string) => any} read Takes lower case. Gives undefined for what it cannot read.
 * @property {string[]} [among] The values of an option that is picked, and not typed.
 * @property {string} [meaning]
 */
/** @typedef {{ words: string, losesDelay: boolean }} Fault `losesDelay` if a delay was meant, and there is none. */

const WIDGETS = ["rolls", "party", "round", "events"];
const AMOUNT = String.raw`(\d+(?:\.\d+)?|\.\d+)\s*`;
const MINUTES_AND_SECONDS = new RegExp(
  `^(?:${AMOUNT}m(?:in(?:ute)?s?)?\\.?\\s*)?(?:${AMOUNT}(?:s(?:ec(?:ond)?s?)?\\.?)?)?$`,
);

/** @type {Record<keyof Options, Option>} */
export const OPTIONS = {
  widgets: { initial: WIDGETS, among: WIDGETS, wanted: `one or more of ${WIDGETS.join(", ")}`, read: widgetsIn },
  theme: choice("dark", "light", "parchment", "neon"),
  position: choice("bottom-left", "bottom-right", "top-left", "top-right"),
  delay: {
    initial: 0,
    meaning: "How far the stream runs behind the table",
    wanted: "a time of up to 10 minutes, such as 30s or 1:30",
    read: (text) => within(0, 600, secondsIn(text)),
  },
  hold: {
    initial: 8,
    meaning: "How long a roll stays",
    wanted: "a time from 1 second to 10 minutes, such as 8s",
    read: (text) => within(1, 600, secondsIn(text)),
  },
  scale: {
    initial: 1,
    meaning: "The size of everything",
    wanted: "a number from 0.5 to 2, or 50% to 200%",
    read: (text) => within(0.5, 2, numberIn(text.replace(/\s*[%x×]$/, "")) / (text.endsWith("%") ? 100 : 1)),
  },
};

/**
 * Read options from pairs of a name and a text. One that is missing or at fault has its initial value.
 * A name that is nothing like an option's is passed over, since people add their own to defeat a cache.
 * @param {Iterable<[string, unknown]>} given @returns {{ options: Options, faults: Fault[] }}
 */
export function readOptions(given) {
  const options = Object.fromEntries(Object.entries(OPTIONS).map(([name, { initial }]) => [name, initial]));
  const texts = new Map([...given].map(([name, text]) => [name.trim().toLowerCase(), String(text).trim()]));
  /** @type {Fault[]} */
  const faults = [];
  for (const [name, text] of texts) {
    const [meant, option] = Object.entries(OPTIONS).find(([each]) => isLike(name, each)) ?? [];
    if (!meant || !option) continue;
    const value = name === meant && text ? option.read(text.toLowerCase()) : undefined;
    if (value !== undefined) options[meant] = value;
    else if (name !== meant) {
      const losesDelay = meant === "delay" && !texts.has("delay");
      faults.push({ words: `There is no option ${quoted(name)}. Write ${meant}=, and then its value.`, losesDelay });
    } else {
      const words = `The ${name} must be ${option.wanted}${text && `, not ${quoted(text)}`}.`;
      // A slip in the separator leaves the delay inside another option, as in `theme=light?delay=30`.
      faults.push({ words, losesDelay: text !== "" && (name === "delay" || /delay/i.test(text)) });
    }
  }
  return { options: /** @type {Options} */ (options), faults };
}

/** What was typed, fit for a stream: a link that is pasted twice leaves its token in an option. @param {string} text */
function quoted(text) {
  return `“${text.replace(/(token=|vtt_).*/is, "…").replace(/^(.{40}).+/su, "$1…")}”`;
}

/** Whether a typed name holds an option's, or is one slip of the fingers from it. @param {string} typed @param {string} name */
function isLike(typed, name) {
  if (typed.split(/[^a-z]+/).includes(name)) return true;
  const at = [...name].findIndex((letter, place) => letter !== typed[place]);
  if (at < 0) return typed.length === name.length + 1;
  const [got, wanted] = [typed.slice(at), name.slice(at)];
  const swapped = got.slice(1, 2) + got.slice(0, 1) + got.slice(2);
  return [got.slice(1), swapped].includes(wanted) || [got, got.slice(1)].includes(wanted.slice(1));
}

/** An option with a few values, of which the first is the default. @param {string[]} among @returns {Option} */
function choice(...among) {
  const wordsOf = (/** @type {string} */ text) => String(text.split(/[\s_-]+/).sort());
  const read = (/** @type {string} */ text) => among.find((each) => wordsOf(each) === wordsOf(text));
  return { initial: among[0], among, wanted: `one of ${among.join(", ")}`, read };
}

/** @param {string} text */
function widgetsIn(text) {
  const names = text.split(/[\s,]+/).filter(Boolean);
  return names.length && names.every((name) => WIDGETS.includes(name)) ? names : undefined;
}

/** The seconds in a time such as "30", "30 sec", "1m30s" or "1:30", or else NaN. @param {string} text */
function secondsIn(text) {
  const time = withPoints(text);
  const found = /^(\d+):([0-5]\d)$/.exec(time) ?? MINUTES_AND_SECONDS.exec(time);
  return found ? Math.round((Number(found[1] ?? 0) * 60 + Number(found[2] ?? 0)) * 1000) / 1000 : numberIn(text);
}

/** @param {string} text */
function numberIn(text) {
  return text ? Number(withPoints(text)) : NaN;
}

/** "1,5" is 1.5. "1,500" could be that or a thousand times more, so it stays unreadable. @param {string} text */
function withPoints(text) {
  return text.replace(/,(?=\d{1,2}(?!\d))/g, ".");
}

/** @param {number} least @param {number} most @param {number} value */
function within(least, most, value) {
  return value >= least && value <= most ? value : undefined;
}
