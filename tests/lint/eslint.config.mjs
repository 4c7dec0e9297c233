import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  { files: ["server/preview/**", "tests/bench/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["server/preview/**"], languageOptions: { globals: globals.node } },
  {
    files: ["server/preview/**"],
    languageOptions: { globals: { CodeMirror: "readonly" } },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: build elements with dom.js.",
        })),
      ],
    },
  },
];
