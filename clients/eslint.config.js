// Paths here start at the repository's root, where `npm run lint` runs ESLint so that it can reach the tests.
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

const FOR_OBS = "clients/{js,parts,overlay,games}/**";
// The compat plugin misses these, and the DOM's types have them.
const TOO_NEW = [
  "[object.name='AbortSignal'][property.name='any']",
  "[object.name='URL'][property.name=/^(canParse|parse)$/]",
  "[property.name=/^(checkVisibility|startViewTransition|(show|hide|toggle)Popover)$/]",
];
const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];
const message = "Text from users must stay text: build elements, and set textContent.";

const tooNewFor = (browser) => [
  "error",
  ...TOO_NEW.map((selector) => ({ selector: `MemberExpression${selector}`, message: `${browser} lacks this.` })),
];

export default [
  {
    files: ["**/*.{js,mjs}"],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({ property, message })),
        { object: "document", property: "write", message },
        { object: "crypto", property: "randomUUID", message: "A page on plain http does not have it." },
      ],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["{tests,examples,benchmarks}/**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  {
    files: ["clients/{js,parts,table,games}/**/*.js"],
    plugins: { compat },
    settings: { browsers: ["ios_saf 16.4"], lintAllEsApis: true },
    rules: { "compat/compat": "error", "no-restricted-syntax": tooNewFor("Safari on iOS 16.4") },
  },
  {
    files: [`${FOR_OBS}/*.js`],
    ignores: ["clients/games/*/table/**"],
    plugins: { compat },
    settings: { browsers: ["chrome 103", "ios_saf 16.4"], lintAllEsApis: true },
    rules: { "compat/compat": "error", "no-restricted-syntax": tooNewFor("Chromium 103") },
  },
];
