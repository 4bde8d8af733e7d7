import js from "@eslint/js";

export default [
  { ignores: ["target", "python"] },
  js.configs.recommended,
  // The type checker knows the browser's names, and finds the others that are undefined.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
