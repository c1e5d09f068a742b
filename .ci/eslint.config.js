import js from "@eslint/js";

// A report's scripts are joined into one, so they share their top-level names. `tsc` checks those.
export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
