import { h } from "../parts/dom.js";
import { titled } from "../parts/words.js";

/** @import { Fields } from "../js/types.js" */
/** @typedef {{ group: string, label: string, probability: number }} Bar */

/** Never rounded to a certainty that it is not. @param {number} probability */
export function percent(probability) {
  if (probability > 0 && probability < 0.005) return "<1%";
  return probability < 1 && probability >= 0.995 ? ">99%" : `${Math.round(probability * 100)}%`;
}

/** @param {Fields} odds */
export function oddsLine({ success, mean, title, pool }) {
  if (success === undefined && mean !== undefined) {
    const average = mean.toLocaleString(undefined, { maximumFractionDigits: 2 });
    return h("p", "odds-line", h("b", {}, average), " on average ", h("span", "hint", title));
  }
  return h(
    "p",
    "odds-line",
    h("b", {}, percent(success)),
    " to succeed ",
    h("span", "hint", pool ? `with ${pool}` : title),
  );
}

/** @param {Fields} odds */
export function oddsChart(odds) {
  /** @type {Bar[]} */
  const bars = odds.chart ?? [];
  const groups = [...new Set(bars.map((bar) => bar.group))].map((group) => {
    const columns = bars
      .filter((bar) => bar.group === group)
      .map(({ label, probability }) =>
        h("li", { style: { "--share": probability } }, h("span", {}, label), h("i"), h("b", {}, percent(probability))),
      );
    return h("figure", {}, h("ol", {}, columns), h("figcaption", {}, titled(group)));
  });
  return [oddsLine(odds), h("div", "odds-chart", groups)];
}

/**
 * For answers that follow the user's typing: only the latest is drawn.
 * @template Answer
 * @param {() => Promise<Answer>} ask @param {(answer: Answer) => void} draw
 */
export function asTyped(ask, draw) {
  let latest = 0;
  return () => {
    const mine = ++latest;
    setTimeout(async () => {
      if (mine !== latest) return;
      const answer = await ask();
      if (mine === latest) draw(answer);
    }, 120);
  };
}
